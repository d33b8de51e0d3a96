/* Reading a whole file as text, whichever encoding an editor or a spreadsheet saved it in. */
#ifndef TRACE_TEXT_FILE_H
#define TRACE_TEXT_FILE_H

#include "trace/problem.h"

enum {
    TEXT_FILE_MAX_BYTES = 1024 * 1024 * 1024
};

/* Returns the text with a terminator and no byte-order mark, for the caller to free; or NULL.
 * UTF-16 becomes UTF-8, and other encodings stay as they are. */
char *text_file_read(const char *path, problem *why);

#endif
