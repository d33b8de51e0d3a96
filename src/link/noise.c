/* The steps are named as in the Noise Protocol Framework, revision 34. */
#include "link/noise.h"

#include "base/error.h"

#include <sodium.h>
#include <string.h>

enum {
    MESSAGES = 3,
    MOST_TOKENS = 4
};

typedef enum token {
    END,
    E,
    S,
    EE,
    ES,
    SE
} token;

static const token pattern[MESSAGES][MOST_TOKENS + 1] = {{E}, {E, EE, S, ES}, {S, SE}};

static void hmac(const uint8_t *key, bt_span data, uint8_t *out) {
    crypto_auth_hmacsha256(out, data.data, data.length, key);
}

/* HKDF with two outputs. `first` may be the chaining key itself. */
static void derive_two(const uint8_t *chaining_key, bt_span input, uint8_t *first,
                       uint8_t *second) {
    uint8_t key[BT_NOISE_HASH_BYTES];
    uint8_t block[BT_NOISE_HASH_BYTES + 1] = {1};
    hmac(chaining_key, input, key);
    hmac(key, (bt_span){block, 1}, first);
    memcpy(block, first, BT_NOISE_HASH_BYTES);
    block[BT_NOISE_HASH_BYTES] = 2;
    hmac(key, (bt_span){block, sizeof block}, second);
    sodium_memzero(key, sizeof key);
    sodium_memzero(block, sizeof block);
}

static void mix_hash(bt_noise *noise, bt_span data) {
    crypto_hash_sha256_state state;
    crypto_hash_sha256_init(&state);
    crypto_hash_sha256_update(&state, noise->hash, sizeof noise->hash);
    crypto_hash_sha256_update(&state, data.data, data.length);
    crypto_hash_sha256_final(&state, noise->hash);
}

/* A token's first letter is the initiator's key, and its second the responder's. */
static bool mix_agreement(bt_noise *noise, token which) {
    bool own_is_static = which == (noise->initiator ? SE : ES);
    bool peer_is_static = which == (noise->initiator ? ES : SE);
    const bt_key_pair *own = own_is_static ? &noise->own_static : &noise->own_ephemeral;
    const uint8_t *peer = peer_is_static ? noise->peer_static : noise->peer_ephemeral;

    uint8_t shared[BT_NOISE_KEY_BYTES];
    if (crypto_scalarmult(shared, own->secret, peer) != 0) return false;
    derive_two(noise->chaining_key, (bt_span){shared, sizeof shared}, noise->chaining_key,
               noise->cipher.key);
    sodium_memzero(shared, sizeof shared);
    noise->keyed = true;
    noise->counter = 0;
    return true;
}

static bool write_clear(bt_noise *noise, bt_span plain, bt_writer *message) {
    bt_write_bytes(message, plain.data, plain.length);
    mix_hash(noise, plain);
    return !message->failed;
}

static bool encrypt_and_hash(bt_noise *noise, bt_span plain, bt_writer *message) {
    if (!noise->keyed) return write_clear(noise, plain, message);
    uint8_t *sealed = bt_write_space(message, plain.length + BT_TAG_BYTES);
    if (!sealed) return false;
    bt_span hash = {noise->hash, sizeof noise->hash};
    bt_encrypt(&noise->cipher, noise->counter++, hash, plain, sealed);
    mix_hash(noise, (bt_span){sealed, plain.length + BT_TAG_BYTES});
    return true;
}

static bool read_clear(bt_noise *noise, bt_reader *message, uint8_t *plain, size_t length) {
    bt_read_bytes(message, plain, length);
    mix_hash(noise, (bt_span){plain, length});
    return !message->failed;
}

static bool decrypt_and_hash(bt_noise *noise, bt_reader *message, uint8_t *plain, size_t length) {
    if (!noise->keyed) return read_clear(noise, message, plain, length);
    bt_span sealed = bt_read_span(message, length + BT_TAG_BYTES);
    bt_span hash = {noise->hash, sizeof noise->hash};
    if (message->failed || !bt_decrypt(&noise->cipher, noise->counter++, hash, sealed, plain)) {
        return false;
    }
    mix_hash(noise, sealed);
    return true;
}

static bt_span public_key_of(const bt_key_pair *pair) {
    return (bt_span){pair->public_key, sizeof pair->public_key};
}

static bool write_token(bt_noise *noise, token which, bt_writer *message) {
    if (which == E) return write_clear(noise, public_key_of(&noise->own_ephemeral), message);
    if (which == S) return encrypt_and_hash(noise, public_key_of(&noise->own_static), message);
    return mix_agreement(noise, which);
}

static bool read_token(bt_noise *noise, token which, bt_reader *message) {
    if (which == E) return read_clear(noise, message, noise->peer_ephemeral, BT_NOISE_KEY_BYTES);
    if (which == S) return decrypt_and_hash(noise, message, noise->peer_static, BT_NOISE_KEY_BYTES);
    return mix_agreement(noise, which);
}

void bt_key_pair_derive(bt_key_pair *pair) {
    crypto_scalarmult_base(pair->public_key, pair->secret);
}

void bt_noise_start(bt_noise *noise, bool initiator, bt_span prologue,
                    const bt_key_pair *own_static, const bt_key_pair *own_ephemeral) {
    /* A name as long as a hash stands for itself. */
    static const char name[BT_NOISE_HASH_BYTES + 1] = "Noise_XX_25519_ChaChaPoly_SHA256";
    *noise = (bt_noise){
        .initiator = initiator, .own_static = *own_static, .own_ephemeral = *own_ephemeral};
    memcpy(noise->hash, name, sizeof noise->hash);
    memcpy(noise->chaining_key, name, sizeof noise->chaining_key);
    mix_hash(noise, prologue);
}

bool bt_noise_write(bt_noise *noise, bt_span payload, bt_writer *message) {
    BT_ASSERT(noise->messages < MESSAGES);
    for (const token *next = pattern[noise->messages++]; *next != END; next++) {
        if (!write_token(noise, *next, message)) return false;
    }
    return encrypt_and_hash(noise, payload, message);
}

bool bt_noise_read(bt_noise *noise, bt_span message, uint8_t *payload, size_t payload_bytes) {
    BT_ASSERT(noise->messages < MESSAGES);
    bt_reader reader = bt_reader_over(message.data, message.length);
    for (const token *next = pattern[noise->messages++]; *next != END; next++) {
        if (!read_token(noise, *next, &reader)) return false;
    }
    return decrypt_and_hash(noise, &reader, payload, payload_bytes) && bt_reader_done(&reader);
}

void bt_noise_split(const bt_noise *noise, bt_cipher *sending, bt_cipher *receiving) {
    bt_noise_split_for(noise, (bt_span){noise->hash, 0}, sending, receiving);
}

void bt_noise_split_for(const bt_noise *noise, bt_span label, bt_cipher *sending,
                        bt_cipher *receiving) {
    BT_ASSERT(noise->messages == MESSAGES);
    bt_cipher *first = noise->initiator ? sending : receiving;
    bt_cipher *second = noise->initiator ? receiving : sending;
    derive_two(noise->chaining_key, label, first->key, second->key);
}
