/* Formats a line for the sink. Names from the network pass through here, so none can forge one. */
#include "base/log.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    LINE_BYTES = 768
};

#undef bt_log

baton_logger bt_logger_or_silent(const baton_logger *logger) {
    return logger ? *logger : (baton_logger){0};
}

bt_marked_name bt_mark_name(const char *name) {
    char inside[BATON_MAX_ID_BYTES + 1];
    bt_copy_printable(inside, sizeof inside, name, strlen(name));
    /* A quote would end the mark early, and an @ before the closing one would begin another. */
    for (char *at = inside; *at; at++) {
        if (*at == '"') *at = '\'';
        if (*at == '@' && !at[1]) *at = '?';
    }
    bt_marked_name marked;
    (void)snprintf(marked.text, sizeof marked.text, BT_NAME_MARK "%s\"", inside);
    return marked;
}

void bt_log(const baton_logger *logger, baton_log_level level, const char *tag, const char *format,
            ...) {
    if (!logger->write) return;
    char text[2 * LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    char line[LINE_BYTES];
    bt_copy_printable(line, sizeof line, text, strlen(text));
    logger->write(logger->context, level, tag, line);
}
