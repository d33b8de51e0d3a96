/* Nothing here follows the locale, or needs a terminator. */
#include "relay/words.h"

#include "base/error.h"

#include <baton/relay.h>

#include <sodium.h>
#include <string.h>

static const char spaces[] = " \t\r\n\v\f";

static bool is_one_of(char character, const char *set) {
    return character && strchr(set, character);
}

static void drop(bt_words *words, size_t length) {
    words->text += length;
    words->length -= length;
}

bt_words bt_words_of(const char *text) {
    return text ? (bt_words){text, strlen(text)} : (bt_words){"", 0};
}

bt_listed_lines bt_listed_lines_of(bt_words text) {
    bt_take_prefix(&text, "\xEF\xBB\xBF");
    return (bt_listed_lines){.rest = text};
}

bool bt_next_line(bt_listed_lines *lines, bt_words *line) {
    while (lines->rest.length > 0) {
        size_t left = lines->rest.length;
        bt_words whole = bt_take_until(&lines->rest, "\r\n");
        if (whole.length < left && whole.text[whole.length] == '\r') {
            bt_take_prefix(&lines->rest, "\n");
        }
        lines->number++;
        *line = bt_trim_words(bt_take_until(&whole, "#"));
        if (line->length > 0) return true;
    }
    return false;
}

bt_words bt_trim_words(bt_words words) {
    while (words.length > 0 && is_one_of(words.text[0], spaces)) drop(&words, 1);
    while (words.length > 0 && is_one_of(words.text[words.length - 1], spaces)) words.length--;
    return words;
}

bt_words bt_take_until(bt_words *words, const char *separators) {
    bt_words taken = {words->text, 0};
    while (taken.length < words->length && !is_one_of(taken.text[taken.length], separators)) {
        taken.length++;
    }
    drop(words, taken.length + (taken.length < words->length));
    return taken;
}

bt_words bt_take_first_word(bt_words *words) {
    bt_words word = bt_take_until(words, spaces);
    *words = bt_trim_words(*words);
    return word;
}

bool bt_take_prefix(bt_words *words, const char *prefix) {
    size_t length = strlen(prefix);
    if (length > words->length) return false;
    for (size_t i = 0; i < length; i++) {
        char c = words->text[i];
        if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != prefix[i]) return false;
    }
    drop(words, length);
    return true;
}

bool bt_words_contain(bt_words words, char character) {
    return memchr(words.text, character, words.length) != NULL;
}

baton_result bt_parse_key(bt_words words, const char *what, bt_key *key) {
    if (words.length == BATON_KEY_TEXT_BYTES - 1 &&
        sodium_hex2bin(key->bytes, BT_KEY_BYTES, words.text, words.length, NULL, NULL, NULL) == 0) {
        return BATON_OK;
    }
    return BT_FAIL(BATON_ERROR_ARGUMENT, "%s \"%.*s\" is not 64 hexadecimal digits.", what,
                   BT_QUOTED(words));
}

const char *bt_format_key(const bt_key *key, char *text) {
    return sodium_bin2hex(text, BATON_KEY_TEXT_BYTES, key->bytes, BT_KEY_BYTES);
}
