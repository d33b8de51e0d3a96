/* The parts of a load. Members of different lobbies may share a key, so the members at one place in
 * every lobby are one station: a socket, a key and an endpoint, with a tether for each lobby. */
#ifndef BT_RELAY_LOAD_H
#define BT_RELAY_LOAD_H

#include "relay/index.h"
#include "relay/sieve.h"
#include "relay/tether.h"

#include <baton/relay_load.h>

typedef struct bt_station {
    baton_relay_load *load;
    bt_identity identity;
    bt_endpoint *endpoint;
    bt_tether **tethers; /* By lobby; NULL until it is that lobby's turn. */
    bt_index open;       /* The same, by link. */
    bt_sieve sieve;
} bt_station;

struct baton_relay_load {
    baton_allocator allocator;
    bt_tether_config tether;
    char game_key[BATON_MAX_GAME_KEY_BYTES + 1];
    size_t members, lobbies;
    bt_station *stations; /* The first hosts. */
    size_t filled;        /* Lobbies, from the first, that have had all their members. */
    uint64_t round_due_us;
    size_t turn; /* Of the member that sends next. */
    baton_relay_load_report report;
};

/* For a sieve, whose context is a station. */
bool bt_station_take(void *context, baton_datagram *datagram);

#endif
