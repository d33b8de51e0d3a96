/* Finding how a recording's file is laid out: its delimiter, and which column holds what. */
#ifndef TRACE_LAYOUT_H
#define TRACE_LAYOUT_H

#include "trace/table.h"

typedef enum layout_column {
    LAYOUT_TICK,
    LAYOUT_ID,
    LAYOUT_X,
    LAYOUT_Y,
    LAYOUT_Z,
    LAYOUT_COLUMNS
} layout_column;

typedef struct layout {
    table rows;                    /* At the first row of data. */
    size_t places[LAYOUT_COLUMNS]; /* Where in a row each column is. */
    size_t width;                  /* Of a row, with any columns that are not read. */
} layout;

/* A header names the columns in any case and order, among others, and may have a title above it.
 * With no header, a row is the five columns in their usual order. */
bool layout_find(const char *text, layout *found, problem *why);

const char *layout_column_name(layout_column column);
/* Files that were joined end to end repeat their header. */
bool layout_is_header(const layout *found, const table_row *row);

#endif
