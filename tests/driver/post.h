/* Sending and receiving numbered datagrams over any transport. */
#ifndef TESTS_DRIVER_POST_H
#define TESTS_DRIVER_POST_H

#include <baton/transport.h>

baton_address address_of(baton_transport *transport);
/* The first address that `text` resolves to. */
baton_address resolved(baton_transport *transport, const char *text);
void assert_address_is(baton_address address, const char *text);

/* `length` is at least 4. */
baton_datagram numbered(baton_address peer, uint32_t number, uint32_t length);
uint32_t number_of(const baton_datagram *datagram);
/* Sends `count` datagrams of `length` bytes, numbered from `first`. */
void post(baton_transport *from, baton_address peer, uint32_t first, uint32_t count,
          uint32_t length);
/* Takes all that is waiting, and returns how many. `numbers` may be NULL. */
size_t collect(baton_transport *transport, uint32_t *numbers, size_t capacity);
/* Waits for one datagram on a real transport, and fails the test if none comes. */
baton_datagram await_datagram(baton_transport *transport);

#endif
