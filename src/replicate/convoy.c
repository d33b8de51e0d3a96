/* A rider has had a sample in every frame since the oldest milestone, and each was the truth about
 * the fields that the viewer is sent. Joining checks that, and dropping out relies on it. */
#include "replicate/convoy.h"

#include "base/error.h"
#include "replicate/judging.h"

#include <string.h>

enum {
    SPARE_ROUNDS = 4, /* That a sender may miss, and still find the past that it needs. */
    /* None joins on milestones this old, or a slow link's riders would join and drop out in turn.
     */
    STALE_ROUNDS = BT_PAST_ROUNDS - (3 * SPARE_ROUNDS)
};

void bt_convoy_free(bt_convoy *convoy) {
    const baton_allocator *allocator = convoy->interest->watches->allocator;
    bt_platoons_free(allocator, &convoy->platoons);
    bt_queue_free(allocator, &convoy->owed);
}

bt_timing bt_convoy_timing(const bt_convoy *convoy) {
    bt_timing timing = 0;
    for (size_t i = BT_MILESTONES; i-- > 0;) {
        timing = bt_timing_after(timing, bt_restless((uint32_t)convoy->committed[i].tick));
    }
    return timing;
}

static bool is_not_before(uint64_t number, uint32_t since_number) {
    return (uint32_t)number - since_number <= INT32_MAX;
}

/* Gives the rider the samples of the frames that were committed without it. */
static void catch_up(bt_convoy *convoy, const bt_platoon *platoon, const bt_rider *rider,
                     const bt_snapshot *newest, uint64_t round) {
    const bt_type *type = platoon->type;
    const bt_past *past = &convoy->interest->survey->digests.past;
    bt_tracked *entity = bt_table_entity(&convoy->baseline->tables[type->rank], rider->place);
    for (size_t i = BT_MILESTONES; i-- > 0;) {
        const bt_milestone *frame = &convoy->committed[i];
        if (!is_not_before(frame->number, rider->since_number)) continue;
        entity->timing = bt_timing_after(entity->timing, bt_restless((uint32_t)frame->tick));
        bt_tracks_add(entity->tracks, type->quads, type->quad_count, platoon->visible,
                      bt_past_before(past, newest, round - frame->round)->quads);
        convoy->interest->watches->all.items[rider->watch].revision = frame->revision;
    }
}

/* The caller takes it out of its platoon. */
static baton_result drop_out(bt_convoy *convoy, const bt_platoon *platoon, const bt_rider *rider) {
    const uint64_t round = convoy->round;
    const bt_past *past = &convoy->interest->survey->digests.past;
    const bt_snapshot *newest = bt_past_at(past, rider->snapshot);
    catch_up(convoy, platoon, rider, newest, round);

    bt_watches *watches = convoy->interest->watches;
    bt_watch *watch = &watches->all.items[rider->watch];
    const bt_entry entry = {.id = watch->id,
                            .type = platoon->type,
                            .fields = platoon->visible,
                            .place = rider->place,
                            .watch = rider->watch,
                            .kind = BT_ENTRY_UPDATE};
    for (const void *record = bt_queue_first(convoy->in_doubt); record;
         record = bt_queue_next(convoy->in_doubt, record)) {
        bt_outcome owed = {
            .header = bt_kept_outcome(record).header, .entries = &entry, .entry_count = 1};
        if (!is_not_before(owed.header.number, rider->since_number)) continue;
        owed.quads = bt_past_before(past, newest, round - owed.header.round)->quads;
        BT_TRY(
            bt_outcome_keep(&owed, platoon->type->quad_count, watches->allocator, &convoy->owed));
    }
    watch->riding = watch->pending = false;
    watch->place = rider->place;
    bt_watches_touch(watches, rider->watch);
    convoy->rider_count--;
    return BATON_OK;
}

static bool may_ride(const bt_watch *watch) {
    return watch->state == BT_WATCH_KNOWN && !watch->owned && !watch->handed_over &&
           !watch->admitted && !watch->regrouped;
}

