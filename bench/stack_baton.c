/* Baton's bare links, with the default settings. */
#include "must.h"
#include "stack.h"

#include <baton/link.h>
#include <baton/udp.h>

#include <stdlib.h>

typedef struct state {
    baton_transport *udp;
    baton_endpoint *endpoint;
} state;

baton_transport *open_loopback(void) {
    baton_transport *udp;
    must(baton_udp_open(&(baton_udp_config){sizeof(baton_udp_config), .bind = "127.0.0.1"}, &udp));
    return udp;
}

baton_endpoint *endpoint_of(const station *self) {
    return ((const state *)self->state)->endpoint;
}

static void open_station(station *self) {
    state *made = self->state = must_allocate(1, sizeof *made);
    if (!self->simulated) made->udp = open_loopback();
    baton_endpoint_config config = {.size = sizeof config,
                                    .transport = self->simulated ? self->simulated : made->udp,
                                    .allocator = self->allocator,
                                    .listen = 1,
                                    .max_links = self->max_links};
    must(baton_endpoint_create(&config, &made->endpoint));
    baton_transport_address(config.transport, &self->address);
}

static void close_station(station *self) {
    state *own = self->state;
    baton_endpoint_destroy(own->endpoint);
    baton_transport_close(own->udp);
    free(own);
}

static void dial(station *self, const baton_address *address) {
    char text[BATON_ADDRESS_TEXT_BYTES];
    baton_address_format(address, text, sizeof text);
    must(baton_link_dial(endpoint_of(self), text, NULL, &self->link));
}

static void receive(station *self) {
    baton_endpoint *endpoint = endpoint_of(self);
    baton_endpoint_receive(endpoint);
    for (baton_link_event event; baton_endpoint_poll(endpoint, &event);) {
        if (event.kind == BATON_LINK_MESSAGE) {
            self->on_message(self, event.link, event.data, event.length);
        } else if (event.kind == BATON_LINK_OPENED) {
            self->opened++;
            self->link = event.link;
        } else {
            give_up(event.reason);
        }
    }
}

static void send(station *self, uint64_t link, bool reliable, const uint8_t *data, size_t length) {
    must(reliable ? baton_link_send(endpoint_of(self), link, 0, data, length)
                  : baton_link_send_unreliable(endpoint_of(self), link, data, length));
}

static void flush(station *self) {
    baton_endpoint_flush(endpoint_of(self));
}

static void count(const station *self, uint64_t *datagrams, uint64_t *bytes) {
    baton_endpoint_counters counters = {.size = sizeof counters};
    must(baton_endpoint_get_counters(endpoint_of(self), &counters));
    *datagrams = counters.datagrams_sent;
    *bytes = counters.bytes_sent;
}

const stack *baton_stack(void) {
    static const stack calls = {open_station, close_station, dial, receive, send, flush, count};
    return &calls;
}
