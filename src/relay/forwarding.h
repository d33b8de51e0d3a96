/* The relay's main work. It is done beneath the endpoint, which never sees a forwarded datagram. */
#ifndef BT_RELAY_FORWARDING_H
#define BT_RELAY_FORWARDING_H

#include <baton/transport.h>

/* For a sieve, whose context is the relay. */
bool bt_forward(void *context, baton_datagram *datagram);

#endif
