/* The step from one key to the next is Noise's REKEY. */
#include "link/ratchet.h"

#include "link/arrivals.h"

#include <sodium.h>
#include <string.h>

_Static_assert((int)BT_REPLAY_WINDOW < (int)BT_GENERATION_PACKETS, "two keys cover the window");

static void step(bt_ratchet *ratchet) {
    static const uint8_t zeros[BT_CIPHER_KEY_BYTES] = {0};
    uint8_t sealed[sizeof zeros + BT_TAG_BYTES];
    bt_encrypt(&ratchet->current, UINT64_MAX, (bt_span){zeros, 0}, (bt_span){zeros, sizeof zeros},
               sealed);
    memcpy(ratchet->current.key, sealed, sizeof ratchet->current.key);
    sodium_memzero(sealed, sizeof sealed);
    ratchet->generation++;
}

void bt_ratchet_start(bt_ratchet *ratchet, uint64_t first_number) {
    *ratchet = (bt_ratchet){.generation = first_number / BT_GENERATION_PACKETS};
}

void bt_ratchet_seal(bt_ratchet *ratchet, uint64_t number, bt_span header, bt_span plain,
                     uint8_t *sealed) {
    while (ratchet->generation < number / BT_GENERATION_PACKETS) step(ratchet);
    bt_encrypt(&ratchet->current, number, header, plain, sealed);
}

static bool open_ahead(bt_ratchet *ratchet, uint64_t number, bt_span header, bt_span sealed,
                       uint8_t *plain) {
    uint64_t generation = number / BT_GENERATION_PACKETS;
    if (generation - ratchet->generation > BT_MOST_GENERATIONS_AHEAD) return false;
    bt_ratchet trial = *ratchet;
    trial.has_previous = true;
    while (trial.generation < generation) {
        trial.previous = trial.current;
        step(&trial);
    }
    bool authentic = bt_decrypt(&trial.current, number, header, sealed, plain);
    if (authentic) *ratchet = trial;
    sodium_memzero(&trial, sizeof trial);
    return authentic;
}

bool bt_ratchet_open(bt_ratchet *ratchet, uint64_t number, bt_span header, bt_span sealed,
                     uint8_t *plain) {
    uint64_t generation = number / BT_GENERATION_PACKETS;
    if (generation < ratchet->generation) {
        return ratchet->has_previous && generation + 1 == ratchet->generation &&
               bt_decrypt(&ratchet->previous, number, header, sealed, plain);
    }
    bool authentic = generation == ratchet->generation
                         ? bt_decrypt(&ratchet->current, number, header, sealed, plain)
                         : open_ahead(ratchet, number, header, sealed, plain);
    if (authentic && ratchet->has_previous &&
        number % BT_GENERATION_PACKETS >= BT_REPLAY_WINDOW - 1) {
        sodium_memzero(&ratchet->previous, sizeof ratchet->previous);
        ratchet->has_previous = false;
    }
    return authentic;
}
