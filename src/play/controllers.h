/* This machine's controllers: what the game has set, and the sample that this tick took of it. */
#ifndef BT_PLAY_CONTROLLERS_H
#define BT_PLAY_CONTROLLERS_H

#include "world/rows.h"

#include <baton/events.h>
#include <baton/play.h>

struct bt_play;

/* One machine's input for one tick: a packed input for each controller, side by side. */
typedef struct bt_sample {
    const uint8_t *inputs;
    uint32_t count;
} bt_sample;

typedef struct bt_controllers {
    uint32_t wanted;
    uint32_t count, asked; /* In this tick. The count is 0 while this machine has no player. */
    uint8_t held[BATON_MAX_CONTROLLERS * BATON_MAX_INPUT_BYTES];
    uint8_t taken[BATON_MAX_CONTROLLERS * BATON_MAX_INPUT_BYTES];
} bt_controllers;

void bt_controllers_start(struct bt_play *play);
void bt_controllers_begin_tick(struct bt_play *play);
/* The tick's next BATON_EVENT_INPUT. With none left, it takes the sample and returns false. */
bool bt_controllers_take_event(struct bt_play *play, baton_event *event);

static inline bt_sample bt_controllers_sample(const bt_controllers *controllers) {
    return (bt_sample){controllers->taken, controllers->count};
}

/* Which of its owner's controllers steers the entity, from 1. */
uint32_t bt_controller_of(const bt_row *row);
/* The defaults, for a controller that the sample lacks. */
const uint8_t *bt_sample_input(const bt_input_layout *layout, bt_sample sample,
                               uint32_t controller);
/* Errors: ARGUMENT. */
baton_result bt_find_input(const bt_input_layout *layout, baton_input input,
                           const bt_input_field **field);

#endif
