/* In a run, each sample after the first starts with a bit that says whether it differs from the one
 * before. One that is written is its count of controllers, less one, as a number, and their bits.
 */
#include "play/input_log.h"

#include "base/memory.h"
#include "base/numbers.h"

#include <string.h>

static size_t stride_of(const bt_input_layout *layout) {
    return 1 + (size_t)BATON_MAX_CONTROLLERS * layout->bytes;
}

static uint8_t *slot_of(const bt_input_log *log, uint64_t number) {
    return log->slots + (number % BT_LOGGED_INPUTS * stride_of(log->layout));
}

baton_result bt_input_log_start(bt_input_log *log, const baton_allocator *allocator,
                                const bt_input_layout *layout) {
    *log = (bt_input_log){layout, bt_allocate(allocator, BT_LOGGED_INPUTS, stride_of(layout)), 0};
    return log->slots ? BATON_OK : BATON_ERROR_MEMORY;
}

/* A machine always has one controller, so that each sample has a form on the wire. */
void bt_input_log_add(bt_input_log *log, bt_sample sample) {
    if (!sample.count) sample = (bt_sample){log->layout->defaults, 1};
    uint8_t *slot = slot_of(log, ++log->newest);
    slot[0] = (uint8_t)(sample.count - 1);
    memcpy(slot + 1, sample.inputs, (size_t)sample.count * log->layout->bytes);
}

bt_sample bt_input_log_at(const bt_input_log *log, uint64_t number) {
    const uint8_t *slot = slot_of(log, number);
    return (bt_sample){slot + 1, slot[0] + 1U};
}

bool bt_samples_equal(const bt_input_layout *layout, bt_sample a, bt_sample b) {
    return a.count == b.count &&
           (!a.count || memcmp(a.inputs, b.inputs, (size_t)a.count * layout->bytes) == 0);
}

static bool changes_at(const bt_input_log *log, uint64_t number) {
    return !bt_samples_equal(log->layout, bt_input_log_at(log, number - 1),
                             bt_input_log_at(log, number));
}

static size_t bytes_at(const bt_input_log *log, uint64_t number) {
    return 1 + (size_t)bt_input_log_at(log, number).count * log->layout->bytes;
}

uint64_t bt_input_log_reach(const bt_input_log *log, uint64_t first, size_t bytes) {
    uint64_t number = log->newest;
    for (size_t spent = bytes_at(log, number); number > first; number--) {
        if (!changes_at(log, number)) continue;
        spent += bytes_at(log, number - 1);
        if (spent > bytes) break;
    }
    return number;
}

size_t bt_input_log_fit(const bt_input_log *log, uint64_t first, size_t count, size_t bytes) {
    size_t fitting = 1;
    for (size_t spent = bytes_at(log, first); fitting < count; fitting++) {
        if (!changes_at(log, first + fitting)) continue;
        spent += bytes_at(log, first + fitting);
        if (spent > bytes) break;
    }
    return fitting;
}

void bt_run_write(bt_bit_writer *writer, const bt_input_log *log, uint64_t first, size_t count) {
    const bt_input_layout *layout = log->layout;
    for (uint64_t number = first; number < first + count; number++) {
        bool changes = number == first || changes_at(log, number);
        if (number != first) bt_write_bit(writer, changes);
        if (!changes) continue;
        bt_sample sample = bt_input_log_at(log, number);
        bt_write_number(writer, sample.count - 1);
        for (size_t i = 0; i < (size_t)sample.count * layout->bytes; i++) {
            unsigned bits_left = layout->bits - (unsigned)(i % layout->bytes) * 8;
            bt_write_bits(writer, sample.inputs[i], BT_MIN(bits_left, 8));
        }
    }
}

bt_sample bt_run_read(bt_bit_reader *reader, const bt_input_layout *layout, bt_run_reader *run) {
    if (run->count && !bt_read_bit(reader)) return (bt_sample){run->inputs, run->count};
    run->count = (uint32_t)bt_read_number(reader, BATON_MAX_CONTROLLERS - 1) + 1;
    for (uint32_t controller = 0; controller < run->count; controller++) {
        uint8_t *input = run->inputs + ((size_t)controller * layout->bytes);
        for (unsigned i = 0; i < layout->bytes; i++) {
            input[i] = (uint8_t)bt_read_bits(reader, BT_MIN(layout->bits - i * 8, 8));
        }
        if (!bt_input_is_valid(layout, input)) bt_fail_bits(reader);
    }
    return (bt_sample){run->inputs, run->count};
}
