/* Play is these parts, each with its own header. */
#ifndef BT_PLAY_STATE_H
#define BT_PLAY_STATE_H

#include "play/controllers.h"
#include "play/step.h"
#include "session/play_hooks.h"

/* Where a tick has got to. Its events come in this order. */
typedef enum bt_play_phase {
    BT_PLAY_IDLE,
    BT_PLAY_SAMPLING,
    BT_PLAY_STEPPING,
    BT_PLAY_TICK_DUE
} bt_play_phase;

typedef struct bt_play {
    bt_play_hooks hooks;
    baton_session *session;
    baton_world *world;
    const baton_allocator *allocator;
    const bt_layout *layout;
    baton_play_config config;

    bt_play_phase phase;
    bt_controllers controllers;
    struct bt_match *match; /* NULL unless the schema has a rollback type. */
    bt_step step; /* The one that the game is running; its entity is 0 if there is none. */
} bt_play;

/* Errors: ARGUMENT for no session, and STATE for one without play. */
baton_result bt_play_of(const baton_session *session, bt_play **play);

#endif
