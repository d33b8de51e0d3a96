/* One machine's recent samples of input, by number, and runs of them on the wire. */
#ifndef BT_PLAY_INPUT_LOG_H
#define BT_PLAY_INPUT_LOG_H

#include "base/bits.h"
#include "play/controllers.h"

enum {
    BT_LOGGED_INPUTS = 512
};

typedef struct bt_input_log {
    const bt_input_layout *layout;
    uint8_t *slots;
    uint64_t newest; /* Its owner may set this, and then knows what is before it. */
} bt_input_log;

/* Errors: MEMORY. Free its `slots`. */
baton_result bt_input_log_start(bt_input_log *log, const baton_allocator *allocator,
                                const bt_input_layout *layout);
void bt_input_log_add(bt_input_log *log, bt_sample sample);
/* It lives until BT_LOGGED_INPUTS more have been added. */
bt_sample bt_input_log_at(const bt_input_log *log, uint64_t number);
bool bt_samples_equal(const bt_input_layout *layout, bt_sample a, bt_sample b);

/* In these two, a run's first sample always fits, and the bit that repeats one is not counted.
 * The earliest number, from `first` on, from which a run to the newest fits that many bytes. */
uint64_t bt_input_log_reach(const bt_input_log *log, uint64_t first, size_t bytes);
/* How many of the `count` samples from `first` on fit that many bytes as a run. */
size_t bt_input_log_fit(const bt_input_log *log, uint64_t first, size_t count, size_t bytes);
void bt_run_write(bt_bit_writer *writer, const bt_input_log *log, uint64_t first, size_t count);

/* Start with one that is all zero. */
typedef struct bt_run_reader {
    uint32_t count;
    uint8_t inputs[BATON_MAX_CONTROLLERS * BATON_MAX_INPUT_BYTES];
} bt_run_reader;

/* The run's next sample. It is sound unless the reader has failed. */
bt_sample bt_run_read(bt_bit_reader *reader, const bt_input_layout *layout, bt_run_reader *run);

#endif
