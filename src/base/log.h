/* Log lines, made printable before they reach the game's sink. */
#ifndef BT_BASE_LOG_H
#define BT_BASE_LOG_H

#include "base/compiler.h"

#include <baton/identity.h>

/* `logger` itself, or a silent one for NULL. */
baton_logger bt_logger_or_silent(const baton_logger *logger);

void bt_log(const baton_logger *logger, baton_log_level level, const char *tag, const char *format,
            ...) BT_PRINTF(4, 5);

#define BT_NAME_MARK "@\""

typedef struct bt_marked_name {
    char text[sizeof BT_NAME_MARK + BATON_MAX_ID_BYTES + 1];
} bt_marked_name;

/* A person's name or account as @"Ann", the only form in which one may go into a log line, an error
 * or an event's text. A logbook takes out whatever is so marked, however the text reached it. */
bt_marked_name bt_mark_name(const char *name);

#ifdef BATON_NO_LOGGING
#define BT_LOGGING 0
/* The call is still checked, and its variables are still used, but it leaves no code or text. */
#define bt_log(...) (0 ? bt_log(__VA_ARGS__) : (void)0)
#else
#define BT_LOGGING 1
#endif

#endif
