#include "raft/game/catalogue.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "trace/number.h"
#include "trace/text_file.h"

enum {
    NAME,
    CATEGORY,
    TIER,
    MASS,
    TOUGHNESS,
    COLOUR,
    COLUMNS
};

static const char *const COLUMN_NAMES[] = {"name", "category",  "tier",
                                           "mass", "toughness", "colour"};
static const char *const CATEGORY_NAMES[] = {"deck", "bumper", "paddle"};
static const char *const TIER_NAMES[] = {"common", "rare", "epic"};
static const double TIER_WEIGHTS[] = {70, 25, 5};

typedef struct reading {
    table rows;
    table_row row;
    size_t places[COLUMNS];
    number_style style;
    problem *why;
} reading;

static size_t place_among(const table_cell *cell, const char *const *names, size_t count) {
    size_t place = 0;
    while (place < count && !table_cell_is(cell, names[place])) place++;
    return place;
}

/* Returns the first column that the row does not name. */
static size_t read_header(const table_row *row, size_t *places) {
    size_t column = 0;
    for (; column < COLUMNS; column++) {
        size_t at = 0;
        while (at < row->count && !table_cell_is(&row->cells[at], COLUMN_NAMES[column])) at++;
        if (at == row->count) break;
        places[column] = at;
    }
    return column;
}

/* The header may have a title above it, and decides the delimiter. */
static bool find_header(reading *self, const char *text) {
    size_t most = 0;
    size_t line = 1;
    for (const char *delimiter = ",;\t| "; *delimiter; delimiter++) {
        self->rows = (table){.at = text, .line = 1, .delimiter = *delimiter};
        while (table_next(&self->rows, &self->row, self->why) && self->row.count) {
            size_t found = read_header(&self->row, self->places);
            if (found == COLUMNS) return true;
            if (found <= most) continue;
            line = self->row.line;
            most = found;
        }
    }
    return FAIL_AT(self->why, line, "there is no header with a \"%s\" column", COLUMN_NAMES[most]);
}

static const table_cell *cell_of(const reading *self, size_t column) {
    static const table_cell empty = {"", 0};
    return self->places[column] < self->row.count ? &self->row.cells[self->places[column]] : &empty;
}

static bool refuse(const reading *self, size_t column, const char *wanted) {
    return FAIL_AT(self->why, self->row.line, "the %s is \"%s\", and must be %s",
                   COLUMN_NAMES[column], table_cell_excerpt(cell_of(self, column)).text, wanted);
}

static bool read_amount(reading *self, size_t column, double *amount) {
    bool read = number_read(&self->style, cell_of(self, column), self->row.line, amount);
    return (read && *amount >= 0.1 && *amount <= 1000) || refuse(self, column, "from 0.1 to 1000");
}

static bool read_kind(reading *self, kind *part) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    const table_cell *name = cell_of(self, NAME);
    if (!name->length || name->length >= sizeof part->name ||
        strspn(name->text, letters) < name->length || isdigit((unsigned char)*name->text)) {
        return refuse(self, NAME,
                      "up to 63 of A to Z, digits and underscores, with no digit first");
    }
    memcpy(part->name, name->text, name->length);
    part->category = (category)place_among(cell_of(self, CATEGORY), CATEGORY_NAMES, CATEGORIES);
    if (part->category == CATEGORIES) return refuse(self, CATEGORY, "deck, bumper or paddle");
    part->tier = (tier)place_among(cell_of(self, TIER), TIER_NAMES, TIERS);
    if (part->tier == TIERS) return refuse(self, TIER, "common, rare or epic");

    table_excerpt colour = table_cell_excerpt(cell_of(self, COLOUR));
    const char *digits = colour.text + (*colour.text == '#');
    if (strlen(digits) != 6 || strspn(digits, "0123456789abcdefABCDEF") != 6) {
        return refuse(self, COLOUR, "six hexadecimal digits");
    }
    part->colour = (uint32_t)strtoul(digits, NULL, 16);
    return read_amount(self, MASS, &part->mass) && read_amount(self, TOUGHNESS, &part->toughness);
}

static bool add_kind(reading *self, catalogue *parts) {
    size_t places[COLUMNS];
    if (read_header(&self->row, places) == COLUMNS) return true;
    if (parts->count == MAX_KINDS) {
        return FAIL_AT(self->why, self->row.line, "there are more than %d parts", MAX_KINDS);
    }
    kind *part = &parts->kinds[parts->count++];
    if (!read_kind(self, part)) return false;
    for (const kind *earlier = parts->kinds; earlier < part; earlier++) {
        if (strcmp(earlier->name, part->name) == 0) return refuse(self, NAME, "unlike the others");
    }
    return true;
}

static bool read_kinds(reading *self, catalogue *parts) {
    unsigned seen = 0;
    while (table_next(&self->rows, &self->row, self->why)) {
        if (self->row.count) {
            if (!add_kind(self, parts)) return false;
            continue;
        }
        for (size_t i = 0; i < parts->count; i++) seen |= 1U << parts->kinds[i].category;
        for (size_t each = 0; each < CATEGORIES; each++) {
            if (!(seen >> each & 1)) return FAIL(self->why, "there is no %s", CATEGORY_NAMES[each]);
        }
        return number_style_is_clear(&self->style, self->why);
    }
    return false;
}

bool catalogue_read(const char *path, catalogue *parts, problem *why) {
    *parts = (catalogue){0};
    char *text = text_file_read(path, why);
    reading self = {.why = why};
    bool read = text && find_header(&self, text) && read_kinds(&self, parts);
    free(text);
    return read;
}

const kind *catalogue_draw(const catalogue *parts, category wanted, baton_random *random) {
    const kind *end = parts->kinds + parts->count;
    double in_tier[TIERS] = {0};
    for (const kind *part = parts->kinds; part < end; part++)
        in_tier[part->tier] += part->category == wanted;
    const kind *chosen = NULL;
    double total = 0;
    for (const kind *part = parts->kinds; part < end; part++) {
        if (part->category != wanted) continue;
        double weight = TIER_WEIGHTS[part->tier] / in_tier[part->tier];
        total += weight;
        if (baton_random_unit(random) * total < weight) chosen = part;
    }
    return chosen;
}
