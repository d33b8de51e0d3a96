/* Loss is found as in RFC 9002: by later packets being acknowledged, by time, and by probing when
 * no ack comes. A packet that is given up is remembered for a while, in case it was only late. */
#include "link/flight.h"

#include "base/error.h"
#include "base/numbers.h"

enum {
    MOST_PACKETS = 4096,
    SHORT_NUMBER_REACH = 1 << 14,
    REORDERED_PACKETS = 3,
    LEAST_LATENESS_US = 1000,
    IDLE_BYTES = 256, /* A few acks and keep-alives. */
    LEAST_CARRIERS = 2,
    PROBE_PACKETS = 2,
    MOST_PROBE_DOUBLINGS = 6,
    LONGEST_BACKOFF_US = 250000,
    LOSS_MEMORY_PACKETS = 512,
    TRUSTED_PACKETS = 32
};

typedef enum fate {
    UNDECIDED,
    ACKED,
    LOST
} fate;

typedef struct packet {
    uint64_t sent_us;
    bt_delivered delivered;
    uint16_t bytes;
    uint8_t fate;
    bool prompt, backlogged;
    bool missed; /* An ack has said that it had not come. */
    bt_cargo cargo;
} packet;

static packet *packet_at(const bt_flight *flight, uint64_t number) {
    return bt_tape_at(&flight->packets, number);
}

void bt_flight_start(bt_flight *flight, uint64_t first_number) {
    *flight = (bt_flight){.packets = bt_tape_of(sizeof(packet), first_number),
                          .acked_end = first_number,
                          .undecided = first_number,
                          .loss_due_us = UINT64_MAX};
    for (size_t i = 0; i < BT_LINK_STREAMS; i++)
        bt_outbox_start(&flight->outboxes[i], first_number);
}

void bt_flight_free(const baton_allocator *allocator, bt_flight *flight) {
    bt_tape_free(allocator, &flight->packets);
    for (size_t i = 0; i < BT_LINK_STREAMS; i++) bt_outbox_free(allocator, &flight->outboxes[i]);
}

void bt_flight_trim(const baton_allocator *allocator, bt_flight *flight, size_t keep_bytes) {
    /* Keep-alives go on using this one. */
    bt_tape_trim(allocator, &flight->packets, BT_MAX(keep_bytes, 16 * sizeof(packet)));
    for (size_t i = 0; i < BT_LINK_STREAMS; i++) {
        bt_outbox_trim(allocator, &flight->outboxes[i], keep_bytes);
    }
}

bool bt_flight_put(const baton_allocator *allocator, bt_flight *flight, unsigned stream,
                   bt_span message) {
    if (!bt_outbox_put(allocator, &flight->outboxes[stream], message)) return false;
    flight->filled |= 1U << stream;
    return true;
}

size_t bt_flight_queued_bytes(const bt_flight *flight) {
    size_t bytes = 0;
    for (unsigned left = flight->filled; left; left &= left - 1) {
        bytes += bt_outbox_queued_bytes(&flight->outboxes[bt_trailing_zeros(left)]);
    }
    return bytes;
}

void bt_flight_prefetch(const bt_flight *flight) {
    if (!flight->packets.block) return;
    bt_prefetch(packet_at(flight, flight->packets.first), 1);
    bt_prefetch(packet_at(flight, flight->packets.end), 1);
}

bool bt_flight_needs_wide_number(const bt_flight *flight) {
    return flight->packets.end - flight->acked_end >= SHORT_NUMBER_REACH;
}

static void decide(bt_flight *flight, packet *sent, fate decided) {
    if (sent->fate == UNDECIDED) {
        flight->in_flight_bytes -= sent->bytes;
        if (sent->cargo.count) flight->carriers--;
    }
    sent->fate = (uint8_t)decided;
}

static void give_up(bt_flight *flight, uint64_t number) {
    packet *sent = packet_at(flight, number);
    decide(flight, sent, LOST);
    for (size_t i = 0; i < sent->cargo.count; i++) {
        bt_outbox_lost(&flight->outboxes[sent->cargo.streams[i]], sent->cargo.numbers[i], number);
    }
}

/* Only now is a packet counted towards the loss, so that one that was merely late is not. */
static void forget_oldest(bt_flight *flight) {
    uint64_t number = flight->packets.first;
    const packet *oldest = packet_at(flight, number);
    if (oldest->fate == UNDECIDED) give_up(flight, number);
    if (oldest->fate == ACKED || oldest->missed) flight->recent_packets++;
    if (oldest->fate == LOST && oldest->missed) flight->recent_losses++;
    if (flight->recent_packets >= LOSS_MEMORY_PACKETS) {
        flight->recent_packets /= 2;
        flight->recent_losses /= 2;
    }
    bt_tape_drop_before(&flight->packets, number + 1);
    flight->undecided = BT_MAX(flight->undecided, number + 1);
}

