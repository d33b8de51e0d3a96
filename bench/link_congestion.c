/* Full paths, in simulated time: what a transfer costs small messages on recorded cellular links,
 * and how two transfers share a bottleneck. */
#include "duo.h"
#include "link.h"
#include "measure.h"
#include "must.h"
#include "numbered.h"
#include "results.h"
#include "trace/text_file.h"

#include <baton/link.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    SMALL_BYTES = 100,
    SMALL_GAP_MS = 33,
    PIECE_BYTES = 16000,
    BACKLOG_BYTES = 2000000,
    BULK_STREAM = 1,
    DEEP_QUEUE_BYTES = 4000000,
    CHANCE_BYTES = 1500,
    MOST_CHANCES = 1000000,
    HEAD_START_MS = 3000,
    SETTLE_MS = 5000,
    SHARED_MS = 10000
};

/* A transfer that never ends. */
typedef struct transfer {
    station *sender;
    uint64_t link_at_receiver;
    uint32_t sent, received;
} transfer;

typedef struct run {
    duo ends;
    transfer transfers[2];
    uint64_t now_ms;
    uint32_t small_received;
    double *took_ms; /* For each small message. */
} run;

static void take(station *receiver, uint64_t link, const uint8_t *data, size_t length) {
    run *self = receiver->context;
    if (length == SMALL_BYTES) {
        uint64_t number = self->small_received++;
        numbered_check(data, length, SMALL_BYTES, (uint32_t)number);
        self->took_ms[number] = (double)(self->now_ms - number * SMALL_GAP_MS);
    } else {
        transfer *from = &self->transfers[link != self->transfers[0].link_at_receiver];
        numbered_check(data, length, PIECE_BYTES, from->received++);
    }
}

static void open_run(run *self, const baton_capacity_trace *bottleneck) {
    self->ends.receiver = (station){.max_links = 2, .on_message = take, .context = self};
    duo_open(&self->ends, baton_stack(), 0, 0);
    must(baton_sim_set_downlink(self->ends.sim, 2, bottleneck));
    self->transfers[0] = (transfer){&self->ends.sender, self->ends.receiver.link, 0, 0};
}

static void top_up(transfer *self) {
    while (self->sent - self->received < BACKLOG_BYTES / PIECE_BYTES) {
        uint8_t piece[PIECE_BYTES];
        numbered_write(piece, sizeof piece, self->sent++);
        must(baton_link_send(endpoint_of(self->sender), self->sender->link, BULK_STREAM, piece,
                             sizeof piece));
    }
}

/* Plays the whole recording, and returns the median time of a small message. One that has not come
 * by the end counts as slower than all the rest. */
static double median_ms(const baton_capacity_trace *recording, bool loaded, double *used_share) {
    uint32_t duration_ms = recording->times_ms[recording->count - 1];
    uint32_t count = (duration_ms + SMALL_GAP_MS - 1) / SMALL_GAP_MS;
    run self = {.took_ms = must_allocate(count, sizeof(double))};
    open_run(&self, recording);
    station *sender = &self.ends.sender;
    for (uint32_t sent = 0; self.now_ms < duration_ms; self.now_ms++) {
        if (loaded) top_up(&self.transfers[0]);
        if (self.now_ms % SMALL_GAP_MS == 0) {
            uint8_t message[SMALL_BYTES];
            self.took_ms[sent] = duration_ms;
            numbered_write(message, sizeof message, sent++);
            sender->stack->send(sender, sender->link, true, message, sizeof message);
        }
        duo_step(&self.ends);
    }
    *used_share = (double)self.transfers[0].received * PIECE_BYTES /
                  ((double)recording->count * CHANCE_BYTES);
    double median = quantile(self.took_ms, count, 0.5);
    duo_close(&self.ends);
    free(self.took_ms);
    return median;
}

