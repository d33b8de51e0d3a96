/* Proving a password without showing it. An exchange lets either end test one guess, and gives it
 * nothing to test others against. */
#ifndef BT_SESSION_PASSWORD_H
#define BT_SESSION_PASSWORD_H

#include "link/identity.h"

/* A digest of the text. */
typedef struct bt_password {
    uint8_t bytes[32];
} bt_password;

typedef struct bt_challenge {
    uint8_t share[32];
} bt_challenge;

typedef struct bt_answer {
    uint8_t share[32], tag[32];
} bt_answer;

/* Errors: LIMIT. */
baton_result bt_password_from_text(bt_password *password, const char *text);

/* The same host, joiner and password always give the same challenge, so the host keeps nothing. */
bt_challenge bt_password_challenge(const bt_password *password, const bt_identity *host,
                                   const bt_key *joiner);
/* False for a challenge that no honest host makes. */
bool bt_password_answer(const bt_password *password, const bt_identity *joiner, const bt_key *host,
                        const bt_challenge *challenge, bt_answer *answer);
bool bt_password_check(const bt_password *password, const bt_identity *host, const bt_key *joiner,
                       const bt_answer *answer);

#endif