bool bt_flight_reserve(const baton_allocator *allocator, bt_flight *flight) {
    return bt_tape_reserve(allocator, &flight->packets, 1);
}

void bt_flight_sent(const baton_allocator *allocator, bt_flight *flight, size_t bytes, bool prompt,
                    const bt_cargo *cargo, uint64_t now_us) {
    packet *sent = bt_tape_add(allocator, &flight->packets, 1);
    BT_ASSERT(sent);
    bool idle = flight->in_flight_bytes < IDLE_BYTES;
    /* Field by field: clearing the whole record first costs more than all the rest. */
    sent->sent_us = now_us;
    sent->delivered = bt_pipe_mark(&flight->congestion.pipe, idle, now_us);
    sent->bytes = (uint16_t)bytes;
    sent->fate = UNDECIDED;
    sent->prompt = prompt;
    sent->backlogged = flight->congestion.backlogged;
    sent->missed = false;
    sent->cargo.count = 0;
    bt_meter_add(&flight->meter, bytes, now_us);
    bt_pacer_spend(&flight->congestion.pacer, bytes);
    flight->in_flight_bytes += bytes;
    if (cargo->count) {
        sent->cargo = *cargo;
        flight->carriers++;
        flight->probe_from_us = now_us;
        if (flight->probe_packets) flight->probe_packets--;
    }
    if (bt_tape_count(&flight->packets) > MOST_PACKETS) forget_oldest(flight);
}

/* When to give up a packet that is older than one that was acknowledged. */
static uint64_t lost_at_us(const bt_flight *flight, uint64_t number) {
    const packet *sent = packet_at(flight, number);
    const bt_round_trip *trip = &flight->round_trip;
    /* No ack has spoken of it: the long one may have been lost, and the next will tell. */
    if (!sent->missed) return sent->sent_us + 2 * bt_round_trip_overdue_us(trip);
    if (!flight->reordering_us && flight->acked_end - number > REORDERED_PACKETS) return 0;
    uint64_t lateness_us = BT_MAX(trip->smoothed_us / 8, (uint64_t)LEAST_LATENESS_US);
    return sent->sent_us + trip->smoothed_us + BT_MAX(lateness_us, flight->reordering_us);
}

static void find_losses(bt_flight *flight, uint64_t now_us) {
    flight->loss_due_us = UINT64_MAX;
    for (uint64_t number = flight->undecided; number < flight->acked_end; number++) {
        const packet *sent = packet_at(flight, number);
        if (sent->fate == UNDECIDED) {
            uint64_t due_us = lost_at_us(flight, number);
            if (due_us <= now_us) {
                give_up(flight, number);
            } else if (sent->cargo.count) {
                flight->loss_due_us = BT_MIN(flight->loss_due_us, due_us);
            }
        }
        if (number == flight->undecided && sent->fate != UNDECIDED) flight->undecided++;
    }

    uint64_t memory_us = 2 * bt_round_trip_overdue_us(&flight->round_trip);
    while (flight->packets.first < flight->undecided) {
        const packet *oldest = packet_at(flight, flight->packets.first);
        if (oldest->fate == LOST && now_us - oldest->sent_us < memory_us) break;
        forget_oldest(flight);
    }
}

/* A packet that was given up has come after all, so wait longer for the next. */
static void allow_for_reordering(bt_flight *flight, uint64_t took_us) {
    uint64_t usual_us = flight->round_trip.smoothed_us;
    uint64_t late_us = BT_MIN(BT_MAX(took_us, usual_us + 1) - usual_us, usual_us / 2 + 1);
    flight->reordering_us = BT_MAX(flight->reordering_us, late_us);
}

/* Adds a packet that the ack speaks of to the report. They are taken newest first. */
static void take_verdict(bt_flight *flight, uint64_t number, bool arrived,
                         bt_delivery_report *report, uint64_t now_us) {
    packet *sent = packet_at(flight, number);
    if (sent->fate == ACKED) return;
    if (!arrived) {
        sent->missed = true;
        return;
    }
    if (sent->fate == LOST && sent->missed) allow_for_reordering(flight, now_us - sent->sent_us);
    decide(flight, sent, ACKED);
    for (size_t i = 0; i < sent->cargo.count; i++) {
        unsigned stream = sent->cargo.streams[i];
        bt_outbox_acked(&flight->outboxes[stream], sent->cargo.numbers[i]);
        if (bt_outbox_queued_bytes(&flight->outboxes[stream]) == 0)
            flight->filled &= ~(1U << stream);
    }
    if (report->bytes == 0) {
        report->then = sent->delivered;
        report->backlogged = sent->backlogged;
    }
    report->bytes += sent->bytes;
}

