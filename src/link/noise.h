/* Noise_XX_25519_ChaChaPoly_SHA256, and nothing of Baton's:
 *
 *     -> e
 *     <- e, ee, s, es
 *     -> s, se
 */
#ifndef BT_LINK_NOISE_H
#define BT_LINK_NOISE_H

#include "base/writer.h"
#include "link/cipher.h"

enum {
    BT_NOISE_KEY_BYTES = 32,
    BT_NOISE_HASH_BYTES = 32
};

typedef struct bt_key_pair {
    uint8_t secret[BT_NOISE_KEY_BYTES], public_key[BT_NOISE_KEY_BYTES];
} bt_key_pair;

/* A plain value. A step that fails spoils it, so try a doubtful message on a copy. */
typedef struct bt_noise {
    bool initiator, keyed;
    unsigned messages; /* Written or read so far. */
    uint8_t hash[BT_NOISE_HASH_BYTES], chaining_key[BT_NOISE_HASH_BYTES];
    bt_cipher cipher;
    uint64_t counter;
    bt_key_pair own_static, own_ephemeral;
    uint8_t peer_static[BT_NOISE_KEY_BYTES], peer_ephemeral[BT_NOISE_KEY_BYTES];
} bt_noise;

/* Fills in the public key for the pair's secret. */
void bt_key_pair_derive(bt_key_pair *pair);

void bt_noise_start(bt_noise *noise, bool initiator, bt_span prologue,
                    const bt_key_pair *own_static, const bt_key_pair *own_ephemeral);
/* Appends the next message. False if there is no room, or a key of the peer's is degenerate. */
bool bt_noise_write(bt_noise *noise, bt_span payload, bt_writer *message);
/* Takes the next message, whose payload must be exactly `payload_bytes` long. */
bool bt_noise_read(bt_noise *noise, bt_span message, uint8_t *payload, size_t payload_bytes);
/* After the third message: the keys for each direction. */
void bt_noise_split(const bt_noise *noise, bt_cipher *sending, bt_cipher *receiving);
/* Another pair, for a purpose of its own. With an empty `label` it is the pair above. */
void bt_noise_split_for(const bt_noise *noise, bt_span label, bt_cipher *sending,
                        bt_cipher *receiving);

#endif
