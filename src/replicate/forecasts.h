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

/* Gives the track that the viewer has of what has this snapshot now. */
void bt_recall_track(const bt_past *past, uint32_t snapshot, const bt_outlook *outlook,
                     const bt_quad_form *form, bt_track *track);

#endif
