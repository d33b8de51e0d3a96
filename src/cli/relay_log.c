/* Standard error has each line as it is, and the file has it as the logbook censors it. */
#include "cli/relay_log.h"

#include "cli/console.h"

static void show(const bt_relay_log *self, baton_log_level level, const char *tag,
                 const char *line) {
    if (level == BATON_LOG_DEBUG && self->shows_debug) level = BATON_LOG_INFO;
    bt_log_line(NULL, level, tag, line);
}

#ifdef BATON_HAS_TELEMETRY

static void take_line(void *context, baton_log_level level, const char *tag, const char *line) {
    const bt_relay_log *self = context;
    if (!baton_logbook_wants(self->logbook, level, tag)) return;
    show(self, level, tag, line);
    const baton_logger *file = baton_logbook_logger(self->logbook);
    file->write(file->context, level, tag, line);
}

static void tell_of_the_disk(void *context, baton_log_level level, const char *tag,
                             const char *line) {
    if (bt_logging_is_about_the_disk(tag)) show(context, level, tag, line);
}

bool bt_relay_log_open(bt_relay_log *log, const bt_relay_options *options) {
    *log = (bt_relay_log){.logger = {log, take_line},
                          .shows_debug = options->verbose || options->logging.levels};
    const baton_logger sink = {log, tell_of_the_disk};
    if (bt_logging_open(&options->logging, &sink, false, &log->logbook) != BATON_OK) {
        return !bt_fail("--log: %s", baton_error_text());
    }
    if (options->verbose) (void)baton_logbook_set_levels(log->logbook, "debug");
    bt_copy_notes_to(baton_logbook_logger(log->logbook));
    return true;
}

void bt_relay_log_close(bt_relay_log *log) {
    bt_copy_notes_to(NULL);
    baton_logbook_close(log->logbook);
}

#else

static void take_line(void *context, baton_log_level level, const char *tag, const char *line) {
    show(context, level, tag, line);
}

bool bt_relay_log_open(bt_relay_log *log, const bt_relay_options *options) {
    *log = (bt_relay_log){.logger = {log, take_line}, .shows_debug = options->verbose};
    return true;
}

void bt_relay_log_close(bt_relay_log *log) {
    (void)log;
}

#endif
