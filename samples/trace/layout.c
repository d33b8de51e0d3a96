#include "trace/layout.h"

#include <string.h>

#include "trace/number.h"

enum {
    MAX_TITLE_ROWS = 30
};

/* The comma comes after those that are chosen in order to free it for decimals. */
static const char delimiters[] = ";\t|, ";

const char *layout_column_name(layout_column column) {
    static const char *const names[LAYOUT_COLUMNS] = {"tick", "id", "x", "y", "z"};
    return names[column];
}

bool layout_is_header(const layout *found, const table_row *row) {
    for (layout_column column = 0; column < LAYOUT_COLUMNS; column++) {
        size_t place = found->places[column];
        if (place >= row->count) return false;
        if (!table_cell_is(&row->cells[place], layout_column_name(column))) return false;
    }
    return true;
}

/* One way to read one row: how much it looks like a header, and how much like data. */
typedef struct reading {
    layout as_header;
    table before;
    size_t line;
    size_t mentions[LAYOUT_COLUMNS];
    size_t names;   /* Columns that it mentions. */
    size_t numbers; /* Cells that are numbers. */
} reading;

static reading read_row(table before, const table *after, const table_row *row) {
    reading read = {
        .as_header = {.rows = *after, .width = row->count}, .before = before, .line = row->line};
    for (size_t place = 0; place < row->count; place++) {
        double value;
        if (number_read(&(number_style){0}, &row->cells[place], row->line, &value)) read.numbers++;
        for (layout_column column = 0; column < LAYOUT_COLUMNS; column++) {
            if (!table_cell_is(&row->cells[place], layout_column_name(column))) continue;
            if (read.mentions[column]++ == 0) read.names++;
            read.as_header.places[column] = place;
        }
    }
    return read;
}

/* Of the first rows under every delimiter, the one that names the most columns. A header is never
 * sought below data, which would then be lost as a title. */
static reading find_header(const char *text, bool uncomment) {
    reading best = {0};
    for (const char *delimiter = delimiters; *delimiter; delimiter++) {
        table from = {text, 1, *delimiter, uncomment};
        for (size_t i = 0; i <= MAX_TITLE_ROWS; i++) {
            table before = from;
            table_row row;
            if (!table_next(&from, &row, &(problem){0}) || row.count == 0) break;
            reading read = read_row(before, &from, &row);
            if (read.numbers >= LAYOUT_COLUMNS - 1) break;
            if (read.names > best.names) best = read;
        }
    }
    return best;
}

/* The first row, under the delimiter that makes the most numbers of it. */
static reading find_data(const char *text) {
    reading best = {0};
    for (const char *delimiter = delimiters; *delimiter; delimiter++) {
        table before = {text, 1, *delimiter, false};
        table from = before;
        table_row row;
        if (!table_next(&from, &row, &(problem){0}) || row.count == 0) continue;
        reading read = read_row(before, &from, &row);
        if (!best.line || read.numbers > best.numbers) best = read;
        if (best.numbers == LAYOUT_COLUMNS) break;
    }
    return best;
}

static bool use_header(const reading *header, layout *found, problem *why) {
    for (layout_column column = 0; column < LAYOUT_COLUMNS; column++) {
        if (header->mentions[column] == 1) continue;
        return FAIL_AT(why, header->line,
                       "the header has %s column \"%s\"; it needs one each of tick, id, x, y and z",
                       header->mentions[column] ? "more than one" : "no",
                       layout_column_name(column));
    }
    *found = header->as_header;
    found->rows.uncomment = false;
    return true;
}

static table_cell line_at(const char *text) {
    text += strspn(text, " \t\r\n");
    return (table_cell){text, strcspn(text, "\r\n")};
}

bool layout_find(const char *text, layout *found, problem *why) {
    reading header = find_header(text, false);
    if (header.names > 1) return use_header(&header, found, why);
    /* NumPy writes its header as a comment. */
    header = find_header(text, true);
    if (header.names == LAYOUT_COLUMNS) return use_header(&header, found, why);

    reading data = find_data(text);
    if (data.line && data.numbers == 0) {
        table_cell first = line_at(text);
        return FAIL_AT(why, data.line, "\"%s\" is neither the header tick,id,x,y,z nor a row",
                       table_cell_excerpt(&first).text);
    }
    *found = (layout){.rows = data.line ? data.before : (table){text, 1, ',', false},
                      .places = {LAYOUT_TICK, LAYOUT_ID, LAYOUT_X, LAYOUT_Y, LAYOUT_Z},
                      .width = LAYOUT_COLUMNS};
    return true;
}
