#include "driver/post.h"

#include "support/check.h"

#include <string.h>

baton_address address_of(baton_transport *transport) {
    baton_address address;
    baton_transport_address(transport, &address);
    return address;
}

baton_address resolved(baton_transport *transport, const char *text) {
    baton_address address;
    size_t count;
    assert_ok(baton_transport_resolve(transport, text, &address, 1, &count));
    assert_int_equal(count, 1);
    return address;
}

void assert_address_is(baton_address address, const char *text) {
    char formatted[BATON_ADDRESS_TEXT_BYTES];
    assert_string_equal(baton_address_format(&address, formatted, sizeof formatted), text);
}

baton_datagram numbered(baton_address peer, uint32_t number, uint32_t length) {
    baton_datagram datagram = {.peer = peer, .length = length};
    memset(datagram.data, (uint8_t)number, sizeof datagram.data);
    memcpy(datagram.data, &number, sizeof number);
    return datagram;
}

uint32_t number_of(const baton_datagram *datagram) {
    uint32_t number;
    memcpy(&number, datagram->data, sizeof number);
    baton_datagram whole = numbered(datagram->peer, number, datagram->length);
    assert_int_equal(memcmp(datagram->data, whole.data, datagram->length), 0);
    return number;
}

void post(baton_transport *from, baton_address peer, uint32_t first, uint32_t count,
          uint32_t length) {
    for (uint32_t i = 0; i < count; i++) {
        baton_datagram datagram = numbered(peer, first + i, length);
        baton_transport_send(from, &datagram, 1);
    }
}

size_t collect(baton_transport *transport, uint32_t *numbers, size_t capacity) {
    size_t count = 0;
    for (baton_datagram datagram; baton_transport_receive(transport, &datagram, 1); count++) {
        if (numbers && count < capacity) numbers[count] = number_of(&datagram);
    }
    return count;
}

baton_datagram await_datagram(baton_transport *transport) {
    baton_datagram datagram;
    uint64_t give_up_us = baton_transport_now_us(transport) + 20000000;
    while (!baton_transport_receive(transport, &datagram, 1)) {
        assert_true(baton_transport_now_us(transport) < give_up_us);
        baton_transport_wait(transport, give_up_us);
    }
    return datagram;
}