static baton_result drop_some(bt_convoy *convoy, bool all) {
    const bt_watches *watches = convoy->interest->watches;
    for (size_t i = 0; i < convoy->platoons.count; i++) {
        bt_platoon *platoon = &convoy->platoons.items[i];
        size_t kept = 0;
        for (size_t at = 0; at < platoon->riders.count; at++) {
            const bt_rider *rider = &platoon->riders.items[at];
            if (all || !may_ride(&watches->all.items[rider->watch])) {
                BT_TRY(drop_out(convoy, platoon, rider));
            } else {
                platoon->riders.items[kept++] = *rider;
            }
        }
        platoon->in_order = platoon->riders.count = kept;
    }
    return BATON_OK;
}

baton_result bt_convoy_disband(bt_convoy *convoy) {
    convoy->unrationed_from = convoy->interest->watches->next_number + 1;
    return drop_some(convoy, true);
}

/* Moves riders on to this round, as far as the first that has stopped, has more to say than its
 * motion, or has left the view. `only` is the one viewpoint, or NULL. */
static BT_ALWAYS_INLINE bt_rider *ride_on(const bt_convoy *convoy, const bt_platoon *platoon,
                                          bt_rider *rider, const bt_point *only) {
    const bt_interest *interest = convoy->interest;
    const bt_digest *digests = interest->survey->digests.all.items;
    const uint32_t *next = interest->survey->digests.next.items;
    const uint64_t unplain = platoon->visible & ~platoon->type->motion;
    const bool mirror = interest->watches->audience.mirror;
    for (const bt_rider *end = platoon->riders.items + platoon->riders.count; rider < end;
         rider++) {
        uint32_t at = next[rider->digest];
        if (at == BT_NO_DIGEST) break;
        const bt_digest *digest = &digests[at];
        if (digest->fields & unplain) break;
        if (only ? bt_distance_squared(only, &digest->point) > digest->leave_squared
                 : !mirror && bt_viewpoints_search(&interest->viewpoints, &digest->point) >
                                  digest->leave_squared) {
            break;
        }
        rider->digest = at;
        rider->snapshot = digest->snapshot;
    }
    return rider;
}

/* The interest has passed over the riders, so each that drops out is judged now. */
static baton_result advance_platoon(bt_convoy *convoy, bt_platoon *platoon, bool expires) {
    if (platoon->riders.count == 0) return BATON_OK;
    bt_interest *interest = convoy->interest;
    const bt_viewpoints *viewpoints = &interest->viewpoints;
    bt_rider *const end = platoon->riders.items + platoon->riders.count;
    bt_rider *kept = platoon->riders.items;
    for (bt_rider *rider = kept; rider < end;) {
        bt_rider *failed = rider;
        if (!expires) {
            failed = viewpoints->all.count == 1
                         ? ride_on(convoy, platoon, rider, &viewpoints->all.items->point)
                         : ride_on(convoy, platoon, rider, NULL);
        }
        if (kept != rider) memmove(kept, rider, (size_t)(failed - rider) * sizeof *rider);
        kept += failed - rider;
        if (failed == end) break;
        BT_TRY(drop_out(convoy, platoon, failed));
        if (bt_watch_in_view(&interest->watches->all.items[failed->watch])) {
            BT_TRY(bt_judge_watch(interest, failed->watch));
        }
        rider = failed + 1;
    }
    platoon->in_order = platoon->riders.count = (size_t)(kept - platoon->riders.items);
    return BATON_OK;
}

/* Its digest, if it may join. What is held may be far away, and would drop out again at once. */
static const bt_digest *fit_to_join(const bt_convoy *convoy, bt_watch *watch) {
    const bt_milestone *oldest = &convoy->committed[BT_MILESTONES - 1];
    const bt_digests *digests = &convoy->interest->survey->digests;
    if (!may_ride(watch) || watch->held || !is_not_before(oldest->number, watch->since_number)) {
        return NULL;
    }
    const bt_digest *digest = bt_digests_find(digests, watch->slot, watch->id);
    if (!digest ||
        bt_past_at(&digests->past, digest->snapshot)->streak < convoy->round - oldest->round) {
        return NULL;
    }
    const bt_type *type = watch->row->type;
    uint64_t visible = bt_visible_fields(convoy->interest->watches->audience, type, 0);
    bool fit = !type->send_rate_hz && bt_type_is_ordinary(type) &&
               !(bt_row_changes(watch->row, watch->revision) & visible & ~type->motion) &&
               bt_baseline_find(convoy->baseline, type, watch->id, &watch->place);
    return fit ? digest : NULL;
}

