/* The way back from a transport to its driver, for calls that only one kind of transport has. */
#ifndef BT_BASE_TRANSPORT_H
#define BT_BASE_TRANSPORT_H

#include <baton/transport.h>

typedef void bt_driver_close(void *context);

/* The driver's context if its `close` is this one, which tells its kind; or NULL. */
void *bt_transport_context(const baton_transport *transport, bt_driver_close close);

#endif
