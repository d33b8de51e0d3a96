/* Standard error has Baton's lines as they are, and the script's own entries; the file has those
 * and the session's timeline. A build without baton::telemetry has only the first. */
#include "cli/telemetry.h"

#include "cli/console.h"

#ifdef BATON_HAS_TELEMETRY

#include "cli/files.h"

#include <baton/logbook.h>
#include <baton/performance.h>

#include <errno.h>
#include <string.h>

#ifdef BATON_NO_LOGGING
static const bool has_logging = false;
#else
static const bool has_logging = true;
#endif

/* A playtest's debug lines are for the makers, and would only bury the tester's own. */
static void show(const bt_telemetry *self, baton_log_level level, const char *tag,
                 const char *line) {
    if (level == BATON_LOG_DEBUG && !self->options->playtest) level = BATON_LOG_INFO;
    bt_log_line(NULL, level, tag, line);
}

static void take_line(void *context, baton_log_level level, const char *tag, const char *line) {
    bt_telemetry *self = context;
    bool wanted =
        baton_logbook_wants(self->logbook, level, tag) && !bt_logging_is_about_the_disk(tag);
    if (wanted || !has_logging) show(self, level, tag, line);
    const baton_logger *file = baton_logbook_logger(self->logbook);
    file->write(file->context, level, tag, line);
}

static void echo(void *context, baton_log_level level, const char *tag, const char *line) {
    const bt_telemetry *self = context;
    if (self->echoing || bt_logging_is_about_the_disk(tag)) show(self, level, tag, line);
}

static baton_result record(void *context, const baton_log_entry *entry) {
    bt_telemetry *self = context;
    self->echoing = true;
    baton_result result = baton_logbook_record(self->logbook, entry);
    self->echoing = false;
    return result;
}

/* The flag beats the script. */
static baton_result set_levels(void *context, const char *levels) {
    const bt_telemetry *self = context;
    const char *given = self->options->telemetry.logging.levels;
    baton_result result = baton_logbook_set_levels(self->logbook, levels);
    return result == BATON_OK && given ? baton_logbook_set_levels(self->logbook, given) : result;
}

static void hide(void *context, const char *secret) {
    const bt_telemetry *self = context;
    bt_logging_hide(self->logbook, secret);
}

static bool begin_span(void *context, const char *name) {
    const bt_telemetry *self = context;
    return self->trace && baton_trace_begin(self->trace, name) == BATON_OK;
}

static void end_span(void *context) {
    const bt_telemetry *self = context;
    (void)baton_trace_end(self->trace);
}

static baton_result open_logbook(bt_telemetry *self, const char *path) {
    const bt_play_options *options = self->options;
    bt_logging_options logging = options->telemetry.logging;
    logging.path = path;
    baton_result result =
        bt_logging_open(&logging, &(baton_logger){self, echo}, options->playtest, &self->logbook);
    if (result != BATON_OK) return result;
    hide(self, options->door.password);
    hide(self, options->lobby.config.game_key);
    hide(self, options->database);
    return BATON_OK;
}

static baton_result open_perf(bt_telemetry *self, const char *path) {
    const char *name = self->options->session.name;
    const baton_perf_note player = {"player", name};
    baton_perf_config config = {.size = sizeof config,
                                .path = path,
                                .notes = &player,
                                .note_count = name != NULL,
                                .logger = &self->logger};
    return baton_perf_open(&config, &self->perf);
}

typedef baton_result opener(bt_telemetry *self, const char *path);

/* A file that no one asked for by name is no reason to keep a tester from playing. */
static void open_for_playtest(bt_telemetry *self, const char *data, const char *name,
                              opener *open) {
    bt_path folder;
    bt_path path;
    if (!data[0] || !bt_path_join(&folder, data, "logs") || !bt_make_folder(folder.text, 0700) ||
        !bt_path_join(&path, folder.text, name)) {
        bt_note(BATON_LOG_WARNING, "this playtest has no folder for %s: %s", name,
                data[0] ? strerror(errno) : "give one with --data");
    } else if (open(self, path.text) == BATON_OK) {
        bt_note(BATON_LOG_INFO, "this playtest is recorded in %s", path.text);
    } else {
        bt_note(BATON_LOG_WARNING, "%s", baton_error_text());
    }
}

