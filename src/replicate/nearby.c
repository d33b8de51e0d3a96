/* Until a viewer has used up the slack that its last sweep gave it, it need look only at what that
 * filed, at the notes, and at what is moving in its view. */
#include "replicate/nearby.h"

#include "base/error.h"
#include "replicate/judging.h"
#include "replicate/searching.h"
#include "replicate/sweeping.h"

#include <math.h>

/* What was under way, and within range, in the last round needs no note. */
static void pass_over_steady(bt_search_space *space, double depth) {
    bt_find *kept = space->finds.items;
    for (size_t i = 0; i < space->finds.count; i++) {
        const bt_note *note = space->finds.items[i].found;
        *kept = space->finds.items[i];
        double farthest = sqrt(kept->distance_squared) + (note->routine ? note->step : INFINITY);
        kept += farthest > depth;
    }
    space->finds.count = (size_t)(kept - space->finds.items);
}

static baton_result follow_notes(bt_interest *interest, const bt_layer *layer,
                                 bt_search_space *space, double move) {
    if (layer->notes.sorted.count == 0) return BATON_OK;
    const bt_survey *survey = interest->survey;
    double leave = layer->range * BT_HYSTERESIS;
    BT_TRY(bt_search_notes(interest, layer, leave + survey->slack, space));
    pass_over_steady(space, layer->range - move - (survey->slack / 1000));

    bt_watches *watches = interest->watches;
    bt_find *finds = space->finds.items;
    size_t count = space->finds.count;
    for (size_t i = 0; i < count; i++) {
        bt_id_map_prefetch(&watches->indices, ((const bt_note *)finds[i].found)->id);
    }
    for (size_t i = 0; i < count; i++) {
        finds[i].watch = bt_watches_find(watches, ((const bt_note *)finds[i].found)->id);
        bt_prefetch(&watches->all.items[finds[i].watch].state, 1);
    }
    for (size_t i = 0; i < count; i++) {
        const bt_note *note = finds[i].found;
        const bt_watch *watch = &watches->all.items[finds[i].watch];
        if (note->routine && watch->by_place && finds[i].distance_squared <= leave * leave) {
            bt_watches_touch(watches, finds[i].watch);
        } else if (note->routine && !finds[i].watch) {
            BT_TRY(bt_check_edge(interest, &survey->subjects.items[note->row->slot], false));
        } else {
            BT_TRY(bt_judge_id(interest, note->id, note->row));
        }
    }
    return BATON_OK;
}

static baton_result follow_layers(bt_interest *interest, bt_search_space *space, double move) {
    for (size_t i = 0; i < interest->survey->layers.count; i++) {
        BT_TRY(follow_notes(interest, &interest->survey->layers.items[i], space, move));
    }
    return BATON_OK;
}

/* Those that are due are moved to the front, and the last take their places once all are checked.
 */
static baton_result follow_edge(bt_interest *interest) {
    bt_borderline *all = interest->borderline.items;
    size_t due = 0;
    for (size_t i = 0, count = interest->borderline.count; i < count; i++) {
        if (all[i].due > interest->odometer) continue;
        bt_borderline near = all[i];
        bt_prefetch(&interest->survey->subjects.items[near.slot], sizeof(bt_subject));
        all[i] = all[due];
        all[due++] = near;
    }
    for (size_t i = 0; i < due; i++) {
        bt_borderline near = interest->borderline.items[i];
        const bt_subject *subject = &interest->survey->subjects.items[near.slot];
        if (subject->route != BT_ROUTE_PLACE || near.anchored != (subject->anchored & INT32_MAX))
            continue;
        BT_TRY(bt_check_edge(interest, subject, near.inside));
    }
    all = interest->borderline.items;
    while (due > 0) all[--due] = all[--interest->borderline.count];
    return BATON_OK;
}

/* What is in view stays pending for as long as it goes on changing. */
static baton_result follow_movers(bt_interest *interest) {
    const bt_watches *watches = interest->watches;
    const bt_digests *digests = &interest->survey->digests;
    for (size_t i = 0, count = watches->pending.count; i < count; i++) {
        uint32_t index = watches->pending.items[i];
        const bt_watch *watch = &watches->all.items[index];
        const bt_digest *digest =
            watch->by_place ? bt_digests_find(digests, watch->slot, watch->id) : NULL;
        if (digest && bt_viewpoints_distance_squared(&interest->viewpoints, &digest->point) >
                          digest->leave_squared) {
            BT_TRY(bt_judge_watch(interest, index));
        }
    }
    return BATON_OK;
}

baton_result bt_nearby_observe(bt_interest *interest, bt_search_space *space, double move) {
    const bt_survey *survey = interest->survey;
    if (survey->sight || move > survey->slack / 2) {
        BT_TRY(bt_sweep_view(interest, space));
        /* A sweep meets only roots, so what their children did is in the notes alone. */
        return survey->has_child_notes ? follow_layers(interest, space, INFINITY) : BATON_OK;
    }
    if (survey->layers.count == 0) return BATON_OK;
    BT_TRY(follow_movers(interest));
    bool sweeps = interest->odometer >= interest->sweep_due ||
                  interest->borderline.count > interest->most_borderline;
    if (!sweeps) BT_TRY(follow_edge(interest));
    BT_TRY(follow_layers(interest, space, move));
    return sweeps ? bt_sweep_edge(interest, space, move) : BATON_OK;
}
