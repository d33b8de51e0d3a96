/* The operating system's clock and sleep. Each platform has one file that supplies them. */
#ifndef BT_DRIVER_SYSTEM_TIME_H
#define BT_DRIVER_SYSTEM_TIME_H

#include <baton/udp.h>

/* Monotonic, and counting through suspend where the system can. */
uint64_t bt_system_now_us(void);

/* Returns when one of the sockets can be read, on a signal, at `until_us`, or sooner. `count` is
 * from 0 to BATON_UDP_MAX_SOCKETS. */
void bt_system_wait(const int64_t *sockets, size_t count, uint64_t until_us);

#endif
