/* Entity ids: (serial << 24) | the lowest 24 bits of the minting host's term. The serial is one
 * counter for the whole world that never repeats, and so is the id's generation. The upper half of
 * the serials is never minted: an authored entity's id is a hash that falls there. */
#ifndef BT_WORLD_IDS_H
#define BT_WORLD_IDS_H

#include "base/reader.h"
#include "base/writer.h"

enum {
    BT_TERM_BITS = 24,
    BT_TERM_MASK = (1 << BT_TERM_BITS) - 1,
    BT_MAX_ID_BYTES = 10 /* On the wire. */
};

/* Serials are below this. Serial 0 belongs to the shared record. */
#define BT_SERIAL_LIMIT (UINT64_C(1) << 39)
#define BT_MINTED_SERIAL_LIMIT (UINT64_C(1) << 38)

static inline uint64_t bt_id_serial(uint64_t id) {
    return id >> BT_TERM_BITS;
}

static inline uint64_t bt_id_term(uint64_t id) {
    return id & BT_TERM_MASK;
}

static inline uint64_t bt_id_of(uint64_t serial, uint64_t term) {
    return serial << BT_TERM_BITS | (term & BT_TERM_MASK);
}

/* For qsort. */
static inline int bt_by_id(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static inline bool bt_id_is_authored(uint64_t id) {
    return bt_id_serial(id) >= BT_MINTED_SERIAL_LIMIT;
}

/* Whether a host could have minted it, or a level have it; so not 0, and not BATON_SHARED. */
static inline bool bt_id_is_minted(uint64_t id) {
    return bt_id_serial(id) > 0 && bt_id_serial(id) < BT_SERIAL_LIMIT;
}

/* Any id below 2^63, and 0 in one byte. */
void bt_write_id(bt_writer *writer, uint64_t id);
uint64_t bt_read_id(bt_reader *reader);

#endif
