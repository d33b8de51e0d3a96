/* Signatures are Ed25519 over a BLAKE2b-512 digest of the purpose, a zero byte and the data. */
#include "link/identity.h"

#include "base/error.h"

#include <sodium.h>
#include <string.h>

enum {
    DIGEST_BYTES = 64
};

static void digest_of(uint8_t digest[DIGEST_BYTES], const char *purpose, const void *data,
                      size_t length) {
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, DIGEST_BYTES);
    crypto_generichash_update(&state, (const uint8_t *)purpose, strlen(purpose) + 1);
    if (length) crypto_generichash_update(&state, data, length);
    crypto_generichash_final(&state, digest, DIGEST_BYTES);
}

baton_result bt_identity_from_seed(bt_identity *identity, const uint8_t seed[BT_KEY_BYTES]) {
    if (sodium_init() < 0) return BT_FAIL(BATON_ERROR_SYSTEM, "libsodium could not start.");
    crypto_sign_seed_keypair(identity->key.bytes, identity->secret, seed);
    return BATON_OK;
}

void bt_identity_wipe(bt_identity *identity) {
    sodium_memzero(identity, sizeof *identity);
}

bt_signature bt_sign(const bt_identity *identity, const char *purpose, const void *data,
                     size_t length) {
    uint8_t digest[DIGEST_BYTES];
    digest_of(digest, purpose, data, length);
    bt_signature signature;
    crypto_sign_detached(signature.bytes, NULL, digest, sizeof digest, identity->secret);
    return signature;
}

bool bt_verify(const bt_key *key, const bt_signature *signature, const char *purpose,
               const void *data, size_t length) {
    uint8_t digest[DIGEST_BYTES];
    digest_of(digest, purpose, data, length);
    return crypto_sign_verify_detached(signature->bytes, digest, sizeof digest, key->bytes) == 0;
}

bool bt_key_equal(const bt_key *a, const bt_key *b) {
    return memcmp(a->bytes, b->bytes, BT_KEY_BYTES) == 0;
}
