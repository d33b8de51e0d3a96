/* The report as a table for each type. */
#include "cli/schema_report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    COLUMNS = 8,
    CELL_BYTES = BATON_MAX_NAME_BYTES + 8,
    MAX_VALUE_LETTERS = 24
};

typedef struct row {
    char cells[COLUMNS][CELL_BYTES];
} row;

static const row heading = {
    {"field", "kind", "precision", "audience", "writer", "lifetime", "default", "worst bytes"}};

/* In ASCII, so that a byte is a column, and cut short if it is long. */
static void format_value(char cell[CELL_BYTES], const json_t *value) {
    const size_t flags = JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6);
    char *text = json_dumps(value, flags);
    bool fits = strlen(text) <= MAX_VALUE_LETTERS;
    snprintf(cell, CELL_BYTES, "%.*s%s", MAX_VALUE_LETTERS - (fits ? 0 : 3),
             json_is_null(value) ? "nil" : text, fits ? "" : "...");
    free(text);
}

static void format_precision(char cell[CELL_BYTES], const json_t *value) {
    const char *kind = bt_json_text(value, "kind");
    double step = json_real_value(json_object_get(value, "precision"));
    if (step > 0) {
        snprintf(cell, CELL_BYTES, "%.15g", step);
    } else if (bt_json_whole(value, "bits")) {
        snprintf(cell, CELL_BYTES, "%lld bits", bt_json_whole(value, "bits"));
    } else {
        bool real = strcmp(kind, "float") == 0 || strncmp(kind, "vec", 3) == 0;
        snprintf(cell, CELL_BYTES, "%s", real ? "exact" : "-");
    }
}

static void format_kind(char cell[CELL_BYTES], const json_t *value) {
    const char *key = bt_json_text(value, "key");
    size_t length = (size_t)snprintf(cell, CELL_BYTES, "%s%s%s", bt_json_text(value, "kind"),
                                     key ? " by " : "", key ? key : "");
    long long capacity = bt_json_whole(value, "capacity");
    if (capacity) snprintf(cell + length, CELL_BYTES - length, " (%lld)", capacity);
}

/* A member of an element has no audience, writer, lifetime or size of its own. */
static row row_of(const json_t *value, bool member) {
    row made = {0};
    const char *name = bt_json_text(value, "name");
    const char *margin = name ? "  []." : "  []";
    snprintf(made.cells[0], CELL_BYTES, "%s%s", member ? margin : "", name ? name : "");
    format_kind(made.cells[1], value);
    format_precision(made.cells[2], value);
    format_value(made.cells[6], json_object_get(value, "default"));
    if (member) return made;
    snprintf(made.cells[3], CELL_BYTES, "%s", bt_json_text(value, "audience"));
    snprintf(made.cells[4], CELL_BYTES, "%s", bt_json_text(value, "writer"));
    snprintf(made.cells[5], CELL_BYTES, "%s", bt_json_text(value, "lifetime"));
    snprintf(made.cells[7], CELL_BYTES, "%lld", bt_json_whole(value, "worstBytes"));
    return made;
}

static void widen(const row *each, int *widths) {
    for (size_t i = 0; i < COLUMNS; i++) {
        int width = (int)strlen(each->cells[i]);
        if (width > widths[i]) widths[i] = width;
    }
}

static void print_row(const row *each, int *widths) {
    size_t last = each->cells[COLUMNS - 1][0] ? COLUMNS - 1 : COLUMNS - 2;
    for (size_t i = 0; i < last; i++) printf("  %-*s", widths[i], each->cells[i]);
    printf("  %*s\n", last == COLUMNS - 1 ? widths[last] : 0, each->cells[last]);
}

static void visit_rows(const json_t *type, void (*visit)(const row *, int *), int *widths) {
    const json_t *fields = json_object_get(type, "fields");
    visit(&heading, widths);
    for (size_t i = 0; i < json_array_size(fields); i++) {
        const json_t *field = json_array_get(fields, i);
        row each = row_of(field, false);
        visit(&each, widths);
        const json_t *members = json_object_get(field, "of");
        for (size_t m = 0; m < json_array_size(members); m++) {
            each = row_of(json_array_get(members, m), true);
            visit(&each, widths);
        }
    }
}

static void print_type(const json_t *type, int *widths) {
    const char *lifetime = bt_json_text(type, "lifetime");
    bool has_fields = json_array_size(json_object_get(type, "fields")) > 0;
    if (!lifetime && !has_fields) return;
    printf("\n%s: ", bt_json_text(type, "name"));
    if (lifetime) {
        printf("lifetime %s, onLeave %s, %s", lifetime, bt_json_text(type, "onLeave"),
               json_is_true(json_object_get(type, "alwaysRelevant")) ? "alwaysRelevant, " : "");
    }
    printf("up to %lld bytes\n", bt_json_whole(type, "worstBytes"));
    if (has_fields) visit_rows(type, print_row, widths);
}

void bt_schema_report_print(const json_t *report) {
    printf("tickRate %lld, sendRate %lld, maxPlayers %lld\n", bt_json_whole(report, "tickRate"),
           bt_json_whole(report, "sendRate"), bt_json_whole(report, "maxPlayers"));
    const json_t *types = json_object_get(report, "types");
    int widths[COLUMNS] = {0};
    for (size_t i = 0; i < json_array_size(types); i++) {
        visit_rows(json_array_get(types, i), widen, widths);
    }
    for (size_t i = 0; i < json_array_size(types); i++)
        print_type(json_array_get(types, i), widths);

    const json_t *warnings = json_object_get(report, "warnings");
    if (json_array_size(warnings)) putchar('\n');
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        printf("warning: %s\n", json_string_value(json_array_get(warnings, i)));
    }
}
