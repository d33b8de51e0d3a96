/* Edit distance, in which swapping two neighbours is one edit and case is free. */
#include "lua/nearest.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    MIN_ABBREVIATION = 3,
    MAX_LETTERS = 64 /* Any more are not compared. */
};

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool alike(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t distance_between(const char *a, const char *b) {
    size_t rows = least(strlen(a), MAX_LETTERS);
    size_t columns = least(strlen(b), MAX_LETTERS);
    uint16_t edits[MAX_LETTERS + 1][MAX_LETTERS + 1] = {{0}};
    for (size_t j = 0; j <= columns; j++) edits[0][j] = (uint16_t)j;
    for (size_t i = 1; i <= rows; i++) {
        edits[i][0] = (uint16_t)i;
        for (size_t j = 1; j <= columns; j++) {
            size_t best = least(edits[i - 1][j], edits[i][j - 1]) + 1;
            best = least(best, edits[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1])) {
                best = least(best, edits[i - 2][j - 2] + 1U);
            }
            edits[i][j] = (uint16_t)best;
        }
    }
    return edits[rows][columns];
}

void bt_nearest_offer(bt_nearest *nearest, const char *name) {
    size_t distance = distance_between(nearest->word, name);
    /* One that starts the other, as "int" does "integer", is one edit from it. */
    size_t shared = least(strlen(name), strlen(nearest->word));
    if (shared >= MIN_ABBREVIATION && strncmp(name, nearest->word, shared) == 0) {
        distance = least(distance, 1);
    }
    if (nearest->name && distance >= nearest->distance) return;
    nearest->name = name;
    nearest->distance = distance;
}
