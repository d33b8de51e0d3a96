/* A hostile port, on real sockets and in real time: members play through a flood, and newcomers
 * dial in the middle of it, all from the flood's own address. One thread runs them all. */
#include "flooder.h"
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
    FLOOD_PER_S = 50000,
    MOST_BURSTS =
        4, /* Between two frames, when it has fallen behind. They fit any socket buffer. */
    SECONDS = 7,
    MEMBERS = 8,
    NEWCOMERS = 5, /* One each second, from the first. */
    RATE_HZ = 60,
    MESSAGES = SECONDS * RATE_HZ,
    MESSAGE_BYTES = 100,
    LONGEST_US = 20000000
};

typedef struct player {
    station end;
    uint64_t sent_us[MESSAGES];
    double *echo_ms;
    uint32_t sent, returned;
} player;

typedef struct siege {
    baton_transport *clock;
    uint64_t began_us;
    baton_allocator allocator;
    station server;
    player members[MEMBERS];
    station newcomers[NEWCOMERS];
    flooder flood;
    double echo_ms[MEMBERS * MESSAGES], dial_s[NEWCOMERS], server_cpu_us;
    size_t held_bytes, most_bytes[2]; /* In each half. */
} siege;

static void echo(station *server, uint64_t link, const uint8_t *data, size_t length) {
    server->stack->send(server, link, true, data, length);
}

static uint64_t elapsed_us(const siege *self) {
    return baton_transport_now_us(self->clock) - self->began_us;
}

static void take_echo(station *end, uint64_t link, const uint8_t *data, size_t length) {
    (void)link;
    player *member = (player *)end;
    numbered_check(data, length, MESSAGE_BYTES, member->returned);
    uint64_t took_us = elapsed_us(end->context) - member->sent_us[member->returned];
    member->echo_ms[member->returned++] = (double)took_us / 1000;
}

static void set_up(siege *self) {
    self->clock = open_loopback();
    self->allocator = weighing_allocator(&self->held_bytes);
    self->server = (station){.allocator = &self->allocator, .on_message = echo};
    station_open(&self->server, baton_stack());
    for (size_t i = 0; i < MEMBERS; i++) {
        station *end = &self->members[i].end;
        *end = (station){.on_message = take_echo, .context = self};
        self->members[i].echo_ms = self->echo_ms + i * MESSAGES;
        station_open(end, baton_stack());
        end->stack->dial(end, &self->server.address);
        while (self->server.opened == i) {
            station_frame(end);
            station_frame(&self->server);
        }
    }
    for (size_t i = 0; i < NEWCOMERS; i++) station_open(&self->newcomers[i], baton_stack());
    must(flooder_open(&self->flood, &self->server.address));
    self->began_us = baton_transport_now_us(self->clock);
}

static void tear_down(siege *self) {
    flooder_close(&self->flood);
    for (size_t i = 0; i < MEMBERS; i++) baton_stack()->close(&self->members[i].end);
    for (size_t i = 0; i < NEWCOMERS; i++) baton_stack()->close(&self->newcomers[i]);
    baton_stack()->close(&self->server);
    baton_transport_close(self->clock);
    free(self);
}

/* Whether it has more to do. */
static bool play(player *member, uint64_t now_us) {
    if (member->sent < MESSAGES && now_us >= (uint64_t)member->sent * 1000000 / RATE_HZ) {
        uint8_t message[MESSAGE_BYTES];
        numbered_write(message, sizeof message, member->sent);
        member->sent_us[member->sent++] = now_us;
        member->end.stack->send(&member->end, member->end.link, true, message, sizeof message);
    }
    station_frame(&member->end);
    return member->returned < MESSAGES;
}

/* Whether it has more to do. */
static bool arrive(siege *self, size_t index, uint64_t now_us) {
    station *newcomer = &self->newcomers[index];
    uint64_t due_us = (index + 1) * 1000000;
    if (now_us < due_us) return true;
    if (!newcomer->link) newcomer->stack->dial(newcomer, &self->server.address);
    if (!newcomer->opened) self->dial_s[index] = (double)(now_us - due_us) / 1e6;
    station_frame(newcomer);
    return self->server.opened <= MEMBERS + index;
}

static void serve(siege *self, uint64_t now_us) {
    double began_us = thread_cpu_us();
    station_frame(&self->server);
    self->server_cpu_us += thread_cpu_us() - began_us;
    size_t *most = &self->most_bytes[now_us > (uint64_t)SECONDS * 1000000 / 2];
    if (self->held_bytes > *most) *most = self->held_bytes;
}

static uint64_t next_burst_us(const siege *self) {
    return self->flood.sent * 1000000 / FLOOD_PER_S;
}

static void run(siege *self) {
    for (bool busy = true; busy;) {
        uint64_t now_us = elapsed_us(self);
        if (now_us > LONGEST_US) give_up("the flood stopped the game");
        busy = false;
        for (size_t i = 0; i < NEWCOMERS; i++) busy |= arrive(self, i, now_us);
        for (size_t i = 0; i < MOST_BURSTS && next_burst_us(self) <= now_us; i++) {
            flooder_send(&self->flood);
        }
        for (size_t i = 0; i < MEMBERS; i++) busy |= play(&self->members[i], elapsed_us(self));
        serve(self, now_us);
        baton_transport_wait(self->clock, self->began_us + next_burst_us(self));
    }
}

bool bench_link_flood(void) {
    siege *self = must_allocate(1, sizeof *self);
    set_up(self);
    run(self);
    double seconds = (double)elapsed_us(self) / 1e6;
    baton_endpoint_counters counters = {.size = sizeof counters};
    must(baton_endpoint_get_counters(endpoint_of(&self->server), &counters));
    uint64_t read = counters.datagrams_received;
    double rate = (double)(read < self->flood.sent ? read : self->flood.sent) / seconds;
    char notes[2][64];
    (void)snprintf(notes[0], sizeof notes[0], "%.0f read a second", rate);
    (void)snprintf(notes[1], sizeof notes[1], "at most %zu KiB", self->most_bytes[1] / 1024);
    const result rows[] = {
        {"flood", "50,000 a second, to those read", FLOOD_PER_S / rate, 1.01, notes[0]},
        {"flood", "server CPU, share of a core", self->server_cpu_us / 1e6 / seconds, 0.5, NULL},
        {"flood", "p99 of a member's echo, ms",
         quantile(self->echo_ms, (size_t)MEMBERS * MESSAGES, 0.99), 1000.0 / RATE_HZ, NULL},
        {"flood", "memory, second half to first",
         (double)self->most_bytes[1] / (double)self->most_bytes[0], 1.1, notes[1]},
        {"flood", "slowest newcomer's dial, s", quantile(self->dial_s, NEWCOMERS, 1), 3, NULL}};
    tear_down(self);
    bool met = true;
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) met &= results_print(&rows[i]);
    return met;
}
