#include "trace/number.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_NUMBER_BYTES = 63
};

/* Copies the cell with a terminator, and with a typeset minus sign made plain. Its alphabet keeps
 * out the other things that strtod takes: hexadecimal, "inf" and "nan". */
static bool copy_number(const table_cell *cell, char *text) {
    static const char minus[] = "\xE2\x88\x92";
    table_cell rest = *cell;
    size_t length = 0;
    if (rest.length == 0 || rest.length > MAX_NUMBER_BYTES) return false;
    if (rest.length > strlen(minus) && memcmp(rest.text, minus, strlen(minus)) == 0) {
        text[length++] = '-';
        rest = (table_cell){rest.text + strlen(minus), rest.length - strlen(minus)};
    }
    memcpy(text + length, rest.text, rest.length);
    length += rest.length;
    text[length] = '\0';
    return strspn(text, "0123456789+-.,eE") == length;
}

/* One to three digits, the first not zero, then the comma and three more. */
static bool could_group_thousands(const char *text, const char *comma) {
    text += strspn(text, "+-");
    return *text != '0' && comma > text && comma - text <= 3 && strlen(comma + 1) == 3 &&
           strspn(comma + 1, "0123456789") == 3;
}

bool number_read(number_style *style, const table_cell *cell, size_t line, double *value) {
    char text[MAX_NUMBER_BYTES + 1];
    if (!copy_number(cell, text)) return false;

    char *mark = strpbrk(text, ".,");
    if (mark) {
        number_example *first = *mark == '.' ? &style->point : &style->comma;
        if (!first->line) *first = (number_example){line, *cell};
        if (*mark == ',' && !could_group_thousands(text, mark)) style->comma_is_decimal = true;
        *mark = '.';
    }
    char *end;
    *value = strtod(text, &end);
    return *end == '\0' && isfinite(*value);
}

bool number_read_whole(number_style *style, const table_cell *cell, size_t line, int64_t *value) {
    char text[MAX_NUMBER_BYTES + 1];
    if (!copy_number(cell, text)) return false;

    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (*end == '\0') return errno == 0;

    /* From 2^53 up, a double no longer tells neighbouring whole numbers apart. */
    double real;
    if (!number_read(style, cell, line, &real) || fabs(real) >= 0x1p53) return false;
    *value = (int64_t)real;
    return (double)*value == real;
}

bool number_style_is_clear(const number_style *style, problem *why) {
    if (!style->comma.line) return true;
    table_excerpt comma = table_cell_excerpt(&style->comma.cell);
    if (style->point.line) {
        return FAIL_AT(why, style->comma.line,
                       "\"%s\" has a comma, but \"%s\" on line %zu has a point; use one decimal "
                       "mark throughout, and no thousands separators",
                       comma.text, table_cell_excerpt(&style->point.cell).text, style->point.line);
    }
    if (style->comma_is_decimal) return true;
    return FAIL_AT(why, style->comma.line,
                   "the comma in \"%s\" could mark decimals or thousands; use decimal points, and "
                   "no thousands separators",
                   comma.text);
}
