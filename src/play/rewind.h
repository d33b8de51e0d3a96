/* Lag compensation. A member draws between the two states that it got on either side of the drawn
 * moment, so its request names those two, and the host blends the same ones. */
#ifndef BT_PLAY_REWIND_H
#define BT_PLAY_REWIND_H

#include "play/history.h"

enum {
    BT_REMEMBERED_STATES = 64
};

typedef struct bt_rewind {
    uint64_t state_ticks[BT_REMEMBERED_STATES]; /* A ring of those that this machine has shown. */
    uint64_t states, state_term;

    uint64_t term; /* In which the history is kept. */
    bt_history history;
    baton_world *past;
} bt_rewind;

struct bt_play;

void bt_rewind_free(bt_rewind *rewind);
void bt_rewind_note_state(struct bt_play *play);
void bt_rewind_end_tick(struct bt_play *play);

#endif
