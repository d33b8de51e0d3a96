/* Play is these parts, each with its own header. */
#ifndef BT_PLAY_STATE_H
#define BT_PLAY_STATE_H

#include "play/controllers.h"
#include "play/match.h"
#include "play/messages.h"
#include "play/playback.h"
#include "play/prediction.h"
#include "play/recorder.h"
#include "play/rewind.h"
#include "play/step.h"
#include "session/play_hooks.h"

/* Where a tick has got to. Its events come in this order. */
typedef enum bt_play_phase {
    BT_PLAY_IDLE,
    BT_PLAY_SAMPLING,
    BT_PLAY_MATCHING,
    BT_PLAY_PREDICTING,
    BT_PLAY_REPLAYING, /* In place of those three. */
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
    uint64_t ticks_taken;      /* Since the last send. */
    bt_prediction *prediction; /* These two are NULL unless the schema has such a type. */
    bt_match *match;
    bt_rewind rewind;
    bt_recorder *recorder; /* Or NULL. */
    bt_playback *playback; /* NULL unless the session is a replay. */
    bt_step step;          /* The one that the game is running; its entity is 0 if there is none. */
} bt_play;

/* Errors: ARGUMENT for no session, and STATE for one without play. */
baton_result bt_play_of(const baton_session *session, bt_play **play);

#endif
