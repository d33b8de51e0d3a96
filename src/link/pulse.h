/* The pulse, by which a link's peer knows that this machine lives though its game is away:
 *
 *     kind 1, connection id 4, beat 8, tag 16
 *
 * The transport sends it, from a copy of the link's route and of a key that has no other use. A
 * link that began through a relay pulses through it, and by its direct route too if it has one. */
#ifndef BT_LINK_PULSE_H
#define BT_LINK_PULSE_H

#include "link/link.h"

enum {
    BT_PULSE = 6,
    BT_PULSE_BYTES = 29
};

/* Takes a place in the transport's table, so that nothing later can fail. False without memory. */
bool bt_pulse_reserve(const bt_port *port, bt_link_id link);
bool bt_pulse_reserve_relayed(const bt_port *port, const bt_link *link);
/* Call it when the link opens, and whenever its route or the relay's pass changes. */
void bt_pulse_update(const bt_port *port, const bt_link *link);
void bt_pulse_remove(const bt_port *port, const bt_link *link);

/* Takes a datagram of BT_PULSE_BYTES that names this link. */
bt_verdict bt_pulse_take(const bt_port *port, bt_link *link, const baton_datagram *datagram);

#endif
