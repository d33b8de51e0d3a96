/* Errors are found a quad at a time, for every update in turn. */
#include "replicate/updates.h"

#include "base/error.h"

void bt_updates_free(bt_updates *updates) {
    bt_free(updates->allocator, updates->fields.items);
    bt_free(updates->allocator, updates->symbols.items);
    bt_free(updates->allocator, updates->errors.items);
    bt_free(updates->allocator, updates->numbers.items);
    bt_forecasts_free(updates->allocator, &updates->forecasts);
}

static bt_moment moment_of(const bt_update_sources *from) {
    return bt_baseline_moment(from->convoy->baseline, from->type, from->frame->header.tick);
}

static bt_quad_weights weigh_quad(const bt_update_sources *from, size_t quad, bt_timing timing) {
    bt_quad_weights all = {{{0}}, {{0}}};
    for (uint64_t left = from->type->quads[quad].fields; left;) {
        const bt_field *field = bt_take_field(from->type, &left);
        bt_weights weights = bt_weigh(timing, from->tunings[field->id].chosen, moment_of(from));
        for (size_t at = field->first_lane; at < field->first_lane + field->shape.lane_count;
             at++) {
            if (at / BT_QUAD_LANES != quad) continue;
            all.newer.lanes[at % BT_QUAD_LANES] = weights.newer;
            all.older.lanes[at % BT_QUAD_LANES] = weights.older;
        }
    }
    return all;
}

/* `positions` gets the position of each source. */
static void merge(bt_updates *updates, const bt_update_sources *from,
                  uint32_t *restrict positions) {
    uint32_t *restrict places = updates->places;
    uint32_t *restrict sources = updates->sources;
    const uint32_t entry_count = (uint32_t)from->entry_count;
    const uint32_t count = (uint32_t)updates->count;
    const bt_rider *rider = from->platoon ? from->platoon->riders.items : NULL;
    for (uint32_t entry = 0, source = entry_count, at = 0; at < count; entry++, at++) {
        uint32_t place = entry < entry_count ? from->entries[entry].place : UINT32_MAX;
        for (; rider && source < count && rider->place < place; source++, rider++, at++) {
            places[at] = rider->place;
            sources[at] = source;
            positions[source] = at;
        }
        if (entry == entry_count) break;
        places[at] = place;
        sources[at] = entry;
        positions[entry] = at;
        updates->fields.items[at] = from->entries[entry].fields;
    }
}

/* Things that move together were sampled at the same ticks, and so share their weights. */
static void find_errors(const bt_update_sources *from, size_t quad, const uint32_t *positions,
                        bt_timing timing, bt_quad_weights weights, bt_quad_columns to) {
    const bt_table table = from->convoy->baseline->tables[from->type->rank];
    const bt_quad_form form = from->type->quads[quad];
    const bt_quad *quads = from->frame->quads.items;
    for (size_t i = 0; i < from->entry_count; i++) {
        const bt_entry *entry = &from->entries[i];
        const bt_tracked *entity = bt_table_entity(&table, entry->place);
        if (entity->timing != timing) {
            timing = entity->timing;
            weights = weigh_quad(from, quad, timing);
        }
        bt_quad errors =
            bt_track_errors(&entity->tracks[quad], &form, &weights, &quads[entry->quads_at + quad]);
        to.errors[positions[i]] = errors;
        to.symbols[positions[i]] = bt_symbols_of(&form, entry->fields, errors);
    }
}

static bt_outlook outlook_of(const bt_convoy *convoy) {
    const bt_milestone *committed = convoy->committed;
    return (bt_outlook){.rounds = {(uint32_t)(convoy->round - committed[0].round),
                                   (uint32_t)(committed[0].round - committed[1].round),
                                   (uint32_t)(committed[1].round - committed[2].round)}};
}

baton_result bt_updates_gather(bt_updates *updates, const bt_update_sources *from) {
    const baton_allocator *allocator = updates->allocator;
    const bt_type *type = from->type;
    size_t rider_count = from->platoon ? from->platoon->riders.count : 0;
    size_t count = updates->count = from->entry_count + rider_count;
    if (!BT_RESERVE(allocator, updates->numbers, (3 * count) + 1) ||
        !BT_RESERVE(allocator, updates->fields, count) ||
        !BT_RESERVE(allocator, updates->symbols, count * type->quad_count) ||
        !BT_RESERVE(allocator, updates->errors, count * type->quad_count)) {
        return BATON_ERROR_MEMORY;
    }
    updates->places = updates->numbers.items;
    updates->sources = updates->places + count;
    uint32_t *positions = updates->sources + count;
    merge(updates, from, positions);

    const bt_digests *digests = &from->convoy->interest->survey->digests;
    bt_timing timing = rider_count ? bt_convoy_timing(from->convoy) : 0;
    uint64_t wanted = rider_count ? from->platoon->visible : 0;
    for (size_t i = 0; i < from->entry_count; i++) wanted |= from->entries[i].fields;
    bt_outlook outlook = outlook_of(from->convoy);
    for (uint32_t quad = 0; quad < type->quad_count; quad++) {
        if (!(type->quads[quad].fields & wanted)) continue;
        bt_quad_columns to = {updates->fields.items, updates->symbols.items + (quad * count),
                              updates->errors.items + (quad * count)};
        outlook.quad = quad;
        outlook.weights = weigh_quad(from, quad, timing);
        if (rider_count > 0) {
            outlook.hidden = type->motion & ~from->platoon->visible;
            BT_TRY(bt_forecasts_find(allocator, &updates->forecasts, digests, &outlook,
                                     from->platoon, positions + from->entry_count, to));
        }
        find_errors(from, quad, positions, timing, outlook.weights, to);
    }
    return BATON_OK;
}

void bt_updates_try(const bt_update_sources *from, size_t source, bt_tuning *tuning,
                    const bt_field *field, size_t count) {
    bt_trial trial = {.field = field, .moment = moment_of(from)};
    bt_track tracks[BT_MAX_QUADS];
    if (source < from->entry_count) {
        const bt_entry *entry = &from->entries[source];
        const bt_tracked *entity =
            bt_table_entity(&from->convoy->baseline->tables[from->type->rank], entry->place);
        trial.timing = entity->timing;
        trial.tracks = entity->tracks;
        trial.quads = from->frame->quads.items + entry->quads_at;
    } else {
        const bt_past *past = &from->convoy->interest->survey->digests.past;
        uint32_t now = from->platoon->riders.items[source - from->entry_count].snapshot;
        bt_outlook outlook = outlook_of(from->convoy);
        outlook.quad = field->first_lane / BT_QUAD_LANES;
        for (; outlook.quad * BT_QUAD_LANES < field->first_lane + field->shape.lane_count;
             outlook.quad++) {
            bt_recall_track(past, now, &outlook, &from->type->quads[outlook.quad],
                            &tracks[outlook.quad]);
        }
        trial.timing = bt_convoy_timing(from->convoy);
        trial.tracks = tracks;
        trial.quads = bt_past_at(past, now)->quads;
    }
    bt_tuning_try(tuning, &trial, count);
}
