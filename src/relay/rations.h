/* How often one source may do each thing in a minute, counted from the first that it did. A source
 * is an IPv4 address or an IPv6 /64. */
#ifndef BT_RELAY_RATIONS_H
#define BT_RELAY_RATIONS_H

#include "base/id_map.h"
#include "base/queue.h"
#include "relay/visitor.h"

typedef enum bt_ration {
    BT_RATION_LOBBIES,
    BT_RATION_JOINS,
    BT_RATION_PAGES
} bt_ration;

typedef struct bt_rations {
    bt_id_map used;   /* By a hash of the source and the ration. */
    bt_queue minutes; /* When each of those ends, oldest first. */
} bt_rations;

void bt_rations_free(const baton_allocator *allocator, bt_rations *rations);
/* If it is false, the visitor has been refused. */
bool bt_rations_spend(baton_relay *relay, const bt_visitor *visitor, bt_ration ration);

bool bt_is_same_source(const baton_address *a, const baton_address *b);

#endif
