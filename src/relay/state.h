/* The parts of a relay. */
#ifndef BT_RELAY_STATE_H
#define BT_RELAY_STATE_H

#include "relay/games.h"
#include "relay/index.h"
#include "relay/proof.h"
#include "relay/rations.h"
#include "relay/reservations.h"
#include "relay/sieve.h"
#include "relay/tally.h"

struct baton_relay {
    baton_relay_config config; /* With its defaults filled in, and no secret or region. */
    char region;
    baton_allocator allocator;
    baton_logger logger;
    bt_identity identity;
    uint8_t hash_key[16]; /* For tables whose keys strangers choose. */

    bt_endpoint *endpoint;
    uint64_t now_us, started_us, upkeep_us;

    bt_index visitors; /* By link. It owns them. */
    bt_index passes;   /* Those who are in a lobby, by pass. */
    bt_index lobbies;  /* By the id of the code. It owns them. */
    bt_rations rations;
    bt_games games;
    bt_reservations reservations;

    uint64_t tallies[BT_TALLIES];
    bt_proof offered; /* Scratch. */
    bt_sieve sieve;
};

/* Never 0. */
uint64_t bt_relay_hash(const baton_relay *relay, const void *data, size_t length);

#endif