static void measure_round_trip(bt_flight *flight, const packet *sent, unsigned delay_ms,
                               uint64_t now_us) {
    uint64_t took_us = now_us - sent->sent_us;
    uint64_t delay_us = (uint64_t)delay_ms * 1000;
    if (delay_ms == BT_ACK_DELAY_UNKNOWN || delay_us > took_us) return;
    bt_round_trip_sample(&flight->round_trip, took_us - delay_us);
    bt_pipe_note_round_trip(&flight->congestion.pipe, took_us - delay_us, now_us);
    if (sent->prompt) bt_round_trip_note_ack_delay(&flight->round_trip, delay_us);
}

/* Whether the packet `back` before the newest has arrived. */
static bool ack_bit(const bt_header *header, bt_span long_ack, size_t back) {
    if (back == 0) return true;
    size_t at = (back - 1) / 8;
    unsigned bits = at < BT_HEADER_ACK_BYTES ? header->ack_earlier[at]
                                             : long_ack.data[at - BT_HEADER_ACK_BYTES];
    return (bits >> (back - 1) % 8 & 1) != 0;
}

bool bt_flight_take_ack(bt_flight *flight, const bt_header *header, bt_span long_ack,
                        uint64_t now_us) {
    uint64_t newest = bt_expand_counter(header->ack_newest, bt_packet_number_bits(header->wide_ack),
                                        flight->acked_end);
    if (newest >= flight->packets.end) return false;
    if (newest >= flight->acked_end) {
        flight->acked_end = newest + 1;
        if (bt_tape_holds(&flight->packets, newest)) {
            measure_round_trip(flight, packet_at(flight, newest), header->ack_delay_ms, now_us);
        }
    }

    bt_delivery_report report = {0};
    size_t reach = 8 * (BT_HEADER_ACK_BYTES + long_ack.length);
    for (size_t back = 0; back <= reach && bt_tape_holds(&flight->packets, newest - back); back++) {
        take_verdict(flight, newest - back, ack_bit(header, long_ack, back), &report, now_us);
    }
    find_losses(flight, now_us);
    if (report.bytes == 0) return true;

    flight->probes = 0;
    report.in_flight_bytes = flight->in_flight_bytes;
    report.loss = flight->recent_packets < TRUSTED_PACKETS ? 0 : bt_flight_loss(flight);
    bt_congestion_acked(&flight->congestion, &report, now_us);
    return true;
}

static uint64_t probe_due_us(const bt_flight *flight) {
    if (flight->carriers == 0) return UINT64_MAX;
    uint64_t wait_us = bt_round_trip_overdue_us(&flight->round_trip);
    uint64_t backoff_us = BT_MIN(wait_us << flight->probes, (uint64_t)LONGEST_BACKOFF_US);
    return flight->probe_from_us + BT_MAX(wait_us, backoff_us);
}

/* Sends the oldest segments again. Their ack shows what else is missing. */
static void probe(bt_flight *flight, uint64_t now_us) {
    flight->probe_packets = 0;
    for (uint64_t number = flight->undecided;
         number < flight->packets.end && flight->probe_packets < PROBE_PACKETS; number++) {
        const packet *sent = packet_at(flight, number);
        if (sent->fate != UNDECIDED || sent->cargo.count == 0) continue;
        give_up(flight, number);
        /* A packet whose segments all went out again since then leaves nothing to send. */
        for (size_t i = 0; i < sent->cargo.count; i++) {
            if (flight->outboxes[sent->cargo.streams[i]].lost == 0) continue;
            flight->probe_packets++;
            break;
        }
    }
    flight->probe_from_us = now_us;
    if (flight->probes < MOST_PROBE_DOUBLINGS) flight->probes++;
}

void bt_flight_run_timers(bt_flight *flight, uint64_t now_us) {
    if (now_us >= flight->loss_due_us) find_losses(flight, now_us);
    if (now_us >= probe_due_us(flight)) probe(flight, now_us);
}

uint64_t bt_flight_clear_us(const bt_flight *flight) {
    /* Unreliable messages may fill the window, but never shut the streams out. */
    size_t in_flight_bytes = flight->carriers < LEAST_CARRIERS ? 0 : flight->in_flight_bytes;
    return bt_congestion_clear_us(&flight->congestion, in_flight_bytes);
}

uint64_t bt_flight_due_us(const bt_flight *flight) {
    uint64_t probe_us = probe_due_us(flight);
    return BT_MIN(flight->loss_due_us, probe_us);
}

double bt_flight_loss(const bt_flight *flight) {
    return flight->recent_packets ? (double)flight->recent_losses / flight->recent_packets : 0;
}

/* Enough that about one segment in a thousand, or fewer, waits for its loss to show. */
unsigned bt_flight_spares(const bt_flight *flight) {
    if (flight->recent_packets < TRUSTED_PACKETS) return flight->recent_losses ? 2 : 1;
    unsigned lost_per_1000 = 1000 * flight->recent_losses / flight->recent_packets;
    if (lost_per_1000 < 3) return 0;
    if (lost_per_1000 < 20) return 1;
    return lost_per_1000 < 150 ? 2 : 3;
}
