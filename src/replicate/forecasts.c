/* Whether a forecast is there is as good as random, so those that are not are listed without a
 * branch, and then made together. */
#include "replicate/forecasts.h"

#include "base/error.h"

#include <string.h>

enum {
    BATCH = 64, /* Riders whose missing forecasts are made together. */
    CELLS_A_DIGEST = 2,
    MOST_CELLS = 1 << 15
};

void bt_forecasts_free(const baton_allocator *allocator, bt_forecasts *forecasts) {
    bt_free(allocator, forecasts->cells.items);
}

static void forget_all(bt_forecasts *forecasts) {
    memset(forecasts->cells.items, 0, forecasts->cells.count * sizeof(bt_forecast));
    forecasts->last_serial = 0;
    forecasts->outlook_count = 0;
}

static bool begin_round(const baton_allocator *allocator, bt_forecasts *forecasts,
                        const bt_digests *digests) {
    size_t wanted = BT_MIN(CELLS_A_DIGEST * digests->all.count, MOST_CELLS - 1);
    if (wanted >= forecasts->cells.count) {
        size_t cells = (size_t)1 << bt_bit_width(wanted);
        if (!BT_RESERVE(allocator, forecasts->cells, cells)) return false;
        forecasts->cells.count = cells;
        forget_all(forecasts);
    }
    forecasts->round = digests->past.round;
    forecasts->outlook_count = 0;
    return true;
}

/* No two outlooks have a tag in common, nor has any a tag of 0. */
static size_t index_of(bt_forecasts *forecasts, const bt_outlook *outlook, uint32_t digest_count) {
    for (size_t i = 0; i < BT_MIN(forecasts->outlook_count, BT_OUTLOOKS); i++) {
        if (memcmp(&forecasts->outlooks[i], outlook, sizeof *outlook) == 0) return i;
    }
    if (digest_count > UINT32_MAX - forecasts->last_serial) forget_all(forecasts);
    size_t index = forecasts->outlook_count++ % BT_OUTLOOKS;
    forecasts->outlooks[index] = *outlook;
    forecasts->serials[index] = forecasts->last_serial + 1;
    forecasts->last_serial += digest_count;
    return index;
}

/* One outlook's cells. */
typedef struct shelf {
    bt_forecast *cells;
    uint32_t first, mask, serial;
} shelf;

static inline bt_forecast *cell_of(const shelf *from, const bt_rider *rider) {
    return &from->cells[(from->first + rider->digest) & from->mask];
}

static inline void hand_out(const bt_forecast *cell, const bt_quad_columns *to, size_t at) {
    to->fields[at] = cell->fields;
    to->symbols[at] = cell->symbols;
    to->errors[at] = cell->errors;
}

/* A walk back from an entity's snapshot, to those of its viewer's three samples. */
typedef struct walk {
    const bt_snapshot *samples[3];
    uint64_t fields; /* Those that have changed since the newest. */
    const bt_snapshot *now;
} walk;

/* Each step waits for memory, so all take it before any takes the next. */
static inline void walk_back(const bt_past *past, const bt_outlook *outlook, walk *restrict first,
                             size_t count) {
    walk *const end = first + count;
    for (walk *each = first; each < end; each++) {
        each->fields = each->now->fields;
        each->samples[0] = bt_past_at(past, each->now->previous);
    }
    for (uint32_t left = outlook->rounds[0]; left > 1; left--) {
        for (walk *each = first; each < end; each++) {
            each->fields |= each->samples[0]->fields;
            each->samples[0] = bt_past_at(past, each->samples[0]->previous);
        }
    }
    for (size_t sample = 1; sample < 3; sample++) {
        for (size_t from = sample - 1, left = outlook->rounds[sample]; left > 0;
             left--, from = sample) {
            for (walk *each = first; each < end; each++) {
                each->samples[sample] = bt_past_at(past, each->samples[from]->previous);
                bt_prefetch(each->samples[sample], 1);
            }
        }
    }
}

static inline bt_track track_of(const walk *walked, size_t quad, const bt_quad_form *form) {
    bt_quad newest = walked->samples[0]->quads[quad];
    bt_quad second = walked->samples[1]->quads[quad];
    return (bt_track){newest, bt_quad_step(form, second, newest),
                      bt_quad_step(form, walked->samples[2]->quads[quad], second)};
}

void bt_recall_track(const bt_past *past, uint32_t snapshot, const bt_outlook *outlook,
                     const bt_quad_form *form, bt_track *track) {
    walk alone = {.now = bt_past_at(past, snapshot)};
    walk_back(past, outlook, &alone, 1);
    *track = track_of(&alone, outlook->quad, form);
}

/* Some riders, and where what is found for them goes. */
typedef struct batch {
    const bt_type *type;
    const bt_rider *riders;
    const uint32_t *positions;
    size_t count;
    bt_quad_columns to;
} batch;

static void find_batch(shelf kept, const bt_past *past, const bt_outlook *outlook, batch wanted) {
    uint32_t missing[BATCH];
    size_t missed = 0;
    for (size_t i = 0; i < wanted.count; i++) {
        const bt_forecast *cell = cell_of(&kept, &wanted.riders[i]);
        bool is_missing = cell->tag != kept.serial + wanted.riders[i].digest;
        hand_out(cell, &wanted.to, wanted.positions[i]);
        missing[missed] = (uint32_t)i;
        missed += is_missing;
    }
    walk walks[BATCH];
    for (size_t i = 0; i < missed; i++)
        walks[i].now = bt_past_at(past, wanted.riders[missing[i]].snapshot);
    walk_back(past, outlook, walks, missed);

    const size_t quad = outlook->quad;
    const bt_quad_weights weights = outlook->weights;
    const bt_quad_form form = wanted.type->quads[quad];
    const uint64_t shown = wanted.type->motion & ~outlook->hidden;
    for (size_t i = 0; i < missed; i++) {
        const bt_rider *rider = &wanted.riders[missing[i]];
        bt_track track = track_of(&walks[i], quad, &form);
        bt_forecast *cell = cell_of(&kept, rider);
        cell->tag = kept.serial + rider->digest;
        cell->fields = walks[i].fields & shown;
        cell->errors = bt_track_errors(&track, &form, &weights, &walks[i].now->quads[quad]);
        cell->symbols = bt_symbols_of(&form, cell->fields, cell->errors);
        hand_out(cell, &wanted.to, wanted.positions[missing[i]]);
    }
}

baton_result bt_forecasts_find(const baton_allocator *allocator, bt_forecasts *forecasts,
                               const bt_digests *digests, const bt_outlook *outlook,
                               const bt_platoon *platoon, const uint32_t *positions,
                               bt_quad_columns to) {
    BT_ASSERT(outlook->rounds[0] && outlook->rounds[1] && outlook->rounds[2]);
    if (forecasts->round != digests->past.round && !begin_round(allocator, forecasts, digests)) {
        return BATON_ERROR_MEMORY;
    }
    const uint32_t digest_count = (uint32_t)digests->all.count;
    const size_t index = index_of(forecasts, outlook, digest_count);
    const shelf kept = {forecasts->cells.items, (uint32_t)index * digest_count,
                        (uint32_t)forecasts->cells.count - 1, forecasts->serials[index]};
    for (size_t at = 0; at < platoon->riders.count; at += BATCH) {
        batch wanted = {platoon->type, platoon->riders.items + at, positions + at,
                        BT_MIN(platoon->riders.count - at, BATCH), to};
        find_batch(kept, &digests->past, outlook, wanted);
    }
    return BATON_OK;
}
