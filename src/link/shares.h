/* How many links each source holds that the room above has not vouched for. A source is an IPv4
 * address or an IPv6 /64. */
#ifndef BT_LINK_SHARES_H
#define BT_LINK_SHARES_H

#include "base/id_map.h"

#include <baton/transport.h>

/* A keyed hash of a source, so that no one can choose sources that collide. 0 is loopback, which
 * has no share to use up. */
typedef uint64_t bt_source;

typedef struct bt_shares {
    uint8_t key[16]; /* Random. */
    bt_id_map held;
} bt_shares;

bt_source bt_source_of(const bt_shares *shares, const baton_address *address);
size_t bt_shares_held(const bt_shares *shares, bt_source source);
/* False if memory ran out. */
bool bt_shares_take(const baton_allocator *allocator, bt_shares *shares, bt_source source);
void bt_shares_give_back(bt_shares *shares, bt_source source);

#endif
