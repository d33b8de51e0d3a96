/* Progress and speed, on standard error. */
#ifndef BT_CLI_SIM_PROGRESS_H
#define BT_CLI_SIM_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct bt_progress {
    bool terminal;
    double began_s, shown_s; /* `shown_s` is 0 until a line has been. */
} bt_progress;

bt_progress bt_progress_begin(void);
/* A terminal has one line that is rewritten, and anything else a new line every few seconds. */
void bt_progress_show(bt_progress *progress, uint64_t seed, uint64_t last_seed);
/* Replaces that line with the speed. */
void bt_progress_end(const bt_progress *progress, uint64_t simulated_us);

#endif
