/* One step of one entity: handing it to the game, and what the game may ask about it. */
#ifndef BT_PLAY_STEP_H
#define BT_PLAY_STEP_H

#include "play/controllers.h"
#include "world/rights.h"

typedef struct bt_step {
    baton_entity entity;
    bt_sample sample; /* Its owner's, which lives until the step ends; all zero for none. */
    uint64_t number, seed;
    bool again;
    const bt_rights *rights; /* Their context is the bt_play. NULL for the usual rules. */
    uint32_t controller;     /* bt_step_begin fills these two in. */
    baton_player owner;
} bt_step;

/* Makes `event` the BATON_EVENT_STEP of an entity that exists. The step ends with the event. */
void bt_step_begin(struct bt_play *play, const bt_step *step, baton_event *event);
/* Keeps the groups of writes that the game left open. It does nothing if no step is running. */
void bt_step_end(struct bt_play *play);

#endif
