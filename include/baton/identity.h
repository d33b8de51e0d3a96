/* Who a player is. Anonymous play is normal, and then the key is the player. A game's backend may
 * also sign a claim, which gives that key an account's id, name and tier for a short while. Over
 * Steam (steam.h), a player without a claim has the account "steam:ID". */
#ifndef BATON_IDENTITY_H
#define BATON_IDENTITY_H

#include <baton/session.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /* An id is an account's, or a public key in hexadecimal. It and an audience are printable ASCII
     * with no spaces, and do not start with #. */
    BATON_MAX_ID_BYTES = 64,
    BATON_MAX_TIER_BYTES = 31,
    BATON_MAX_CLAIM_BYTES = 2047
};

/* Writes the public key of a player's or an issuer's secret, which is BATON_KEY_BYTES long, to
 * `text`, which holds BATON_KEY_TEXT_BYTES. Errors: ARGUMENT. */
BATON_API baton_result baton_public_key(const uint8_t *secret, char *text);

/* Each says what is wrong with text that a person gave as a public key, or as an id or an audience.
 * Errors: ARGUMENT. */
BATON_API baton_result baton_check_key(const char *text);
BATON_API baton_result baton_check_id(const char *text);

typedef struct baton_claim {
    size_t size;
    const char *key;      /* The player's public key. No one else can use the claim. */
    const char *audience; /* The game or server that it is for. */
    const char *id;       /* The account's, which may not look like a key. */
    const char *name;     /* The account's; may be NULL. */
    const char *tier;     /* Any word of the game's; may be NULL. */
    uint64_t expires_unix_s;
} baton_claim;

/* For a backend: signs a claim with the issuer's secret. `text` holds BATON_MAX_CLAIM_BYTES and a
 * terminator. docs/identity.md has the format, for other languages. Errors: ARGUMENT, LIMIT. */
BATON_API baton_result baton_sign_claim(const baton_claim *claim, const uint8_t *issuer_secret,
                                        char *text);

/* Replaces the config's claim with a fresh one, or none for NULL. It is used if this machine has to
 * join anew, and changes nothing for a player who is in. Errors: ARGUMENT, LIMIT. */
BATON_API baton_result baton_present_claim(baton_session *session, const char *claim);

/* Host only. Corrects the date that claims expire by, which the session otherwise counts on from
 * the door's config. A server that runs for weeks calls this now and then.
 * Errors: ARGUMENT, DENIED. */
BATON_API baton_result baton_set_unix_time(baton_session *session, uint64_t unix_time_s);

#ifdef __cplusplus
}
#endif
#endif
