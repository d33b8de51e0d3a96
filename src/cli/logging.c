/* A build without baton::telemetry knows the flags, and says that it lacks them. */
#include "cli/logging.h"

#include "cli/console.h"

#include <stdlib.h>
#include <string.h>

void bt_logging_flags(bt_logging_options *options, bt_flag table[BT_LOGGING_FLAGS]) {
    const bt_flag flags[BT_LOGGING_FLAGS] = {
        {"--log", "FILE",
         BT_TELEMETRY_HELP("Adds this machine's log to that file, for `baton logs`."),
         .text = &options->path},
        {"--log-level", "LEVELS",
         BT_TELEMETRY_HELP("What is logged, such as warning,link=debug. By default info."),
         .text = &options->levels},
        {"--log-size", "MB", BT_TELEMETRY_HELP("Of the log's four files together. By default 32."),
         .whole = &options->size_mb, .min = 1, .max = 4096},
        {"--log-personal", NULL,
         BT_TELEMETRY_HELP("Keeps players' names and addresses in the log."),
         .given = &options->personal}};
    memcpy(table, flags, sizeof flags);
}

#ifdef BATON_HAS_TELEMETRY

enum {
    LOG_FILES = 4
};

int bt_logging_check(const bt_logging_options *options, const char *name) {
#ifdef BATON_NO_LOGGING
    if (options->path) return bt_wrong_call(name, "--log: this build was made without logging.");
#endif
    if (!options->levels) return 0;
    baton_logbook_config config = {.size = sizeof config, .levels = options->levels};
    baton_logbook *trial = NULL;
    baton_result result = baton_logbook_open(&config, &trial);
    baton_logbook_close(trial);
    return result == BATON_OK ? 0 : bt_wrong_call(name, "--log-level: %s", baton_error_text());
}

void bt_logging_hide(baton_logbook *logbook, const char *secret) {
    if (secret && secret[0] && baton_logbook_hide(logbook, secret) != BATON_OK) {
        bt_note(BATON_LOG_WARNING, "a secret is not hidden from the log: %s", baton_error_text());
    }
}

bool bt_logging_is_about_the_disk(const char *tag) {
    return strcmp(tag, "telemetry") == 0;
}

baton_result bt_logging_open(const bt_logging_options *options, const baton_logger *sink,
                             bool playtest, baton_logbook **logbook) {
    baton_logbook_config config = {.size = sizeof config,
                                   .path = options->path,
                                   .levels = options->levels,
                                   .salt = getenv("BATON_LOG_SALT"),
                                   .sink = sink,
                                   .max_file_bytes =
                                       (uint32_t)(options->size_mb * (1024 * 1024 / LOG_FILES)),
                                   .max_files = LOG_FILES,
                                   .personal = options->personal,
                                   .playtest = playtest};
    baton_result result = baton_logbook_open(&config, logbook);
    if (result != BATON_OK) return result;
    static const char *const secrets[] = {"BATON_PASSWORD", "BATON_CLOUD_TOKEN", "BATON_DATABASE",
                                          "BATON_INSPECT_TOKEN", "BATON_LOG_SALT"};
    for (size_t i = 0; i < sizeof secrets / sizeof *secrets; i++) {
        bt_logging_hide(*logbook, getenv(secrets[i]));
    }
    /* Paths are in many messages, and this part of them names the user. */
    const char *home = getenv("HOME") ? getenv("HOME") : getenv("USERPROFILE");
    if (!options->personal && home && strlen(home) > 1) bt_logging_hide(*logbook, home);
    return BATON_OK;
}

#else

int bt_logging_check(const bt_logging_options *options, const char *name) {
    (void)options, (void)name;
    return 0;
}

#endif
