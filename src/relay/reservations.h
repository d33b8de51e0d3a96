/* Codes that are kept for dedicated servers, which may be asleep until someone asks for them. */
#ifndef BT_RELAY_RESERVATIONS_H
#define BT_RELAY_RESERVATIONS_H

#include "base/memory.h"
#include "relay/visitor.h"

typedef struct bt_reservation {
    bt_code code;
    uint64_t id; /* The code's. */
    bt_key server;
    uint64_t waking_until_us; /* 0 unless its server is being woken. */
    bool owes_wake;           /* The relay's owner has yet to hear of that. */
} bt_reservation;

typedef BT_ARRAY(bt_reservation) bt_reservations;

bt_reservation *bt_reservation_of_code(const baton_relay *relay, const bt_code *code);
bt_reservation *bt_reservation_of_server(const baton_relay *relay, const bt_key *server);

/* Has the visitor wait for the lobby that it asked for, and the server woken. */
void bt_reservation_await(baton_relay *relay, bt_reservation *reservation, bt_visitor *visitor,
                          const bt_title *asked);
/* Refuses those who have waited as long as a server may take. */
void bt_reservations_upkeep(baton_relay *relay);

#endif
