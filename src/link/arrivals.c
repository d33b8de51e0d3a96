/* The window is a ring of bits, indexed by packet number. */
#include "link/arrivals.h"

#include "base/numbers.h"

enum {
    HEADER_BITS = 8 * BT_HEADER_ACK_BYTES,
    PROMPT_PACKETS = 4, /* This many are a transfer, which runs on its acks. */
    PROMPT_WAIT_US = 50000,
    LAZY_PACKETS = 64,
    LAZY_WAIT_US = 200000
};

_Static_assert(HEADER_BITS + 8 * BT_MAX_LONG_ACK_BYTES < BT_REPLAY_WINDOW, "acks fit the window");

static size_t word_of(uint64_t number) {
    return (size_t)(number % BT_REPLAY_WINDOW / 64);
}

static uint64_t bit_of(uint64_t number) {
    return (uint64_t)1 << (number % 64);
}

static bool was_seen(const bt_arrivals *arrivals, uint64_t number) {
    return (arrivals->seen[word_of(number)] & bit_of(number)) != 0;
}

void bt_arrivals_start(bt_arrivals *arrivals, uint64_t first_number) {
    *arrivals = (bt_arrivals){.end = first_number};
    for (size_t i = 0; i < BT_ACK_REPEATS; i++) arrivals->oldest[i] = UINT64_MAX;
}

bool bt_arrivals_is_new(const bt_arrivals *arrivals, uint64_t number) {
    if (number >= arrivals->end) return true;
    return arrivals->end - number <= BT_REPLAY_WINDOW && !was_seen(arrivals, number);
}

static void advance(bt_arrivals *arrivals, uint64_t number) {
    uint64_t skipped = BT_MIN(number - arrivals->end, (uint64_t)BT_REPLAY_WINDOW);
    for (uint64_t missing = number - skipped; missing < number; missing++) {
        arrivals->seen[word_of(missing)] &= ~bit_of(missing);
    }
    arrivals->end = number + 1;
}

void bt_arrivals_note(bt_arrivals *arrivals, const bt_header *header, bool empty, uint64_t now_us) {
    uint64_t number = header->number;
    if (header->prompt && number != arrivals->end) arrivals->gap = true;
    if (number >= arrivals->end) {
        advance(arrivals, number);
        arrivals->any = true;
        arrivals->newest_was_wide = header->wide_number;
        arrivals->newest_was_timed = true;
        arrivals->newest_us = now_us;
    }
    arrivals->seen[word_of(number)] |= bit_of(number);

    if (empty && !header->prompt) return;
    arrivals->oldest[0] = BT_MIN(arrivals->oldest[0], number);
    if (arrivals->waiting++ == 0) arrivals->waiting_since_us = now_us;
    if (header->prompt && arrivals->waiting_prompt++ == 0) arrivals->prompt_since_us = now_us;
}

void bt_arrivals_forget_time(bt_arrivals *arrivals) {
    arrivals->newest_was_timed = false;
}

uint64_t bt_arrivals_ack_due_us(const bt_arrivals *arrivals, bool busy) {
    if (arrivals->waiting == 0) return UINT64_MAX;
    if (arrivals->waiting >= LAZY_PACKETS) return 0;
    if (arrivals->waiting_prompt == 0) return arrivals->waiting_since_us + LAZY_WAIT_US;
    if (!busy || arrivals->gap || arrivals->waiting_prompt >= PROMPT_PACKETS) return 0;
    return arrivals->prompt_since_us + PROMPT_WAIT_US;
}

/* Bit 0 is for the packet `back` before the newest, and each later bit for the one before. */
static void write_bits(const bt_arrivals *arrivals, uint64_t back, uint8_t *bits, size_t length) {
    for (size_t i = 0; i < length; i++, back += 8) {
        /* The ring runs the other way, so take eight bits of it and turn them round. */
        uint64_t oldest = arrivals->end - back - 8;
        unsigned shift = (unsigned)(oldest % 64);
        uint64_t eight = arrivals->seen[word_of(oldest)] >> shift;
        if (shift > 56) eight |= arrivals->seen[word_of(oldest + 7)] << (64 - shift);
        eight = (eight & 0xF0) >> 4 | (eight & 0x0F) << 4;
        eight = (eight & 0xCC) >> 2 | (eight & 0x33) << 2;
        bits[i] = (uint8_t)((eight & 0xAA) >> 1 | (eight & 0x55) << 1);
    }
}

void bt_arrivals_fill_header(const bt_arrivals *arrivals, bt_header *header, uint64_t now_us) {
    if (!arrivals->any) return;
    header->has_ack = true;
    header->wide_ack = arrivals->newest_was_wide;
    header->ack_newest = arrivals->end - 1;
    uint64_t delay_ms =
        arrivals->newest_was_timed ? (now_us - arrivals->newest_us) / 1000 : UINT64_MAX;
    header->ack_delay_ms = (uint8_t)BT_MIN(delay_ms, (uint64_t)BT_ACK_DELAY_UNKNOWN);
    write_bits(arrivals, 1, header->ack_earlier, sizeof header->ack_earlier);
}

size_t bt_arrivals_long_ack(const bt_arrivals *arrivals, uint8_t bits[BT_MAX_LONG_ACK_BYTES]) {
    if (arrivals->waiting == 0) return 0;
    uint64_t oldest = UINT64_MAX;
    for (size_t i = 0; i < BT_ACK_REPEATS; i++) oldest = BT_MIN(oldest, arrivals->oldest[i]);
    uint64_t reach = arrivals->end - 1 - oldest;
    if (reach <= HEADER_BITS) return 0;
    size_t length = (size_t)BT_MIN((reach - HEADER_BITS + 7) / 8, (uint64_t)BT_MAX_LONG_ACK_BYTES);
    write_bits(arrivals, 1 + HEADER_BITS, bits, length);
    return length;
}

void bt_arrivals_acked(bt_arrivals *arrivals) {
    if (arrivals->waiting == 0) return;
    for (size_t i = BT_ACK_REPEATS - 1; i > 0; i--) arrivals->oldest[i] = arrivals->oldest[i - 1];
    arrivals->oldest[0] = UINT64_MAX;
    arrivals->waiting = arrivals->waiting_prompt = 0;
    arrivals->gap = false;
}
