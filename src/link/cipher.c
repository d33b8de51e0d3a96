/* The nonce is four zero bytes, then the counter in little-endian order. */
#include "link/cipher.h"

#include <sodium.h>

typedef struct nonce {
    uint8_t bytes[crypto_aead_chacha20poly1305_ietf_NPUBBYTES];
} nonce;

static nonce nonce_of(uint64_t counter) {
    nonce made = {{0}};
    for (size_t i = 0; i < sizeof counter; i++) made.bytes[4 + i] = (uint8_t)(counter >> (8 * i));
    return made;
}

void bt_encrypt(const bt_cipher *cipher, uint64_t counter, bt_span associated, bt_span plain,
                uint8_t *sealed) {
    nonce once = nonce_of(counter);
    crypto_aead_chacha20poly1305_ietf_encrypt(sealed, NULL, plain.data, plain.length,
                                              associated.data, associated.length, NULL, once.bytes,
                                              cipher->key);
}

bool bt_decrypt(const bt_cipher *cipher, uint64_t counter, bt_span associated, bt_span sealed,
                uint8_t *plain) {
    nonce once = nonce_of(counter);
    return crypto_aead_chacha20poly1305_ietf_decrypt(plain, NULL, NULL, sealed.data, sealed.length,
                                                     associated.data, associated.length, once.bytes,
                                                     cipher->key) == 0;
}
