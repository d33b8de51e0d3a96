/* ChaCha20-Poly1305 with a counter for its nonce, as Noise lays it out. */
#ifndef BT_LINK_CIPHER_H
#define BT_LINK_CIPHER_H

#include "base/reader.h"

enum {
    BT_CIPHER_KEY_BYTES = 32,
    BT_TAG_BYTES = 16
};

typedef struct bt_cipher {
    uint8_t key[BT_CIPHER_KEY_BYTES];
} bt_cipher;

/* Writes `plain.length` + BT_TAG_BYTES bytes. The tag covers `associated` too. */
void bt_encrypt(const bt_cipher *cipher, uint64_t counter, bt_span associated, bt_span plain,
                uint8_t *sealed);
/* Writes `sealed.length` - BT_TAG_BYTES bytes, or is false. */
bool bt_decrypt(const bt_cipher *cipher, uint64_t counter, bt_span associated, bt_span sealed,
                uint8_t *plain);

#endif