static baton_result take_joiners(bt_convoy *convoy) {
    bt_watches *watches = convoy->interest->watches;
    uint32_t *pending = watches->pending.items;
    size_t kept = 0;
    for (size_t i = 0; i < watches->pending.count; i++) {
        bt_watch *watch = &watches->all.items[pending[i]];
        const bt_digest *digest = fit_to_join(convoy, watch);
        if (!digest) {
            pending[kept++] = pending[i];
            continue;
        }
        bt_rider rider = {.place = watch->place,
                          .watch = pending[i],
                          .digest =
                              (uint32_t)(digest - convoy->interest->survey->digests.all.items),
                          .snapshot = digest->snapshot,
                          .since_number = (uint32_t)watches->next_number};
        bt_platoon *platoon = bt_platoon_for(&convoy->platoons, watches, watch->row->type);
        if (!platoon || !BT_PUSH(watches->allocator, platoon->riders, rider)) {
            return BATON_ERROR_MEMORY;
        }
        platoon->likely_fields |= digest->fields & platoon->visible;
        watch->riding = true;
        convoy->rider_count++;
    }
    watches->pending.count = kept;
    return BATON_OK;
}

baton_result bt_convoy_advance(bt_convoy *convoy, bt_sort_items *scratch) {
    bt_watches *watches = convoy->interest->watches;
    bt_platoons *platoons = &convoy->platoons;
    for (size_t i = 0; i < platoons->count; i++) {
        BT_TRY(bt_platoon_relocate(&platoons->items[i], watches, convoy->baseline, scratch));
    }
    const bt_milestone *oldest = &convoy->committed[BT_MILESTONES - 1];
    uint64_t round = convoy->interest->survey->digests.past.round;
    if (round == convoy->round) return BATON_OK;
    if (convoy->rider_count > 0 && round - oldest->round >= BT_PAST_ROUNDS) {
        return BT_FAIL(BATON_ERROR_STALE, "a stream has missed too many sends to go on.");
    }
    bool expires = !oldest->round || round != convoy->round + 1 ||
                   round - oldest->round >= BT_PAST_ROUNDS - SPARE_ROUNDS;
    for (size_t i = 0; i < platoons->count; i++) {
        BT_TRY(advance_platoon(convoy, &platoons->items[i], expires));
    }
    convoy->round = round;
    if (watches->riders_disturbed) BT_TRY(drop_some(convoy, false));
    watches->riders_disturbed = false;

    if (expires || round - oldest->round >= STALE_ROUNDS ||
        oldest->number < convoy->unrationed_from)
        return BATON_OK;
    BT_TRY(take_joiners(convoy));
    for (size_t i = 0; i < platoons->count; i++) {
        BT_TRY(bt_platoon_put_in_order(watches->allocator, &platoons->items[i], scratch));
    }
    return BATON_OK;
}

static baton_result commit_entries(bt_convoy *convoy, const bt_outcome *outcome) {
    BT_TRY(bt_baseline_add(convoy->baseline, outcome));
    bt_watches_commit(convoy->interest->watches, outcome);
    return BATON_OK;
}

baton_result bt_convoy_commit(bt_convoy *convoy, const bt_outcome *outcome) {
    const bt_frame_header *header = &outcome->header;
    bt_queue *owed = &convoy->owed;
    if (owed->count > 0) {
        for (const void *record = bt_queue_first(owed); record;
             record = bt_queue_next(owed, record)) {
            bt_outcome debt = bt_kept_outcome(record);
            if (debt.header.number == header->number) BT_TRY(commit_entries(convoy, &debt));
        }
        while (owed->count > 0 &&
               bt_kept_outcome(bt_queue_first(owed)).header.number <= header->number) {
            bt_queue_pop(owed);
        }
    }
    BT_TRY(commit_entries(convoy, outcome));
    BT_TRY(bt_baseline_mark_committed(convoy->baseline, outcome));
    for (size_t i = BT_MILESTONES - 1; i > 0; i--) convoy->committed[i] = convoy->committed[i - 1];
    convoy->committed[0] =
        (bt_milestone){header->number, header->round, header->tick, header->revision};
    return BATON_OK;
}
