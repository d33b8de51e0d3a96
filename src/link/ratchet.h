/* The keys of one direction of a link. Each seals one generation of packets, and the next is
 * derived from it one way, so a packet's number names its key and a wiped key is gone for good. */
#ifndef BT_LINK_RATCHET_H
#define BT_LINK_RATCHET_H

#include "link/cipher.h"

enum {
    BT_GENERATION_PACKETS = 65536,
    BT_MOST_GENERATIONS_AHEAD = 16 /* It bounds the keys that a forged number has us derive. */
};

typedef struct bt_ratchet {
    uint64_t generation; /* Of `current`. */
    bt_cipher current;
    /* A receiver's, while packets of the generation before can still be in the replay window. */
    bool has_previous;
    bt_cipher previous;
} bt_ratchet;

/* The caller then puts the handshake's key in `current`. */
void bt_ratchet_start(bt_ratchet *ratchet, uint64_t first_number);
/* As bt_encrypt. `number` only rises. */
void bt_ratchet_seal(bt_ratchet *ratchet, uint64_t number, bt_span header, bt_span plain,
                     uint8_t *sealed);
/* As bt_decrypt. Only an authentic packet changes the ratchet. */
bool bt_ratchet_open(bt_ratchet *ratchet, uint64_t number, bt_span header, bt_span sealed,
                     uint8_t *plain);

#endif
