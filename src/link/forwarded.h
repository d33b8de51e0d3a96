/* Datagrams that pass through a relay, outside any control link:
 *
 *     kind 1, pass 8, alias 8, a link's packet
 *
 * The pass is a secret between the relay and the member at this end of the hop. The alias names
 * the member at the far end: on the way in, whom it is for, and on the way out, who sent it. */
#ifndef BT_LINK_FORWARDED_H
#define BT_LINK_FORWARDED_H

#include "link/identity.h"

#include <baton/transport.h>

enum {
    BT_FORWARDED_HEADER_BYTES = 17
};

/* First bytes, which no link packet has. The last two are a bare header, by which the relay says
 * why it dropped a datagram. */
typedef enum bt_forwarded_kind {
    BT_FORWARDED = 0x40,
    BT_FORWARDED_MOVED = 0x41,  /* It did not come from where the control link is. */
    BT_FORWARDED_UNKNOWN = 0x42 /* No one has that pass: perhaps the relay has restarted. */
} bt_forwarded_kind;

/* A member's name at a relay: the first eight bytes of its key, little-endian. */
typedef uint64_t bt_alias;

typedef struct bt_forwarded {
    bt_forwarded_kind kind;
    uint64_t pass;
    bt_alias alias;
} bt_forwarded;

bt_alias bt_alias_of(const bt_key *key);

static inline bool bt_is_forwarded(const baton_datagram *datagram) {
    return datagram->length >= BT_FORWARDED_HEADER_BYTES && datagram->data[0] >= BT_FORWARDED &&
           datagram->data[0] <= BT_FORWARDED_UNKNOWN;
}

/* For a datagram of which bt_is_forwarded is true. */
bt_forwarded bt_read_forwarded(const baton_datagram *datagram);
void bt_write_forwarded(uint8_t header[BT_FORWARDED_HEADER_BYTES], const bt_forwarded *forwarded);

#endif
