#include "relay_socket.h"

#include "must.h"

#include <baton/udp.h>

static baton_transport *udp_of(void *context) {
    return ((timed_socket *)context)->udp;
}

static uint64_t read_clock(void *context) {
    return *((timed_socket *)context)->now_us;
}

static void draw(void *context, void *bytes, size_t length) {
    baton_transport_random(udp_of(context), bytes, length);
}

static size_t receive(void *context, baton_datagram *datagrams, size_t capacity) {
    return baton_transport_receive(udp_of(context), datagrams, capacity);
}

static void send_all(void *context, const baton_datagram *datagrams, size_t count) {
    baton_transport_send(udp_of(context), datagrams, count);
}

static baton_result resolve(void *context, const char *text, baton_address *addresses,
                            size_t capacity, size_t *count) {
    return baton_transport_resolve(udp_of(context), text, addresses, capacity, count);
}

void timed_socket_open(timed_socket *self, const uint64_t *now_us) {
    self->now_us = now_us;
    baton_udp_config udp = {.size = sizeof udp, .bind = "127.0.0.1", .buffer_bytes = 8 << 20};
    must(baton_udp_open(&udp, &self->udp));
    baton_driver driver = {.size = sizeof driver,
                           .context = self,
                           .now_us = read_clock,
                           .random = draw,
                           .receive = receive,
                           .send = send_all,
                           .resolve = resolve};
    must(baton_transport_open(&driver, NULL, &self->transport));
}

void timed_socket_close(timed_socket *self) {
    baton_transport_close(self->transport);
    baton_transport_close(self->udp);
}
