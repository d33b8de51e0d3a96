/* Whether a forecast is there is as good as random, so those that are not are listed without a
 * branch, and then made together. */
#include "replicate/forecasts.h"

#include "base/error.h"

#include <string.h>

enum {
    CELLS_A_DIGEST = 2,
    MOST_CELLS = 1 << 15
};

void bt_forecasts_free(const baton_allocator *allocator, bt_forecasts *forecasts) {
    bt_free(allocator, forecasts->cells.items);
    bt_free(allocator, forecasts->missing.items);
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

static inline bt_forecast *cell_of(shelf from, const bt_rider *rider) {
    return &from.cells[(from.first + rider->digest) & from.mask];
}

static inline void hand_out(const bt_forecast *cell, bt_quad_columns to, size_t at) {
    to.fields[at] = cell->fields;
    to.symbols[at] = cell->symbols;
    to.errors[at] = cell->errors;
}

baton_result bt_forecasts_find(const baton_allocator *allocator, bt_forecasts *forecasts,
                               const bt_digests *digests, const bt_outlook *outlook,
                               const bt_platoon *platoon, const uint32_t *positions,
                               bt_quad_columns to) {
    const size_t count = platoon->riders.count;
    if ((forecasts->round != digests->past.round && !begin_round(allocator, forecasts, digests)) ||
        !BT_RESERVE(allocator, forecasts->missing, count)) {
        return BATON_ERROR_MEMORY;
    }
    const uint32_t digest_count = (uint32_t)digests->all.count;
    const size_t index = index_of(forecasts, outlook, digest_count);
    const shelf kept = {forecasts->cells.items, (uint32_t)index * digest_count,
                        (uint32_t)forecasts->cells.count - 1, forecasts->serials[index]};
    const bt_rider *riders = platoon->riders.items;
    uint32_t *restrict missing = forecasts->missing.items;
    size_t missed = 0;
    for (size_t i = 0; i < count; i++) {
        const bt_forecast *cell = cell_of(kept, &riders[i]);
        bool is_missing = cell->tag != kept.serial + riders[i].digest;
        hand_out(cell, to, positions[i]);
        missing[missed] = (uint32_t)i;
        missed += is_missing;
    }

    const bt_past past = {.ring = digests->past.ring, .capacity = digests->past.capacity};
    const bt_outlook from = *outlook;
    const uint64_t shown = platoon->type->motion & ~from.hidden;
    const bt_quad_form form = platoon->type->quads[from.quad];
    for (const uint32_t *i = missing; i < missing + missed; i++) {
        const bt_rider *rider = &riders[*i];
        const bt_snapshot *now = bt_past_at(&past, rider->snapshot);
        bt_track track;
        bt_forecast *cell = cell_of(kept, rider);
        cell->tag = kept.serial + rider->digest;
        cell->fields = bt_recall_track(&past, now, &from, &form, &track) & shown;
        cell->errors = bt_track_errors(&track, &form, &from.weights, &now->quads[from.quad]);
        cell->symbols = bt_symbols_of(&form, cell->fields, cell->errors);
        hand_out(cell, to, positions[*i]);
    }
    return BATON_OK;
}
