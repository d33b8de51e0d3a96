/* Diffie-Hellman over ristretto255, on a base point that is hashed from the password and both keys,
 * as in SPEKE and CPace. The link has proved those keys, so an answer is worthless to anyone else,
 * and at any other host. docs/protocol/session.md has the formulae. */
#include "session/password.h"

#include "base/error.h"

#include <baton/door.h>

#include <sodium.h>
#include <string.h>

enum {
    POINT_BYTES = crypto_core_ristretto255_BYTES,
    WIDE_BYTES = crypto_core_ristretto255_HASHBYTES
};

/* BLAKE2b of the purpose, a zero, and three parts of 32 bytes. */
static void digest_of(uint8_t *digest, size_t length, const char *purpose, const uint8_t *first,
                      const uint8_t *second, const uint8_t *third) {
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, length);
    crypto_generichash_update(&state, (const uint8_t *)purpose, strlen(purpose) + 1);
    crypto_generichash_update(&state, first, POINT_BYTES);
    crypto_generichash_update(&state, second, POINT_BYTES);
    crypto_generichash_update(&state, third, POINT_BYTES);
    crypto_generichash_final(&state, digest, length);
}

/* One end of an exchange. */
typedef struct half {
    uint8_t base[POINT_BYTES], scalar[crypto_core_ristretto255_SCALARBYTES], share[POINT_BYTES];
} half;

/* `context` makes the scalar differ for each exchange that `self` takes part in. */
static bool make_half(half *made, const bt_password *password, const bt_key *host,
                      const bt_key *joiner, const bt_identity *self, const uint8_t *context) {
    uint8_t wide[WIDE_BYTES];
    digest_of(wide, sizeof wide, "baton password base", password->bytes, host->bytes,
              joiner->bytes);
    crypto_core_ristretto255_from_hash(made->base, wide);
    digest_of(wide, sizeof wide, "baton password scalar", self->secret, made->base, context);
    crypto_core_ristretto255_scalar_reduce(made->scalar, wide);
    sodium_memzero(wide, sizeof wide);
    return crypto_scalarmult_ristretto255(made->share, made->scalar, made->base) == 0;
}

/* False if their share is no point, or is the identity. */
static bool make_tag(uint8_t *tag, const half *ours, const uint8_t *theirs, bool hosting) {
    uint8_t agreed[POINT_BYTES];
    if (crypto_scalarmult_ristretto255(agreed, ours->scalar, theirs) != 0) return false;
    digest_of(tag, POINT_BYTES, "baton password tag", agreed, hosting ? ours->share : theirs,
              hosting ? theirs : ours->share);
    return true;
}

baton_result bt_password_from_text(bt_password *password, const char *text) {
    size_t length = strlen(text);
    if (length > BATON_MAX_PASSWORD_BYTES) {
        return BT_FAIL(BATON_ERROR_LIMIT, "the password is %zu bytes long; its limit is %d.",
                       length, BATON_MAX_PASSWORD_BYTES);
    }
    crypto_generichash(password->bytes, sizeof password->bytes, (const uint8_t *)text, length, NULL,
                       0);
    return BATON_OK;
}

bt_challenge bt_password_challenge(const bt_password *password, const bt_identity *host,
                                   const bt_key *joiner) {
    half ours;
    bt_challenge challenge = {0};
    if (make_half(&ours, password, &host->key, joiner, host, joiner->bytes)) {
        memcpy(challenge.share, ours.share, sizeof challenge.share);
    }
    sodium_memzero(&ours, sizeof ours);
    return challenge;
}

bool bt_password_answer(const bt_password *password, const bt_identity *joiner, const bt_key *host,
                        const bt_challenge *challenge, bt_answer *answer) {
    half ours;
    bool made = make_half(&ours, password, host, &joiner->key, joiner, challenge->share) &&
                make_tag(answer->tag, &ours, challenge->share, false);
    if (made) memcpy(answer->share, ours.share, sizeof answer->share);
    sodium_memzero(&ours, sizeof ours);
    return made;
}

bool bt_password_check(const bt_password *password, const bt_identity *host, const bt_key *joiner,
                       const bt_answer *answer) {
    half ours;
    uint8_t tag[sizeof answer->tag];
    bool made = make_half(&ours, password, &host->key, joiner, host, joiner->bytes) &&
                make_tag(tag, &ours, answer->share, true);
    sodium_memzero(&ours, sizeof ours);
    return made && crypto_verify_32(tag, answer->tag) == 0;
}
