/* What becomes of a script's error: it fails the script, or it is logged without flooding. */
#ifndef BT_LUA_ERROR_LOG_H
#define BT_LUA_ERROR_LOG_H

#include "lua/script.h"

enum {
    BT_ERROR_SOURCES = 16 /* Counted at one time. */
};

/* The errors that have one traceback, in the minute from `since_us`. */
typedef struct bt_error_source {
    uint64_t hash, since_us, count;
} bt_error_source;

/* Fails the script or logs the error, as the policy says. */
void bt_lua_report_error(bt_script *script, const char *error, bool in_request);
/* Logs each line of `text`. */
void bt_script_log(const bt_script *script, baton_log_level level, const char *text);

#endif
