/* How people name a relay, and a lobby on it. Keys are 64 hexadecimal digits.
 *
 *     a relay     [RELAY_KEY@]HOST[:PORT]
 *     a list      E=eu.example.org:7770, U=us.example.org, fallback.example.org
 *     an invite   relay://RELAY/CODE[/SESSION_KEY], or a bare CODE with a list beside it
 *
 * A list's entries end with a comma or a line, and # starts a comment. One relay is a list. */
#ifndef BT_RELAY_INVITE_H
#define BT_RELAY_INVITE_H

#include "link/identity.h"
#include "relay/code.h"

enum {
    BT_RELAY_ADDRESS_BYTES = 272,
    BT_INVITE_TEXT_BYTES = 432
};

typedef struct bt_relay_name {
    char address[BT_RELAY_ADDRESS_BYTES]; /* "HOST:PORT", for the transport to resolve. */
    bool pinned;                          /* Only the holder of `key` may answer. */
    bt_key key;
} bt_relay_name;

typedef struct bt_invite {
    bt_relay_name relay;
    bt_code code;
    bool pinned; /* The session must descend from `session_key`. */
    bt_key session_key;
} bt_invite;

/* Whether `text` is meant as an invite and not as a machine's address: it starts with relay://, or
 * has the form of a code. */
bool bt_is_invite(const char *text);

/* Finds the relay of a region in a list, or else the entry with no letter. A `region` of 0 asks
 * for that entry, or else the first. Errors: ARGUMENT, NOT_FOUND. */
baton_result bt_choose_relay(const char *list, char region, bt_relay_name *relay);
/* `list` is used for a bare code, and may be NULL. Errors: ARGUMENT, NOT_FOUND. */
baton_result bt_parse_invite(const char *text, const char *list, bt_invite *invite);
const char *bt_format_invite(const bt_invite *invite, char text[BT_INVITE_TEXT_BYTES]);

#endif
