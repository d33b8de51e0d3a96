/* A signing key (Ed25519): who a machine is. It vouches for the link key in each handshake. */
#ifndef BT_LINK_IDENTITY_H
#define BT_LINK_IDENTITY_H

#include <baton/core.h>

enum {
    BT_KEY_BYTES = 32,
    BT_SIGNATURE_BYTES = 64
};

typedef struct bt_key {
    uint8_t bytes[BT_KEY_BYTES];
} bt_key;

typedef struct bt_signature {
    uint8_t bytes[BT_SIGNATURE_BYTES];
} bt_signature;

typedef struct bt_identity {
    bt_key key; /* Public. */
    uint8_t secret[64];
} bt_identity;

/* The same seed gives the same identity. Errors: SYSTEM, if libsodium cannot start. */
baton_result bt_identity_from_seed(bt_identity *identity, const uint8_t seed[BT_KEY_BYTES]);
void bt_identity_wipe(bt_identity *identity);

/* `purpose` is signed too, so that a signature made for one use is worthless for another. */
bt_signature bt_sign(const bt_identity *identity, const char *purpose, const void *data,
                     size_t length);
bool bt_verify(const bt_key *key, const bt_signature *signature, const char *purpose,
               const void *data, size_t length);

bool bt_key_equal(const bt_key *a, const bt_key *b);

#endif