static bool check(const char *flag, baton_result result) {
    return result == BATON_OK || !bt_fail("%s: %s", flag, baton_error_text());
}

bool bt_telemetry_open(bt_telemetry *telemetry, const bt_play_options *options, const char *data) {
    *telemetry = (bt_telemetry){.options = options, .logger = {telemetry, take_line}};
    const bt_telemetry_options *given = &options->telemetry;
    const char *log = given->logging.path;
    if (options->playtest && !log && has_logging) {
        open_for_playtest(telemetry, data, "playtest.jsonl", open_logbook);
    }
    if (!telemetry->logbook && !check("--log", open_logbook(telemetry, log))) return false;
    bt_copy_notes_to(baton_logbook_logger(telemetry->logbook));
    if (options->playtest && !given->perf) {
        open_for_playtest(telemetry, data, "playtest.csv", open_perf);
    }
    if (given->perf && !check("--perf", open_perf(telemetry, given->perf))) return false;
    if (options->impaired) {
        char text[BATON_IMPAIRMENT_TEXT_BYTES];
        baton_impairment_format(&options->impairment, text, sizeof text);
        baton_log_entry entry = {.size = sizeof entry,
                                 .tag = "baton",
                                 .event = "impaired",
                                 .text = text,
                                 .level = BATON_LOG_WARNING};
        (void)baton_logbook_record(telemetry->logbook, &entry);
    }
    baton_trace_config trace = {
        .size = sizeof trace, .path = given->trace, .logger = &telemetry->logger};
    return !given->trace || check("--trace", baton_trace_open(&trace, &telemetry->trace));
}

void bt_telemetry_close(bt_telemetry *telemetry) {
    bt_copy_notes_to(NULL);
    baton_trace_close(telemetry->trace);
    baton_perf_close(telemetry->perf);
    baton_logbook_close(telemetry->logbook);
}

void bt_telemetry_lend(bt_telemetry *telemetry, bt_script_config *config) {
    config->session.logger = &telemetry->logger;
    config->telemetry = (bt_script_telemetry){.context = telemetry,
                                              .record = record,
                                              .set_levels = set_levels,
                                              .hide = hide,
                                              .begin_span = begin_span,
                                              .end_span = end_span,
                                              .playtest = telemetry->options->playtest};
}

/* The command has fewer observers than a session takes, so none of these can fail. */
void bt_telemetry_follow(bt_telemetry *telemetry, baton_session *session) {
    (void)baton_logbook_follow(telemetry->logbook, session);
    if (telemetry->perf) (void)baton_perf_follow(telemetry->perf, session);
    if (telemetry->trace) (void)baton_trace_follow(telemetry->trace, session);
}

void bt_telemetry_note(bt_telemetry *telemetry, baton_log_level level, const char *tag,
                       const char *text) {
    if (!baton_logbook_wants(telemetry->logbook, level, tag)) return;
    while (*text) {
        char line[BATON_MAX_LOG_TEXT_BYTES + 1];
        size_t length = strcspn(text, "\n");
        snprintf(line, sizeof line, "%.*s", (int)length, text);
        (void)baton_logbook_write(telemetry->logbook, level, tag, line);
        text += length + (text[length] == '\n');
    }
}

#else

bool bt_telemetry_open(bt_telemetry *telemetry, const bt_play_options *options, const char *data) {
    (void)data;
    *telemetry = (bt_telemetry){.options = options, .logger.write = bt_log_line};
    if (options->playtest) bt_note(BATON_LOG_WARNING, "this build cannot record a playtest");
    return true;
}

void bt_telemetry_close(bt_telemetry *telemetry) {
    (void)telemetry;
}

void bt_telemetry_lend(bt_telemetry *telemetry, bt_script_config *config) {
    config->session.logger = &telemetry->logger;
    config->telemetry.playtest = telemetry->options->playtest;
}

void bt_telemetry_follow(bt_telemetry *telemetry, baton_session *session) {
    (void)telemetry, (void)session;
}

void bt_telemetry_note(bt_telemetry *telemetry, baton_log_level level, const char *tag,
                       const char *text) {
    (void)telemetry, (void)level, (void)tag, (void)text;
}

#endif
