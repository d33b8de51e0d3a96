/* The errors of riders' predictions. Viewers whose baselines agree have the same errors for the
 * same entity, so each is found for the first that needs it, and kept for the rest of the round. */
#ifndef BT_REPLICATE_FORECASTS_H
#define BT_REPLICATE_FORECASTS_H

#include "replicate/column.h"
#include "replicate/digest.h"
#include "replicate/platoon.h"
#include "replicate/tuning.h"

enum {
    BT_OUTLOOKS = 32
};

/* All that the errors of one quad depend on, besides the entity. */
typedef struct bt_outlook {
    uint32_t rounds[3]; /* Back to the newest sample, and from each sample to the one before. */
    uint32_t quad;
    bt_quad_weights weights;
    uint64_t hidden; /* The motion fields that the viewer is not sent. */
} bt_outlook;

typedef struct bt_forecast {
    uint32_t tag; /* Its outlook's serial, plus its digest's index. */
    bt_symbols symbols;
    uint64_t fields; /* The motion that is not hidden, and has changed since the newest sample. */
    bt_quad errors;
} bt_forecast;

/* All zero is empty. */
typedef struct bt_forecasts {
    BT_ARRAY(bt_forecast) cells; /* A power of two. One that is wanted for another is lost. */
    bt_indices missing;
    uint64_t round;
    uint32_t last_serial;
    size_t outlook_count; /* That were met in this round. The newest are kept. */
    bt_outlook outlooks[BT_OUTLOOKS];
    uint32_t serials[BT_OUTLOOKS];
} bt_forecasts;

/* Where one quad of some updates goes. Each is indexed by an update's position. */
typedef struct bt_quad_columns {
    uint64_t *restrict fields;
    bt_symbols *restrict symbols;
    bt_quad *restrict errors;
} bt_quad_columns;

void bt_forecasts_free(const baton_allocator *allocator, bt_forecasts *forecasts);

/* Fills the columns at each rider's position. Errors: MEMORY. */
baton_result bt_forecasts_find(const baton_allocator *allocator, bt_forecasts *forecasts,
                               const bt_digests *digests, const bt_outlook *outlook,
                               const bt_platoon *platoon, const uint32_t *positions,
                               bt_quad_columns to);

/* Gives the track that a rider's viewer has, and returns the fields that have changed since. */
static inline uint64_t bt_recall_track(const bt_past *past, const bt_snapshot *now,
                                       const bt_outlook *outlook, const bt_quad_form *form,
                                       bt_track *track) {
    uint64_t fields = 0;
    const bt_snapshot *newest = now;
    for (uint32_t left = outlook->rounds[0]; left > 0; left--) {
        fields |= newest->fields;
        newest = bt_past_at(past, newest->previous);
    }
    const bt_snapshot *second = bt_past_before(past, newest, outlook->rounds[1]);
    const bt_snapshot *third = bt_past_before(past, second, outlook->rounds[2]);
    track->sample = newest->quads[outlook->quad];
    track->newer_step = bt_quad_step(form, second->quads[outlook->quad], track->sample);
    track->older_step =
        bt_quad_step(form, third->quads[outlook->quad], second->quads[outlook->quad]);
    return fields;
}

#endif
