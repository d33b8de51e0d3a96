/* The two streams, and keeping players' text from acting on a terminal. */
#include "cli/console.h"

#include "cli/commands.h"
#include "cli/system.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <time.h>

enum {
    MAX_MESSAGE_BYTES = 16 * 1024
};

static bool is_harmless(uint32_t character) {
    bool control = character < 0x20 || (character >= 0x7F && character < 0xA0);
    bool separator_or_override = character >= 0x2028 && character <= 0x202E;
    bool isolate = character >= 0x2066 && character <= 0x2069;
    bool mark = character == 0x061C || character == 0x200E || character == 0x200F;
    bool surrogate = character >= 0xD800 && character <= 0xDFFF;
    return !control && !separator_or_override && !isolate && !mark && !surrogate &&
           character <= 0x10FFFF;
}

/* The length of the first character, or 0 unless it is well-formed UTF-8 and harmless. */
static size_t harmless_bytes(const char *text, size_t left) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] < 0x80) return is_harmless(bytes[0]);
    size_t length = 2U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length > left) return 0;
    uint32_t character = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return 0;
        character = character << 6 | (bytes[i] & 0x3FU);
    }
    return character >= smallest[length] && is_harmless(character) ? length : 0;
}

static size_t harmless_span(const char *text, size_t length) {
    size_t span = 0;
    while (span < length) {
        size_t step = harmless_bytes(text + span, length - span);
        if (!step) break;
        span += step;
    }
    return span;
}

bool bt_is_inert(const char *text) {
    return !text[harmless_span(text, strlen(text))];
}

void bt_write_inert(FILE *stream, const char *text, size_t length) {
    for (size_t at = 0; at < length; at++) {
        size_t span = harmless_span(text + at, length - at);
        fwrite(text + at, 1, span, stream);
        at += span;
        if (at == length) break;
        if (text[at] == '\t') {
            fputc('\t', stream);
        } else {
            fprintf(stream, "\\x%02x", (unsigned char)text[at]);
        }
    }
}

void bt_print_line(void *context, const char *line, size_t length) {
    (void)context;
    bt_write_inert(stdout, line, length);
    putchar('\n');
    fflush(stdout);
}

/* Ends a message on standard error, with its later lines indented. */
static void finish_message(const char *text) {
    for (const char *end = NULL; (end = strchr(text, '\n')); text = end + 1) {
        bt_write_inert(stderr, text, (size_t)(end - text));
        fputs("\n    ", stderr);
    }
    bt_write_inert(stderr, text, strlen(text));
    fputc('\n', stderr);
    fflush(stderr);
}

static const char *level_label(baton_log_level level) {
    if (level == BATON_LOG_ERROR) return "error: ";
    return level == BATON_LOG_WARNING ? "warning: " : "";
}

void bt_log_line(void *context, baton_log_level level, const char *tag, const char *line) {
    (void)context;
    if (level == BATON_LOG_DEBUG) return;
    struct timespec now = {0};
    struct tm local = {0};
    timespec_get(&now, TIME_UTC);
    bt_local_time(now.tv_sec, &local);
    fprintf(stderr, "%02d:%02d:%02d.%03ld %s: %s", local.tm_hour, local.tm_min, local.tm_sec,
            now.tv_nsec / 1000000, tag, level_label(level));
    finish_message(line);
}

static const baton_logger *copyist;

void bt_copy_notes_to(const baton_logger *logger) {
    copyist = logger;
}

static void copy_note(baton_log_level level, const char *line) {
    if (copyist) copyist->write(copyist->context, level, "baton", line);
}

void bt_note(baton_log_level level, const char *format, ...) {
    char line[MAX_MESSAGE_BYTES];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    bt_log_line(NULL, level, "baton", line);
    copy_note(level, line);
}

static void complain(const char *format, va_list values) BT_PRINTF(1, 0);

static void complain(const char *format, va_list values) {
    char text[MAX_MESSAGE_BYTES];
    vsnprintf(text, sizeof text, format, values);
    fputs("baton: ", stderr);
    finish_message(text);
    copy_note(BATON_LOG_ERROR, text);
}

int bt_fail(const char *format, ...) {
    va_list values;
    va_start(values, format);
    complain(format, values);
    va_end(values);
    return BT_EXIT_FAILURE;
}

int bt_wrong_call(const char *name, const char *format, ...) {
    va_list values;
    va_start(values, format);
    complain(format, values);
    va_end(values);
    fprintf(stderr, "See `baton %s%s--help`.\n", name ? name : "", name ? " " : "");
    return BT_EXIT_WRONG_CALL;
}

int bt_finish_report(void) {
    if ((fflush(stdout) == 0 && !ferror(stdout)) || bt_reader_has_gone()) return BT_EXIT_SUCCESS;
    return bt_fail("cannot write to standard output: %s.", strerror(errno));
}
