/* What a small packet costs a server. In a round, each of 256 clients sends one message over its
 * own loopback socket, and the server echoes them all in one frame. Only the server is timed. The
 * stacks take turns, a round each, so that they meet the same noise. */
#include "link.h"
#include "measure.h"
#include "must.h"
#include "numbered.h"
#include "results.h"
#include "stack.h"

#include <baton/link.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    CLIENTS = 256,
    MESSAGE_BYTES = 32,
    SETTLING_FRAMES = 6, /* Enough for a handshake and its acks, unless loopback is slow. */
    WARMING_ROUNDS = 50,
    ROUNDS = 500,
    MOST_FRAMES = 100000 /* To wait for what must come. */
};

enum {
    FLOOR,
    BATON,
    ENET,
    CONTENDERS
};

typedef struct contender {
    station server, clients[CLIENTS];
    uint32_t round;
    size_t echoed, returned; /* In this round. */
    double packet_us[ROUNDS];
    uint64_t datagrams, bytes; /* That the server sent in the timed rounds. */
} contender;

static void echo(station *server, uint64_t link, const uint8_t *data, size_t length) {
    ((contender *)server->context)->echoed++;
    server->stack->send(server, link, false, data, length);
}

static uint32_t number_for(const contender *self, const station *client) {
    return self->round * CLIENTS + (uint32_t)(client - self->clients);
}

static void check_echo(station *client, uint64_t link, const uint8_t *data, size_t length) {
    (void)link;
    contender *self = client->context;
    numbered_check(data, length, MESSAGE_BYTES, number_for(self, client));
    self->returned++;
}

static contender *gather(const stack *kind) {
    contender *self = must_allocate(1, sizeof *self);
    self->server = (station){.max_links = CLIENTS, .on_message = echo, .context = self};
    station_open(&self->server, kind);
    for (station *client = self->clients; client < self->clients + CLIENTS; client++) {
        *client = (station){.max_links = 1, .on_message = check_echo, .context = self};
        station_open(client, kind);
        kind->dial(client, &self->server.address);
        for (size_t frames = 0; frames < SETTLING_FRAMES; frames++) {
            station_frame(client);
            station_frame(&self->server);
        }
        /* A dial that is never answered ends the program when it times out. */
        while (!client->opened) {
            station_frame(&self->server);
            station_frame(client);
        }
    }
    return self;
}

static void disperse(contender *self) {
    if (!self) return;
    const stack *kind = self->server.stack;
    for (size_t i = 0; i < CLIENTS; i++) kind->close(&self->clients[i]);
    kind->close(&self->server);
    free(self);
}

/* Returns the server's processor time for each packet, in or out. */
static double play_round(contender *self) {
    const stack *kind = self->server.stack;
    self->round++;
    self->echoed = self->returned = 0;
    for (station *client = self->clients; client < self->clients + CLIENTS; client++) {
        uint8_t message[MESSAGE_BYTES];
        numbered_write(message, sizeof message, number_for(self, client));
        kind->send(client, client->link, false, message, sizeof message);
        kind->flush(client);
    }
    double began_us = thread_cpu_us();
    for (size_t frames = 0; self->echoed < CLIENTS; frames++) {
        if (frames == MOST_FRAMES) give_up("a message was lost on loopback");
        station_frame(&self->server);
    }
    double took_us = thread_cpu_us() - began_us;
    for (size_t i = 0; self->returned < CLIENTS; i++) {
        if (i == MOST_FRAMES) give_up("an echo was lost on loopback");
        kind->receive(&self->clients[i % CLIENTS]);
    }
    /* Acks that the echoes prompted, which could otherwise fill the socket's buffer. */
    began_us = thread_cpu_us();
    station_frame(&self->server);
    return (took_us + thread_cpu_us() - began_us) / (2 * CLIENTS);
}

static void play_timed_round(contender *self, size_t round) {
    uint64_t datagrams[2];
    uint64_t bytes[2];
    self->server.stack->count(&self->server, &datagrams[0], &bytes[0]);
    self->packet_us[round] = play_round(self);
    self->server.stack->count(&self->server, &datagrams[1], &bytes[1]);
    self->datagrams += datagrams[1] - datagrams[0];
    self->bytes += bytes[1] - bytes[0];
}

/* All that a packet holds but its message. */
static double overhead_bytes(const contender *self) {
    return (double)(self->bytes - (uint64_t)ROUNDS * CLIENTS * MESSAGE_BYTES) /
           (double)self->datagrams;
}

static baton_endpoint_counters counters_of(const contender *self) {
    baton_endpoint_counters counters = {.size = sizeof counters};
    must(baton_endpoint_get_counters(endpoint_of(&self->server), &counters));
    return counters;
}

static bool report(contender *const *all, double header_bytes) {
    double ratios[ROUNDS];
    for (size_t i = 0; i < ROUNDS; i++) {
        ratios[i] = all[BATON]->packet_us[i] / all[FLOOR]->packet_us[i];
    }
    char enet_cpu[32] = "";
    char enet_bytes[32] = "";
    if (all[ENET]) {
        (void)snprintf(enet_cpu, sizeof enet_cpu, ", ENet %.2f us",
                       quantile(all[ENET]->packet_us, ROUNDS, 0.5));
        (void)snprintf(enet_bytes, sizeof enet_bytes, ", ENet %.1f", overhead_bytes(all[ENET]));
    }
    char peers[128];
    (void)snprintf(peers, sizeof peers, "Baton %.2f us, floor %.2f us%s",
                   quantile(all[BATON]->packet_us, ROUNDS, 0.5),
                   quantile(all[FLOOR]->packet_us, ROUNDS, 0.5), enet_cpu);
    bool met = results_print(
        &(result){"packet", "CPU, against the floor", quantile(ratios, ROUNDS, 0.5), 1.25, peers});
    (void)snprintf(peers, sizeof peers, "with the message's framing: Baton %.1f%s",
                   overhead_bytes(all[BATON]), enet_bytes);
    return results_print(
               &(result){"packet", "header bytes, with the tag", header_bytes, 28, peers}) &&
           met;
}

bool bench_link_cpu(void) {
    const stack *least = floor_stack();
    if (!least) {
        results_print_skipped("packet", "the floor needs recvmmsg and sendmmsg");
        return true;
    }
    contender *all[CONTENDERS] = {gather(least), gather(baton_stack())};
    if (enet_stack()) all[ENET] = gather(enet_stack());
    size_t count = all[ENET] ? CONTENDERS : ENET;
    for (size_t i = 0; i < WARMING_ROUNDS * count; i++) play_round(all[i % count]);
    baton_endpoint_counters before = counters_of(all[BATON]);
    for (size_t i = 0; i < ROUNDS * count; i++) play_timed_round(all[i % count], i / count);
    uint64_t header_bytes = counters_of(all[BATON]).header_bytes_sent - before.header_bytes_sent;
    bool met = report(all, (double)header_bytes / (double)all[BATON]->datagrams);
    for (size_t i = 0; i < CONTENDERS; i++) disperse(all[i]);
    return met;
}
