/* Real UDP transports for tests. */
#ifndef TESTS_DRIVER_REAL_UDP_H
#define TESTS_DRIVER_REAL_UDP_H

#include <baton/udp.h>

baton_result try_udp(const char *bind, uint32_t port, baton_transport **transport);
/* On any free port. */
baton_transport *udp_on(const char *bind);
baton_udp_info info_of(const baton_transport *transport);
/* The address of `host`, such as "[::1]", with the port of `target`, as `dialler` resolves it. */
baton_address way_to(baton_transport *dialler, const char *host, baton_transport *target);
/* Skips the running test on a machine that has no IPv6. */
void need_ipv6(void);

#endif
