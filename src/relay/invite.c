/* The host's own form is left for the transport to judge, when it resolves it. */
#include "relay/invite.h"

#include "base/error.h"
#include "base/text.h"
#include "relay/words.h"

#include <stdio.h>

static const char scheme[] = "relay://";

static bool has_port(bt_words address) {
    if (address.text[0] == '[') bt_take_until(&address, "]");
    return bt_words_contain(address, ':');
}

static bool is_address(bt_words address) {
    if (address.length == 0 || (address.text[0] == '[' && !bt_words_contain(address, ']')))
        return false;
    return address.length + (has_port(address) ? 1 : sizeof ":65535") <= BT_RELAY_ADDRESS_BYTES &&
           bt_is_printable(address.text, address.length) &&
           bt_take_until(&(bt_words){address.text, address.length}, " /@=,#").length ==
               address.length;
}

static baton_result parse_relay(bt_words words, bt_relay_name *relay) {
    *relay = (bt_relay_name){.pinned = bt_words_contain(words, '@')};
    if (relay->pinned) {
        BT_TRY(bt_parse_key(bt_take_until(&words, "@"), "the relay's key", &relay->key));
    }
    if (!is_address(words)) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "\"%.*s\" is not a relay. Write HOST:PORT.",
                       BT_QUOTED(words));
    }
    (void)snprintf(relay->address, sizeof relay->address, has_port(words) ? "%.*s" : "%.*s:%d",
                   (int)words.length, words.text, BATON_RELAY_PORT);
    return BATON_OK;
}

static baton_result parse_entry(bt_words entry, char *region, bt_relay_name *relay) {
    *region = 0;
    if (bt_words_contain(entry, '=')) {
        bt_words letter = bt_trim_words(bt_take_until(&entry, "="));
        *region = (char)(letter.length == 1 ? letter.text[0] & ~0x20 : 0);
        if (*region < 'A' || *region > 'Z') {
            return BT_FAIL(BATON_ERROR_ARGUMENT,
                           "\"%.*s\" is not a region. Write one letter, as in E=HOST:PORT.",
                           BT_QUOTED(letter));
        }
        entry = bt_trim_words(entry);
    }
    if (bt_take_prefix(&entry, scheme) && entry.length && entry.text[entry.length - 1] == '/') {
        entry.length--;
    }
    return parse_relay(entry, relay);
}

/* How well a relay of the region `listed` serves; 0 for not at all. */
static unsigned fit_of(char listed, char wanted) {
    if (listed == wanted) return 2;
    return listed == 0 || wanted == 0;
}

baton_result bt_choose_relay(const char *list, char region, bt_relay_name *relay) {
    unsigned best = 0;
    bt_listed_lines lines = bt_listed_lines_of(bt_words_of(list));
    for (bt_words line = {0}; line.length > 0 || bt_next_line(&lines, &line);) {
        bt_words entry = bt_trim_words(bt_take_until(&line, ","));
        if (entry.length == 0) continue;
        char listed;
        bt_relay_name name;
        BT_TRY(parse_entry(entry, &listed, &name));
        if (fit_of(listed, region) <= best) continue;
        best = fit_of(listed, region);
        *relay = name;
    }
    if (best > 0) return BATON_OK;
    if (region) {
        return BT_FAIL(BATON_ERROR_NOT_FOUND,
                       "no relay is known for region %c. Check the code's first letter, or add "
                       "%c=HOST:PORT to the list of relays.",
                       region, region);
    }
    return BT_FAIL(BATON_ERROR_NOT_FOUND,
                   "no relay is known. Name one, or join by relay://HOST:PORT/CODE.");
}

bool bt_is_invite(const char *text) {
    bt_words words = bt_trim_words(bt_words_of(text));
    bt_code code;
    return bt_take_prefix(&words, scheme) ||
           bt_parse_code(words.text, words.length, &code) == BATON_OK;
}

baton_result bt_parse_invite(const char *text, const char *list, bt_invite *invite) {
    *invite = (bt_invite){0};
    bt_words words = bt_trim_words(bt_words_of(text));
    if (!bt_take_prefix(&words, scheme)) {
        BT_TRY(bt_parse_code(words.text, words.length, &invite->code));
        return bt_choose_relay(list, bt_code_region(&invite->code), &invite->relay);
    }
    BT_TRY(parse_relay(bt_take_until(&words, "/"), &invite->relay));
    bt_words code = bt_take_until(&words, "/");
    if (code.length == 0) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "the invite has no code. Write relay://%s/CODE.",
                       invite->relay.address);
    }
    BT_TRY(bt_parse_code(code.text, code.length, &invite->code));
    invite->pinned = words.length > 0;
    return invite->pinned ? bt_parse_key(words, "the session's key", &invite->session_key)
                          : BATON_OK;
}

const char *bt_format_invite(const bt_invite *invite, char text[BT_INVITE_TEXT_BYTES]) {
    char relay_key[BATON_KEY_TEXT_BYTES] = "";
    char session_key[BATON_KEY_TEXT_BYTES] = "";
    if (invite->relay.pinned) bt_format_key(&invite->relay.key, relay_key);
    if (invite->pinned) bt_format_key(&invite->session_key, session_key);
    (void)snprintf(text, BT_INVITE_TEXT_BYTES, "%s%s%s%s/%s%s%s", scheme, relay_key,
                   *relay_key ? "@" : "", invite->relay.address, invite->code.text,
                   *session_key ? "/" : "", session_key);
    return text;
}
