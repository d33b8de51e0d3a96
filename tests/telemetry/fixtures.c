/* A limit on the size of files stands in for a full disk: a write goes in as far as it fits. */
#define _XOPEN_SOURCE 700

#include "telemetry/fixtures.h"

#include <sys/resource.h>
#include <sys/stat.h>

static uint64_t read_clock(void *context) {
    const hand_clock *clock = context;
    double sim_us = clock->sim ? (double)baton_sim_now_us(clock->sim) : 0;
    return clock->now_us + (uint64_t)(sim_us * (1 + clock->drift));
}

static void refuse_randomness(void *context, void *bytes, size_t length) {
    (void)context, (void)bytes, (void)length;
    fail_msg("Telemetry would change the course of a simulation.");
}

baton_transport *open_clock(hand_clock *clock) {
    baton_driver driver = {
        .size = sizeof driver, .context = clock, .now_us = read_clock, .random = refuse_randomness};
    baton_transport *transport = NULL;
    assert_ok(baton_transport_open(&driver, NULL, &transport));
    return transport;
}

static void hear(void *context, baton_log_level level, const char *tag, const char *line) {
    heard *ear = context;
    size_t length = strlen(ear->text);
    snprintf(ear->text + length, sizeof ear->text - length, "%d %s %s\n", (int)level, tag, line);
}

const baton_logger *listen_to(heard *ear) {
    *ear = (heard){.logger = {ear, hear}};
    return &ear->logger;
}

baton_logbook *open_logbook(baton_logbook_config config) {
    baton_logbook *logbook = NULL;
    config.size = sizeof config;
    assert_ok(baton_logbook_open(&config, &logbook));
    return logbook;
}

json_t *parse_lines(const char *text) {
    json_t *lines = json_array();
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        json_t *line = json_loadb(text, (size_t)(end - text), JSON_REJECT_DUPLICATES, NULL);
        if (!line) fail_msg("This is not JSON: %.*s", (int)(end - text), text);
        json_array_append_new(lines, line);
    }
    assert_string_equal(text, "");
    return lines;
}

const char *text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

long long number_in(const json_t *object, const char *key) {
    assert_true(json_is_integer(json_object_get(object, key)));
    return json_integer_value(json_object_get(object, key));
}

json_t *find_event(const json_t *lines, const char *event) {
    for (size_t i = 0; i < json_array_size(lines); i++) {
        json_t *line = json_array_get(lines, i);
        if (strcmp(text_in(line, "event"), event) == 0) return line;
    }
    fail_msg("No line has the event %s.", event);
    return NULL;
}

size_t size_of(const char *path) {
    struct stat found = {0};
    assert_int_equal(stat(path, &found), 0);
    return (size_t)found.st_size;
}

static void limit_files(rlim_t bytes) {
    struct rlimit limit = {0};
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

void fill_disk(size_t bytes) {
    limit_files(bytes);
}

void clear_disk(void) {
    limit_files(RLIM_INFINITY);
}
