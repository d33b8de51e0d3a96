/* Character classes that, unlike those of <ctype.h>, do not follow the game's locale. */
#ifndef BT_DRIVER_ASCII_H
#define BT_DRIVER_ASCII_H

#include <stdbool.h>
#include <stddef.h>

static inline bool bt_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool bt_is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline int bt_lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static inline bool bt_is_letter(char c) {
    return bt_lower(c) >= 'a' && bt_lower(c) <= 'z';
}

/* The length of `word`, which is in lower case, if `text` starts with it in any case; or 0. */
static inline size_t bt_match_word(const char *text, const char *word) {
    size_t length = 0;
    for (; word[length]; length++) {
        if (bt_lower(text[length]) != word[length]) return 0;
    }
    return length;
}

#endif
