#include "trace/table.h"

#include <ctype.h>
#include <string.h>

/* The bytes of the space at `at`, or 0. Text pasted from a page brings the invisible kinds. */
static size_t space_bytes(const char *at) {
    static const char *const invisible[] = {"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x8B",
                                            "\xEF\xBB\xBF"};
    if (*at == ' ' || *at == '\t') return 1;
    if ((unsigned char)*at < 0x80) return 0;
    for (size_t i = 0; i < sizeof invisible / sizeof *invisible; i++) {
        if (strncmp(at, invisible[i], strlen(invisible[i])) == 0) return strlen(invisible[i]);
    }
    return 0;
}

static table_cell trimmed(const char *start, const char *end) {
    while (start < end && space_bytes(start)) start += space_bytes(start);
    table_cell cell = {.text = start};
    for (const char *at = start; at < end;) {
        size_t space = space_bytes(at);
        at += space ? space : 1;
        if (!space) cell.length = (size_t)(at - start);
    }
    return cell;
}

static bool at_line_end(const table *from) {
    return *from->at == '\n' || *from->at == '\r' || *from->at == '\0';
}

static bool at_cell_end(const table *from) {
    if (from->delimiter == ' ' && *from->at == '\t') return true;
    return *from->at == from->delimiter || at_line_end(from);
}

/* Steps over one character, or one line end. */
static void advance(table *from) {
    if (*from->at == '\0') return;
    if (from->at[0] == '\r' && from->at[1] == '\n') from->at++;
    if (at_line_end(from)) from->line++;
    from->at++;
}

static void skip_spaces(table *from) {
    while (space_bytes(from->at) && (from->delimiter == ' ' || !at_cell_end(from)))
        from->at += space_bytes(from->at);
}

static bool read_quoted(table *from, table_cell *cell, problem *why) {
    size_t line = from->line;
    const char *start = ++from->at;
    while (from->at[0] != '"' || from->at[1] == '"') {
        if (*from->at == '\0') return FAIL_AT(why, line, "a quote is opened and never closed");
        if (*from->at == '"') from->at++;
        advance(from);
    }
    *cell = trimmed(start, from->at++);
    if (!at_cell_end(from)) skip_spaces(from);
    if (at_cell_end(from)) return true;
    return FAIL_AT(why, line, "there is more text after the quotes round \"%s\"",
                   table_cell_excerpt(cell).text);
}

static bool read_cell(table *from, table_cell *cell, problem *why) {
    skip_spaces(from);
    if (*from->at == '"') return read_quoted(from, cell, why);
    const char *start = from->at;
    while (!at_cell_end(from)) from->at++;
    *cell = trimmed(start, from->at);
    return true;
}

static bool read_line(table *from, table_row *row, problem *why) {
    row->line = from->line;
    for (size_t column = 0;; column++) {
        table_cell cell;
        if (!read_cell(from, &cell, why)) return false;
        if (cell.length) row->count = column + 1;
        if (row->count > TABLE_MAX_CELLS)
            return FAIL_AT(why, row->line, "the row has over %d columns", TABLE_MAX_CELLS);
        if (column < TABLE_MAX_CELLS) row->cells[column] = cell;

        bool last = at_line_end(from);
        advance(from);
        if (last) return true;
    }
}

/* A spreadsheet's "#N/A" or "#DIV/0!" is a bad value, and must not vanish as a comment. */
static bool at_comment(const table *from) {
    if (*from->at != '#' || strncmp(from->at, "#N/A", 4) == 0) return false;
    const char *after = from->at + 1 + strspn(from->at + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return *after != '!' && *after != '?';
}

bool table_next(table *from, table_row *row, problem *why) {
    row->count = 0;
    while (row->count == 0 && *from->at) {
        if (at_comment(from)) from->at += from->uncomment ? 1 : strcspn(from->at, "\r\n");
        if (!read_line(from, row, why)) return false;
    }
    return true;
}

bool table_cell_is(const table_cell *cell, const char *name) {
    if (cell->length != strlen(name)) return false;
    for (size_t i = 0; i < cell->length; i++) {
        if (tolower((unsigned char)cell->text[i]) != name[i]) return false;
    }
    return true;
}

table_excerpt table_cell_excerpt(const table_cell *cell) {
    table_excerpt excerpt = {0};
    size_t length = cell->length;
    if (length >= sizeof excerpt.text) {
        length = sizeof excerpt.text - sizeof "...";
        while (length && (cell->text[length] & 0xC0) == 0x80) length--;
        memcpy(excerpt.text + length, "...", sizeof "...");
    }
    memcpy(excerpt.text, cell->text, length);
    for (size_t i = 0; i < length; i++) {
        if (iscntrl((unsigned char)excerpt.text[i])) excerpt.text[i] = ' ';
    }
    return excerpt;
}
