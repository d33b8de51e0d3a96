/* Errors are told apart by their tracebacks, since a message may hold a value that keeps changing.
 */
#include "lua/error_log.h"

#include <stdio.h>
#include <string.h>

#include "lua/machine.h"

enum {
    MAX_LINE_BYTES = BT_MAX_ERROR_BYTES + 100,
    LOGGED_PER_MINUTE = 10, /* From one source. */
    MINUTE_US = 60000000
};

void bt_script_log(const bt_script *script, baton_log_level level, const char *text) {
    if (!script->logger.write) return;
    while (*text) {
        char line[MAX_LINE_BYTES + 1];
        size_t length = 0;
        for (; *text && *text != '\n' && length < MAX_LINE_BYTES; text++) {
            line[length] = *text;
            if ((unsigned char)*text < ' ' || *text == '\x7f') line[length] = ' ';
            length++;
        }
        line[length] = '\0';
        script->logger.write(script->logger.context, level, "script", line);
        if (*text == '\n') text++;
    }
}

/* FNV-1a. */
static uint64_t hash_traceback(const char *error) {
    uint64_t hash = 0xCBF29CE484222325U;
    for (const char *at = strstr(error, "\nstack traceback:"); at && *at; at++) {
        hash = (hash ^ (unsigned char)*at) * 0x100000001B3U;
    }
    return hash;
}

/* A new source takes the place of the one whose minute began first. */
static bt_error_source *find_source(bt_error_source *sources, uint64_t hash, uint64_t now_us) {
    bt_error_source *oldest = sources;
    for (bt_error_source *source = sources; source < sources + BT_ERROR_SOURCES; source++) {
        if (source->hash == hash) return source;
        if (!source->count || (oldest->count && source->since_us < oldest->since_us))
            oldest = source;
    }
    *oldest = (bt_error_source){hash, now_us, 0};
    return oldest;
}

static void log_sparingly(bt_script *script, const char *error) {
    baton_transport *transport = script->stage.transport;
    uint64_t now_us = transport ? baton_transport_now_us(transport) : 0;
    bt_error_source *source = find_source(script->error_sources, hash_traceback(error), now_us);
    if (now_us - source->since_us >= MINUTE_US) {
        if (source->count > LOGGED_PER_MINUTE) {
            char line[80];
            (void)snprintf(line, sizeof line, "%llu errors like the next were not logged",
                           (unsigned long long)(source->count - LOGGED_PER_MINUTE));
            bt_script_log(script, BATON_LOG_WARNING, line);
        }
        source->since_us = now_us;
        source->count = 0;
    }
    if (++source->count <= LOGGED_PER_MINUTE) bt_script_log(script, BATON_LOG_ERROR, error);
    if (source->count == LOGGED_PER_MINUTE) {
        bt_script_log(script, BATON_LOG_WARNING,
                      "more errors like that one will only be counted, for up to a minute");
    }
}

void bt_lua_report_error(bt_script *script, const char *error, bool in_request) {
    bool fatal = script->policy == BT_SCRIPT_ERRORS_STRICT ||
                 (script->policy == BT_SCRIPT_ERRORS_END && !in_request);
    if (fatal) {
        bt_lua_plan_ending(script, BT_SCRIPT_FAILED, error);
    } else {
        log_sparingly(script, error);
    }
}
