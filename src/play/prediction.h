/* Predicted types. Each machine numbers its samples of input, and each predicted entity has a
 * hidden field with the last of its owner's that the host has applied. So a state says exactly
 * which of the owner's steps it lacks, whoever is host by then. */
#ifndef BT_PLAY_PREDICTION_H
#define BT_PLAY_PREDICTION_H

#include "play/feeds.h"
#include "play/offsets.h"
#include "play/walk.h"

enum {
    BT_PREDICTED_TICKS = 256 /* An owner that is further ahead than this loses its oldest input. */
};

typedef struct bt_prediction {
    bt_scope scope;
    bt_input_log log;   /* This machine's. */
    uint64_t at;        /* The last of those that this machine's world has had applied. */
    uint64_t first_run; /* Those above it have never been applied here. */
    bt_walk walk;
    uint32_t spawns; /* By this machine's player, in this round. */

    /* On a member. */
    bool has_truth;
    bool uncovered;       /* The world has the truth, for the session to work on. */
    bool correcting;      /* It has had it since `present` was saved, and is not level again yet. */
    size_t notices;       /* That waited when that began. */
    uint64_t owned_since; /* No input up to here has been sent. */
    uint64_t sent;
    uint64_t corrected_from; /* The present descends from the ring here, and from none before. */
    bt_snapshot truth, present;
    bt_snapshot ring[BT_PREDICTED_TICKS]; /* After each input. */
    bt_offsets offsets;
    baton_prediction_status status;

    /* On the host. */
    uint64_t term; /* In which it last was. */
    bt_feeds feeds;
    uint32_t round, rounds;
    uint64_t own_due; /* The inputs of its own that this tick applies, which end at the newest. */
} bt_prediction;

struct bt_play;

/* prediction.c, which is the owner's half. Errors: MEMORY. */
baton_result bt_prediction_start(struct bt_play *play);
void bt_prediction_free(struct bt_play *play);
void bt_prediction_uncover(struct bt_play *play);
void bt_prediction_cover(struct bt_play *play);
/* Takes this tick's sample. */
void bt_prediction_advance(struct bt_play *play);
/* The next step of this tick, or of a correction. */
bool bt_prediction_take_step(struct bt_play *play, baton_event *event);
void bt_prediction_send(struct bt_play *play);
/* The last input that every entity of this machine's has had from the host. */
uint64_t bt_prediction_acknowledged(const bt_prediction *prediction, const bt_snapshot *truth);

/* authority.c, which is the host's. */
/* Notices that this machine has become the host, or is so no more. */
void bt_authority_follow_role(struct bt_play *play);
void bt_authority_advance(struct bt_play *play);
bool bt_authority_take_step(struct bt_play *play, baton_event *event);
void bt_authority_end_tick(struct bt_play *play);

/* predicted_step.c, which both share. A `number` of 0 is a step with no input. */
void bt_predicted_step_begin(struct bt_play *play, const bt_row *row, const bt_input_log *log,
                             uint64_t number, baton_event *event);

#endif
