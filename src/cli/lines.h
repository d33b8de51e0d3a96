/* A list in a text file, read as people save it: UTF-8, or UTF-16 with a byte-order mark, any line
 * ends, blank lines, and comments that start with #.
 *
 *     bt_lines lines;
 *     bt_lines_open(&lines, path);
 *     for (char *line; (line = bt_lines_next(&lines));) {
 *         const char *word = bt_take_word(&line);
 *         if (!is_good(word)) bt_lines_reject(&lines, "\"%s\" is no key.", word);
 *     }
 *     if (!bt_lines_close(&lines)) bt_fail("%s", lines.problem);
 */
#ifndef BT_CLI_LINES_H
#define BT_CLI_LINES_H

#include "cli/console.h"

enum {
    BT_MAX_LIST_BYTES = 32 * 1024 * 1024
};

typedef struct bt_lines {
    const char *path;
    char *text, *next, *end;
    size_t number;     /* Of the last line that was given, from 1. */
    bool absent;       /* The problem is that there is no such file. */
    char problem[768]; /* The first, as "PATH:LINE: SENTENCE"; or empty. Nothing is printed. */
} bt_lines;

/* A file that cannot be read has a problem, and no lines. */
void bt_lines_open(bt_lines *lines, const char *path);
/* The same with another limit, for a caller that parses all from `next` to `end` itself. */
void bt_lines_open_large(bt_lines *lines, const char *path, size_t most_bytes);
/* Frees the lines, and returns whether there was no problem. */
bool bt_lines_close(bt_lines *lines);

/* The next line that is neither blank nor a comment, without the spaces around it. It is UTF-8 with
 * no control character but tabs. NULL at the end, or once there is a problem. */
char *bt_lines_next(bt_lines *lines);
/* The same, but blank lines and comments too, for a caller that writes the file again. */
char *bt_lines_next_any(bt_lines *lines);
/* Makes the last line the problem. */
void bt_lines_reject(bt_lines *lines, const char *format, ...) BT_PRINTF(2, 3);

/* Cuts the first word off `*line`, which then starts at the next. NULL if only a comment, or
 * nothing, is left. */
char *bt_take_word(char **line);

#endif
