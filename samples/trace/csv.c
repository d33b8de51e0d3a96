#include "trace/csv.h"

#include <math.h>
#include <stdlib.h>

#include "trace/layout.h"
#include "trace/number.h"
#include "trace/text_file.h"

/* Beyond the Moon, and far inside what a field can hold to the centimetre. */
static const double max_coordinate_m = 1e9;

typedef struct reader {
    layout columns;
    number_style style;
    table_row row;
    problem *why;
} reader;

static table_cell cell_of(const reader *in, layout_column column) {
    size_t place = in->columns.places[column];
    return place < in->row.count ? in->row.cells[place] : (table_cell){"", 0};
}

static bool reject(const reader *in, layout_column column, const char *reason) {
    table_cell cell = cell_of(in, column);
    const char *name = layout_column_name(column);
    if (cell.length == 0) return FAIL_AT(in->why, in->row.line, "the row has no %s", name);
    return FAIL_AT(in->why, in->row.line, "%s is \"%s\", which is %s", name,
                   table_cell_excerpt(&cell).text, reason);
}

static bool read_whole(reader *in, layout_column column, int64_t *value) {
    table_cell cell = cell_of(in, column);
    if (number_read_whole(&in->style, &cell, in->row.line, value)) return true;
    return reject(in, column, "not a plain whole number that fits 64 bits");
}

static bool read_metres(reader *in, layout_column column, double *value) {
    table_cell cell = cell_of(in, column);
    if (!number_read(&in->style, &cell, in->row.line, value))
        return reject(in, column, "not a plain number of metres, such as -1234.5");
    if (fabs(*value) > max_coordinate_m)
        return reject(in, column, "over the limit of a million kilometres");
    return true;
}

static bool read_row(reader *in, trace_row *row) {
    if (in->row.count > in->columns.width) {
        return FAIL_AT(in->why, in->row.line,
                       "the row has %zu values, not %zu; the first extra one is \"%s\"",
                       in->row.count, in->columns.width,
                       table_cell_excerpt(&in->row.cells[in->columns.width]).text);
    }
    *row = (trace_row){.line = in->row.line};
    return read_whole(in, LAYOUT_TICK, &row->tick) && read_whole(in, LAYOUT_ID, &row->id) &&
           read_metres(in, LAYOUT_X, &row->position.x) &&
           read_metres(in, LAYOUT_Y, &row->position.y) &&
           read_metres(in, LAYOUT_Z, &row->position.z);
}

static bool read_rows(const char *text, trace *recording, problem *why) {
    reader in = {.why = why};
    if (!layout_find(text, &in.columns, why)) return false;
    /* Spreadsheets choose the semicolon exactly where the comma marks decimals. */
    in.style.comma_is_decimal = in.columns.rows.delimiter == ';';

    while (table_next(&in.columns.rows, &in.row, why)) {
        if (in.row.count == 0) return number_style_is_clear(&in.style, why);
        if (layout_is_header(&in.columns, &in.row)) continue;
        trace_row row;
        if (!read_row(&in, &row) || !trace_add(recording, &row, why)) return false;
    }
    return false;
}

bool trace_read_csv(const char *path, trace *recording, problem *why) {
    *recording = (trace){0};
    char *text = text_file_read(path, why);
    bool read = text && read_rows(text, recording, why) && trace_finish(recording, why);
    free(text);
    if (!read) trace_free(recording);
    return read;
}
