/* UTF-8 as RFC 3629 has it: shortest forms only, and no surrogates. */
#include "base/text.h"

#include <stdint.h>
#include <string.h>

/* Returns the length of the character at `at`, or 0 if it is malformed. */
static size_t decode(const uint8_t *at, size_t left, uint32_t *character) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    *character = at[0];
    if (at[0] < 0x80) return 1;
    if (at[0] < 0xC0 || at[0] > 0xF4) return 0;

    size_t length = 2U + (at[0] >= 0xE0) + (at[0] >= 0xF0);
    if (length > left) return 0;
    uint32_t value = at[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80) return 0;
        value = value << 6 | (at[i] & 0x3FU);
    }
    if (value < smallest[length] || value > 0x10FFFF) return 0;
    if (value >= 0xD800 && value <= 0xDFFF) return 0;
    *character = value;
    return length;
}

static bool is_printable(uint32_t character) {
    bool control = character < 0x20 || (character >= 0x7F && character < 0xA0);
    bool separator_or_override = character >= 0x2028 && character <= 0x202E;
    bool isolate = character >= 0x2066 && character <= 0x2069;
    bool mark = character == 0x061C || character == 0x200E || character == 0x200F;
    return !control && !separator_or_override && !isolate && !mark;
}

static bool is_well_formed(const uint8_t *bytes, size_t length, bool printable_only) {
    for (size_t at = 0; at < length;) {
        uint32_t character;
        size_t step = decode(bytes + at, length - at, &character);
        if (!step || (printable_only && !is_printable(character))) return false;
        at += step;
    }
    return true;
}

bool bt_is_utf8(const void *text, size_t length) {
    return is_well_formed(text, length, false);
}

bool bt_is_printable(const void *text, size_t length) {
    return is_well_formed(text, length, true);
}

void bt_copy_printable(char *to, size_t capacity, const void *text, size_t length) {
    const uint8_t *bytes = text;
    size_t written = 0;
    for (size_t at = 0; at < length;) {
        uint32_t character;
        size_t step = decode(bytes + at, length - at, &character);
        bool keep = step && is_printable(character);
        size_t width = keep ? step : 1;
        if (written + width >= capacity) break;
        memcpy(to + written, keep ? (const void *)(bytes + at) : "?", width);
        written += width;
        at += step ? step : 1;
    }
    to[written] = '\0';
}
