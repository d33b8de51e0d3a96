/* Splitting delimited text into rows and cells. Lines end in LF, CRLF or CR. A cell may be quoted,
 * and loses the spaces around it. */
#ifndef TRACE_TABLE_H
#define TRACE_TABLE_H

#include "trace/problem.h"

enum {
    TABLE_MAX_CELLS = 256 /* In a row, not counting empty ones at its end. */
};

/* A piece of the table's text, with no terminator. */
typedef struct table_cell {
    const char *text;
    size_t length;
} table_cell;

typedef struct table_row {
    size_t line;
    size_t count; /* Up to the last cell that is not empty; 0 at the end of the table. */
    table_cell cells[TABLE_MAX_CELLS];
} table_row;

/* A place in the text. Copy it to look ahead. */
typedef struct table {
    const char *at;
    size_t line;
    char delimiter; /* A space stands for any run of spaces and tabs. */
    bool uncomment; /* Read what follows a '#' as a row. */
} table;

/* Reads the next row, passing over empty ones and comments, which start with '#'. */
bool table_next(table *from, table_row *row, problem *why);

/* Whether the cell is `name`, which is in lower case, in any case. */
bool table_cell_is(const table_cell *cell, const char *name);

typedef struct table_excerpt {
    char text[64];
} table_excerpt;

/* The cell as a message can show it: cut short, and without control characters. */
table_excerpt table_cell_excerpt(const table_cell *cell);

#endif
