/* The part of a driver that every transport on a real machine shares. */
#ifndef BT_DRIVER_CLOCK_H
#define BT_DRIVER_CLOCK_H

#include <baton/transport.h>

/* A driver with the system's `now_us`, `random` and `wait`, which use no context.
 * Errors: SYSTEM. */
baton_result bt_clock_driver(baton_driver *driver);

#endif
