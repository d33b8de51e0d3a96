/* Cryptography is most of a seed's cost, and no fault of the swarm's is an attack on it. So the
 * linker sends a soak's calls here. These hide nothing, but keep every length, and still fail for
 * the wrong key or a changed byte, so a seed takes the course that it takes with libsodium. */
#include "link/stamp.h"

#include <sodium.h>
#include <string.h>
#include <xxhash.h>

typedef unsigned char byte;
typedef unsigned long long size;

enum {
    KEY_BYTES = 32,
    TAG_BYTES = crypto_aead_chacha20poly1305_ietf_ABYTES,
    NONCE_BYTES = crypto_aead_chacha20poly1305_ietf_NPUBBYTES
};

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-function-size) */
int __wrap_crypto_scalarmult_base(byte *point, const byte *secret);
int __wrap_crypto_scalarmult(byte *shared, const byte *secret, const byte *point);
int __wrap_crypto_sign_detached(byte *signature, size *length, const byte *text, size text_length,
                                const byte *secret);
int __wrap_crypto_sign_verify_detached(const byte *signature, const byte *text, size text_length,
                                       const byte *key);
int __wrap_crypto_aead_chacha20poly1305_ietf_encrypt(byte *sealed, size *length, const byte *text,
                                                     size text_length, const byte *header,
                                                     size header_length, const byte *unused,
                                                     const byte *nonce, const byte *key);
int __wrap_crypto_aead_chacha20poly1305_ietf_decrypt(byte *text, size *length, const byte *unused,
                                                     const byte *sealed, size sealed_length,
                                                     const byte *header, size header_length,
                                                     const byte *nonce, const byte *key);
void __wrap_bt_stamp_search_on(bt_stamp_search *search, const byte *cookie, unsigned count);

static void make_tag(byte *tag, size_t tag_length, const byte *key, XXH64_hash_t context,
                     const byte *text, size text_length) {
    XXH64_hash_t hash =
        XXH3_64bits_withSeed(text, text_length, XXH3_64bits_withSeed(key, KEY_BYTES, context));
    for (size_t at = 0; at < tag_length; at += sizeof hash) memcpy(tag + at, &hash, sizeof hash);
}

static XXH64_hash_t context_of(const byte *header, size header_length, const byte *nonce) {
    return XXH3_64bits_withSeed(header, header_length, XXH3_64bits(nonce, NONCE_BYTES));
}

int __wrap_crypto_scalarmult_base(byte *point, const byte *secret) {
    memcpy(point, secret, KEY_BYTES);
    return 0;
}

int __wrap_crypto_scalarmult(byte *shared, const byte *secret, const byte *point) {
    for (size_t i = 0; i < KEY_BYTES; i++) shared[i] = (byte)(secret[i] + point[i]);
    return 0;
}

/* The second half of an Ed25519 secret is its public key. */
int __wrap_crypto_sign_detached(byte *signature, size *length, const byte *text, size text_length,
                                const byte *secret) {
    make_tag(signature, crypto_sign_BYTES, secret + KEY_BYTES, 0, text, text_length);
    if (length) *length = crypto_sign_BYTES;
    return 0;
}

int __wrap_crypto_sign_verify_detached(const byte *signature, const byte *text, size text_length,
                                       const byte *key) {
    byte expected[crypto_sign_BYTES];
    make_tag(expected, sizeof expected, key, 0, text, text_length);
    return memcmp(expected, signature, sizeof expected) == 0 ? 0 : -1;
}

int __wrap_crypto_aead_chacha20poly1305_ietf_encrypt(byte *sealed, size *length, const byte *text,
                                                     size text_length, const byte *header,
                                                     size header_length, const byte *unused,
                                                     const byte *nonce, const byte *key) {
    (void)unused;
    if (text_length) memmove(sealed, text, text_length);
    make_tag(sealed + text_length, TAG_BYTES, key, context_of(header, header_length, nonce), sealed,
             text_length);
    if (length) *length = text_length + TAG_BYTES;
    return 0;
}

int __wrap_crypto_aead_chacha20poly1305_ietf_decrypt(byte *text, size *length, const byte *unused,
                                                     const byte *sealed, size sealed_length,
                                                     const byte *header, size header_length,
                                                     const byte *nonce, const byte *key) {
    (void)unused;
    if (sealed_length < TAG_BYTES) return -1;
    size text_length = sealed_length - TAG_BYTES;
    byte expected[TAG_BYTES];
    make_tag(expected, TAG_BYTES, key, context_of(header, header_length, nonce), sealed,
             text_length);
    if (memcmp(expected, sealed + text_length, TAG_BYTES) != 0) return -1;
    if (text && text_length) memmove(text, sealed, text_length);
    if (length) *length = text_length;
    return 0;
}

/* A stamp counts only in a flood, and a swarm has none. */
void __wrap_bt_stamp_search_on(bt_stamp_search *search, const byte *cookie, unsigned count) {
    (void)cookie;
    search->tried += count;
}
/* NOLINTEND(bugprone-reserved-identifier,readability-function-size) */
