/* Reading numbers that have a decimal point or a decimal comma.
 *
 * "1,342" alone could be a little over one or well over a thousand. So each number leaves a note of
 * how it was written, and the notes are judged together once the whole file has been read.
 */
#ifndef TRACE_NUMBER_H
#define TRACE_NUMBER_H

#include <stdint.h>

#include "trace/table.h"

typedef struct number_example {
    size_t line; /* 0 while there is none. */
    table_cell cell;
} number_example;

typedef struct number_style {
    number_example point, comma; /* The first number written with each. */
    bool comma_is_decimal;       /* Something has shown that commas do not group thousands. */
} number_style;

/* False unless the cell is a finite decimal number. */
bool number_read(number_style *style, const table_cell *cell, size_t line, double *value);
/* The same for a whole number, which may be written "12.0". */
bool number_read_whole(number_style *style, const table_cell *cell, size_t line, int64_t *value);

/* False if the numbers read so far could mean something else. */
bool number_style_is_clear(const number_style *style, problem *why);

#endif
