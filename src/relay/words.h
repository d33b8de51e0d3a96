/* Lists as people save them: a byte-order mark, any line ends, blank lines and # comments. */
#ifndef BT_RELAY_WORDS_H
#define BT_RELAY_WORDS_H

#include "link/identity.h"

typedef struct bt_words {
    const char *text; /* Not terminated. */
    size_t length;
} bt_words;

typedef struct bt_listed_lines {
    bt_words rest;
    size_t number; /* Of the line that was last given, from 1. */
} bt_listed_lines;

/* For printf's "%.*s": enough of the words to know them by. */
#define BT_QUOTED(words) (int)((words).length < 80 ? (words).length : 80), (words).text

bt_words bt_words_of(const char *text);
bt_listed_lines bt_listed_lines_of(bt_words text);
/* The next line that has more than a comment, trimmed. */
bool bt_next_line(bt_listed_lines *lines, bt_words *line);

bt_words bt_trim_words(bt_words words);
/* Takes what comes before the first of `separators`, or all, and drops that separator. */
bt_words bt_take_until(bt_words *words, const char *separators);
/* Takes up to the next space, and drops the spaces after it. */
bt_words bt_take_first_word(bt_words *words);
/* Takes `prefix`, which is in lower case, if the words start with it in any case. */
bool bt_take_prefix(bt_words *words, const char *prefix);
bool bt_words_contain(bt_words words, char character);

/* A public key, in hexadecimal. `what` names it in the error. Errors: ARGUMENT. */
baton_result bt_parse_key(bt_words words, const char *what, bt_key *key);
/* `text` has room for BATON_KEY_TEXT_BYTES. */
const char *bt_format_key(const bt_key *key, char *text);

#endif
