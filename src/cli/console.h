/* What the command says. Standard output has the script's lines and reports, and standard error
 * has everything else. A stream whose reader has gone is ignored. */
#ifndef BT_CLI_CONSOLE_H
#define BT_CLI_CONSOLE_H

#include "base/compiler.h"

#include <baton/core.h>
#include <stdio.h>

/* Writes text that may come from a player. Tabs and valid UTF-8 pass, and whatever could break a
 * line, move the cursor or reorder the text is spelt as \xNN. */
void bt_write_inert(FILE *stream, const char *text, size_t length);
/* Whether all of `text` would pass, and it has no tab. */
bool bt_is_inert(const char *text);

/* One line on standard output, flushed. This fits bt_script_hooks.print, and ignores `context`. */
void bt_print_line(void *context, const char *line, size_t length);

/* One line on standard error, with the time. This fits baton_logger.write; it ignores `context`,
 * and drops BATON_LOG_DEBUG. */
void bt_log_line(void *context, baton_log_level level, const char *tag, const char *line);
/* The same, for the command's own news. */
void bt_note(baton_log_level level, const char *format, ...) BT_PRINTF(2, 3);

/* Says "baton: ..." on standard error, and returns BT_EXIT_FAILURE. Lines after the first, such as
 * a traceback's, are indented, so that none can pass for a line of the log. */
int bt_fail(const char *format, ...) BT_PRINTF(1, 2);
/* The same for a wrong call of the subcommand `name`, which may be NULL: points to its --help, and
 * returns BT_EXIT_WRONG_CALL. */
int bt_wrong_call(const char *name, const char *format, ...) BT_PRINTF(2, 3);

/* Until this is given NULL, `logger` also gets each note and failure, under the tag "baton". */
void bt_copy_notes_to(const baton_logger *logger);

/* Flushes a report. Returns BT_EXIT_FAILURE, and says why, if it was not all written. */
int bt_finish_report(void);

#endif