static size_t read_times(const char *text, uint32_t *times_ms) {
    size_t count = 0;
    for (char *end; count < MOST_CHANCES; text = end) {
        times_ms[count] = (uint32_t)strtoul(text, &end, 10);
        if (end == text) break;
        count++;
    }
    if (count == 0) give_up("a cellular recording has no times in it");
    return count;
}

static bool play_recording(const char *name) {
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/links/%s", SHARED_DIRECTORY, name);
    problem why;
    char *text = text_file_read(path, &why);
    if (!text) {
        results_print_skipped(name, "its recording is not in ../shared/links");
        return true;
    }
    uint32_t *times_ms = must_allocate(MOST_CHANCES, sizeof *times_ms);
    baton_capacity_trace recording = {.size = sizeof recording,
                                      .times_ms = times_ms,
                                      .count = read_times(text, times_ms),
                                      .queue_bytes = DEEP_QUEUE_BYTES};
    double used_share;
    double alone_ms = median_ms(&recording, false, &used_share);
    double loaded_ms = median_ms(&recording, true, &used_share);
    free(times_ms);
    free(text);

    char note[64];
    (void)snprintf(note, sizeof note, "- (the transfer used %.0f%% of the link)", 100 * used_share);
    return results_print(&(result){"added ms", name, loaded_ms - alone_ms, 100, note});
}

/* The larger share over the smaller. The second transfer starts late, and from `delay_ms` away. */
static double unevenness(uint32_t chance_gap_ms, uint32_t delay_ms) {
    run self = {0};
    baton_capacity_trace steady = {sizeof steady, &chance_gap_ms, 1, 0, DEEP_QUEUE_BYTES};
    open_run(&self, &steady);
    station late = {0};
    baton_machine machine = duo_add_station(&self.ends, &late, baton_stack());
    baton_conditions way = {.size = sizeof way, .delay_us = delay_ms * 1000};
    must(baton_sim_set_conditions(self.ends.sim, machine, 2, &way));
    must(baton_sim_set_conditions(self.ends.sim, 2, machine, &way));
    self.transfers[1].sender = &late;

    double before[2] = {0};
    for (; self.now_ms < HEAD_START_MS + SETTLE_MS + SHARED_MS; self.now_ms++) {
        if (self.now_ms == HEAD_START_MS) late.stack->dial(&late, &self.ends.receiver.address);
        for (size_t i = 0; i < 2; i++) {
            transfer *each = &self.transfers[i];
            if (each->sender->opened) top_up(each);
            if (self.now_ms == HEAD_START_MS + SETTLE_MS) before[i] = each->received;
        }
        station_frame(&late);
        duo_step(&self.ends);
    }
    duo_remove_station(&late);
    duo_close(&self.ends);
    double ratio =
        (self.transfers[0].received - before[0]) / (self.transfers[1].received - before[1]);
    return ratio > 1 ? ratio : 1 / ratio;
}

bool bench_link_congestion(void) {
    static const char *const recordings[] = {"Verizon-LTE-short.down", "Verizon-LTE-short.up",
                                             "ATT-LTE-driving-2016.down",
                                             "ATT-LTE-driving-2016.up"};
    static const struct {
        const char *setting;
        uint32_t chance_gap_ms, delay_ms;
    } shares[] = {{"2 Mbit/s, 100 and 100 ms", 6, 50},
                  {"12 Mbit/s, 100 and 100 ms", 1, 50},
                  {"12 Mbit/s, 100 and 20 ms", 1, 10}};
    bool met = true;
    for (size_t i = 0; i < sizeof recordings / sizeof *recordings; i++) {
        met &= play_recording(recordings[i]);
    }
    for (size_t i = 0; i < sizeof shares / sizeof *shares; i++) {
        double ratio = unevenness(shares[i].chance_gap_ms, shares[i].delay_ms);
        met &= results_print(&(result){"two shares", shares[i].setting, ratio, 1.5, NULL});
    }
    return met;
}
