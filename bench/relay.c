/* A full relay: what a datagram costs it beside a bare forwarder, what it holds, and a burst. */
#include "benchmarks.h"
#include "measure.h"
#include "must.h"
#include "relay_floor.h"
#include "relay_socket.h"
#include "results.h"

#include <baton/relay_load.h>
#include <baton/udp.h>

#include <stdio.h>
#include <string.h>

enum {
    LOBBIES = 4096,
    MEMBERS = 4,
    BURST = 1000,
    SAMPLES = 51,
    FILL_FRAME_US = 1000,
    FRAME_US = 10000,
    LONGEST_FILL_US = 60000000,
    IDLE_S = 4
};

typedef struct scene {
    uint64_t now_us;
    timed_socket relay_socket, member_sockets[MEMBERS];
    size_t relay_bytes, peak_bytes;
    baton_relay *relay;
    baton_relay_load *load;
    bare_forwarder *bare;
    baton_address bare_address;
} scene;

/* Returns the relay's share of the time. */
static double run_frame(scene *self, uint64_t elapsed_us, baton_result *filled) {
    self->now_us += elapsed_us;
    double began_us = thread_cpu_us();
    baton_relay_step(self->relay);
    double spent_us = thread_cpu_us() - began_us;
    if (self->relay_bytes > self->peak_bytes) self->peak_bytes = self->relay_bytes;
    baton_result stepped = baton_relay_load_step(self->load);
    if (filled) *filled = stepped;
    if (stepped != BATON_PENDING) must(stepped);
    return spent_us;
}

/* Returns the relay's time for each member. */
static double fill(scene *self) {
    timed_socket_open(&self->relay_socket, &self->now_us);
    baton_allocator weighed = weighing_allocator(&self->relay_bytes);
    baton_relay_config relay = {.size = sizeof relay,
                                .transport = self->relay_socket.transport,
                                .allocator = &weighed,
                                .lobbies_per_minute = LOBBIES,
                                .joins_per_minute = LOBBIES * MEMBERS};
    must(baton_relay_create(&relay, &self->relay));

    baton_transport *transports[MEMBERS];
    for (size_t i = 0; i < MEMBERS; i++) {
        timed_socket_open(&self->member_sockets[i], &self->now_us);
        transports[i] = self->member_sockets[i].transport;
    }
    baton_address address;
    char text[BATON_ADDRESS_TEXT_BYTES];
    baton_transport_address(self->relay_socket.udp, &address);
    baton_relay_load_config load = {.size = sizeof load,
                                    .transports = transports,
                                    .relay = baton_address_format(&address, text, sizeof text),
                                    .members = MEMBERS,
                                    .lobbies = LOBBIES};
    must(baton_relay_load_create(&load, &self->load));
    double spent_us = 0;
    for (baton_result filled = BATON_PENDING; filled == BATON_PENDING;) {
        if (self->now_us > LONGEST_FILL_US) give_up("the relay's lobbies did not fill");
        spent_us += run_frame(self, FILL_FRAME_US, &filled);
    }
    return spent_us / (LOBBIES * MEMBERS);
}

/* The relay's time for each member, in a second with nothing to forward. */
static double time_idle_us(scene *self) {
    double spent_us = 0;
    for (size_t i = 0; i < IDLE_S * 1000000 / FRAME_US; i++) {
        spent_us += run_frame(self, FRAME_US, NULL);
    }
    for (size_t i = 0; i < 4; i++) run_frame(self, 0, NULL); /* Until the last ack is in. */
    return spent_us / IDLE_S / (LOBBIES * MEMBERS);
}

static uint64_t count_lost(const scene *self) {
    baton_relay_load_report report = {.size = sizeof report};
    must(baton_relay_load_get_report(self->load, &report));
    if (report.damaged) give_up("the relay damaged or misdelivered a datagram");
    return report.sent - report.received;
}

/* The whole burst is in the socket before the relay reads any of it. */
static double time_relay_us(scene *self, size_t bytes) {
    must(baton_relay_load_send(self->load, BURST, bytes));
    return run_frame(self, 0, NULL) / BURST;
}

static double time_bare_us(scene *self, size_t bytes) {
    static baton_datagram datagrams[BURST / MEMBERS];
    for (size_t i = 0; i < MEMBERS; i++) {
        baton_address to;
        baton_transport_address(self->member_sockets[(i + 1) % MEMBERS].udp, &to);
        for (size_t j = 0; j < BURST / MEMBERS; j++) {
            datagrams[j] = (baton_datagram){.peer = self->bare_address, .length = (uint32_t)bytes};
            memcpy(datagrams[j].data, &to.port, sizeof to.port);
        }
        baton_transport_send(self->member_sockets[i].udp, datagrams, BURST / MEMBERS);
    }
    double began_us = thread_cpu_us();
    bare_forwarder_step(self->bare);
    double spent_us = thread_cpu_us() - began_us;
    for (size_t i = 0; i < MEMBERS; i++) {
        if (baton_transport_receive(self->member_sockets[i].udp, datagrams, BURST / MEMBERS) !=
            BURST / MEMBERS) {
            give_up("the bare forwarder lost a datagram");
        }
    }
    return spent_us / BURST;
}

static bool compare_forwarding(scene *self, size_t bytes) {
    double ours[SAMPLES];
    double bare[SAMPLES];
    double ratios[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        ours[i] = time_relay_us(self, bytes);
        bare[i] = time_bare_us(self, bytes);
        ratios[i] = ours[i] / bare[i];
    }
    char setting[64];
    char peers[64];
    (void)snprintf(setting, sizeof setting, "%zu bytes, times a bare one", bytes);
    (void)snprintf(peers, sizeof peers, "bare %.2f us, Baton %.2f us", quantile(bare, SAMPLES, 0.5),
                   quantile(ours, SAMPLES, 0.5));
    return results_print(&(result){"forward", setting, quantile(ratios, SAMPLES, 0.5), 1.5, peers});
}

static bool measure_bursts(scene *self) {
    baton_udp_info info = {.size = sizeof info};
    must(baton_udp_get_info(self->relay_socket.udp, &info));
    self->bare = bare_forwarder_open(&self->bare_address);
    if (!self->bare) {
        results_print_skipped("forward", "this system has no batched calls");
        return true;
    }
    if (info.receive_buffer_bytes < BURST * BATON_MAX_DATAGRAM_BYTES) {
        results_print_skipped("forward", "a socket cannot hold a burst; raise net.core.rmem_max");
        return true;
    }
    bool met = compare_forwarding(self, 100);
    met = compare_forwarding(self, BATON_MAX_DATAGRAM_BYTES) && met;
    result burst = {"burst", "lost, of 1,000 at once", (double)count_lost(self), 0, NULL};
    return results_print(&burst) && met;
}

bool bench_relay(void) {
    scene self = {.now_us = 1};
    double join_us = fill(&self);
    double idle_us = time_idle_us(&self);
    results_print_heading();
    bool met = measure_bursts(&self);
    result memory = {"memory", "MiB, 4,096 lobbies of four", (double)self.peak_bytes / (1 << 20),
                     256, NULL};
    met = results_print(&memory) && met;
    results_print(&(result){"member", "us to let in", join_us, NO_TARGET, NULL});
    results_print(&(result){"member", "us a second to keep", idle_us, NO_TARGET, NULL});
    putchar('\n');

    bare_forwarder_close(self.bare);
    baton_relay_load_destroy(self.load);
    baton_relay_destroy(self.relay);
    for (size_t i = 0; i < MEMBERS; i++) timed_socket_close(&self.member_sockets[i]);
    timed_socket_close(&self.relay_socket);
    return met;
}
