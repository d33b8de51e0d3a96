/* baton relay-bench: fills lobbies on a relay, has their members send at a steady rate, and reports
 * what came back. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "cli/signals.h"

#include <baton/relay_load.h>
#include <baton/udp.h>

#include <inttypes.h>
#include <string.h>

enum {
    MOST_MEMBERS = 64,
    FRAME_US = 1000,
    DRAIN_US = 2000000,
    MOST_PER_FRAME = 1024 /* So that a late frame does not overflow this machine's own sockets. */
};

typedef struct bench {
    const char *relay, *bind, *game_key;
    uint64_t lobbies, members, rate_hz, bytes, seconds;
    baton_transport *transports[MOST_MEMBERS];
    baton_relay_load *load;
    baton_relay_load_report report;
} bench;

static baton_result open_load(bench *self) {
    const char *pinned = strchr(self->relay, '@');
    baton_udp_config udp = {.size = sizeof udp, .bind = self->bind};
    if (!udp.bind && baton_address_text_is_loopback(pinned ? pinned + 1 : self->relay)) {
        udp.bind = "localhost";
    }
    for (size_t i = 0; i < self->members; i++) {
        baton_result result = baton_udp_open(&udp, &self->transports[i]);
        if (result != BATON_OK) return result;
    }
    baton_relay_load_config config = {.size = sizeof config,
                                      .transports = self->transports,
                                      .relay = self->relay,
                                      .game_key = self->game_key,
                                      .members = (uint32_t)self->members,
                                      .lobbies = (uint32_t)self->lobbies};
    return baton_relay_load_create(&config, &self->load);
}

static uint64_t now_us(const bench *self) {
    return baton_transport_now_us(self->transports[0]);
}

static baton_result run_frame(bench *self) {
    baton_transport_wait(self->transports[0], now_us(self) + FRAME_US);
    bool knew_key = self->report.relay_key[0];
    baton_result result = baton_relay_load_step(self->load);
    baton_relay_load_get_report(self->load, &self->report);
    if (!knew_key && self->report.relay_key[0]) {
        printf("key       %s\n", self->report.relay_key);
        fflush(stdout);
    }
    return result;
}

static baton_result fill(bench *self) {
    uint64_t began_us = now_us(self);
    baton_result result = BATON_PENDING;
    while (result == BATON_PENDING && !bt_stop_requested()) result = run_frame(self);
    if (result != BATON_OK) return result;
    printf("placed    %" PRIu64 " lobbies of %" PRIu64 " in %.2f s\n", self->lobbies, self->members,
           (double)(now_us(self) - began_us) / 1e6);
    printf("cap       %" PRIu32 " bytes a second; each member sends %" PRIu64 "\n",
           self->report.cap_bytes_per_s, self->rate_hz * self->bytes);
    fflush(stdout);
    return BATON_OK;
}

static baton_result press(bench *self, double *seconds) {
    double per_s = (double)(self->rate_hz * self->lobbies * self->members);
    uint64_t began_us = now_us(self);
    baton_result result = BATON_OK;
    while (result == BATON_OK && *seconds < (double)self->seconds && !bt_stop_requested()) {
        *seconds = (double)(now_us(self) - began_us) / 1e6;
        uint64_t owed = (uint64_t)(*seconds * per_s) - self->report.sent;
        result = baton_relay_load_send(self->load, owed < MOST_PER_FRAME ? owed : MOST_PER_FRAME,
                                       self->bytes);
        if (result == BATON_OK) result = run_frame(self);
    }
    for (uint64_t end_us = now_us(self) + DRAIN_US; result == BATON_OK && now_us(self) < end_us &&
                                                    self->report.received < self->report.sent;) {
        result = run_frame(self);
    }
    return result;
}

static int print_report(const baton_relay_load_report *report, double seconds) {
    if (report->sent == 0) return bt_finish_report();
    uint64_t lost = report->sent > report->received ? report->sent - report->received : 0;
    printf("sent      %" PRIu64 " datagrams, %.0f a second\n", report->sent,
           (double)report->sent / seconds);
    printf("lost      %" PRIu64 " (%.3f%%)\n", lost, 100 * (double)lost / (double)report->sent);
    if (report->received == 0) return bt_fail("the relay forwarded nothing.");
    printf("delay     mean %.2f ms, longest %.2f ms, there and back\n",
           (double)report->total_delay_us / (double)report->received / 1e3,
           (double)report->longest_delay_us / 1e3);
    if (report->damaged) return bt_fail("%" PRIu64 " datagrams came damaged.", report->damaged);
    return bt_finish_report();
}

static int run_bench(bench *self) {
    double seconds = 0;
    baton_result result = open_load(self);
    if (result == BATON_OK) result = fill(self);
    if (result == BATON_OK) result = press(self, &seconds);
    if (result == BATON_OK) return print_report(&self->report, seconds);
    if (result == BATON_PENDING) return bt_fail("stopped before every member had a place.");
    if (self->report.placed == 0) return bt_fail("%s", baton_error_text());
    return bt_fail("with %" PRIu32 " members placed: %s", self->report.placed, baton_error_text());
}

int bt_command_relay_bench(int argc, char **argv) {
    bench self = {.lobbies = 2, .members = 4, .rate_hz = 60, .bytes = 200, .seconds = 3};
    const bt_flag flags[] = {
        {"--lobbies", "N", "How many to open; 2.", .whole = &self.lobbies, .min = 1,
         .max = 1000000},
        {"--members", "N", "In each; 4.", .whole = &self.members, .min = 2, .max = MOST_MEMBERS},
        {"--rate", "N", "Datagrams a second from each member; 60.", .whole = &self.rate_hz,
         .min = 1, .max = 1000000},
        {"--bytes", "N", "Of each datagram; 200.", .whole = &self.bytes, .min = 32,
         .max = BATON_MAX_DATAGRAM_BYTES},
        {"--seconds", "N", "To send for; 3. With 0 it only fills the lobbies.",
         .whole = &self.seconds, .max = 86400},
        {"--game-key", "KEY", "For a relay that needs one.", .text = &self.game_key},
        {"--bind", "ADDRESS", "One of this machine's addresses.", .text = &self.bind},
        {0}};
    const bt_usage usage = {
        .name = "relay-bench",
        .forms = "baton relay-bench [KEY@]HOST:PORT [options]",
        .summary = "Loads a relay of your own, and prints the key that it presents and what it "
                   "lost. The relay's limits apply, so for a large load start it with a higher "
                   "--lobbies-per-minute and --joins-per-minute.",
        .example = "baton relay-bench localhost:7770 --lobbies 5 --rate 1000",
        .flags = flags,
        .operand = "HOST:PORT"};
    bt_call call;
    if (!bt_flags_parse(&usage, argc, argv, &call)) return call.status;
    self.relay = call.folder;
    self.report.size = sizeof self.report;
    bt_catch_stop_signals();
    int status = run_bench(&self);
    baton_relay_load_destroy(self.load);
    for (size_t i = 0; i < self.members; i++) baton_transport_close(self.transports[i]);
    return status;
}
