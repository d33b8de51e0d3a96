/* A sweep looks a little beyond the view, and files what is near its edge by how far the viewer
 * must travel to cross it. It goes in stages, each of which asks for the memory that the next will
 * read. */
#include "replicate/sweeping.h"

#include "base/error.h"
#include "base/numbers.h"
#include "replicate/judging.h"
#include "replicate/searching.h"

#include <math.h>

enum {
    SPARE_BORDERLINE = 256
};

static void begin_sweep(bt_interest *interest) {
    const bt_survey *survey = interest->survey;
    /* Viewers that set off together at one speed should not sweep together. */
    uint64_t lot = bt_mix(interest->watches->audience.viewer + survey->round) % 64;
    interest->odometer = 0;
    interest->sweep_due = survey->slack * (1 - ((double)lot / 256));
    interest->borderline.count = 0;
}

/* What has not changed, and is still in range, needs no judging. */
static baton_result sweep_watch(bt_interest *interest, uint32_t index) {
    const bt_survey *survey = interest->survey;
    bt_watch *watch = &interest->watches->all.items[index];
    const bt_subject *subject = &survey->subjects.items[watch->slot];
    if (survey->sight) {
        watch->unseen_sends++;
        return bt_judge_watch(interest, index);
    }
    if (watch->riding) return BATON_OK;
    if (subject->id != watch->id || subject->round == (uint32_t)survey->round) {
        return bt_judge_watch(interest, index);
    }
    if (subject->route != BT_ROUTE_PLACE) return BATON_OK;
    double distance = sqrt(bt_viewpoints_distance_squared(&interest->viewpoints, &subject->point));
    double margin = (survey->layers.items[subject->layer].range * BT_HYSTERESIS) - distance;
    return margin > survey->slack / 1000 ? bt_mind_edge(interest, subject, true, margin)
                                         : bt_judge_watch(interest, index);
}

static baton_result sweep_watches(bt_interest *interest, bt_search_space *space) {
    const bt_watches *watches = interest->watches;
    if (!BT_RESERVE(watches->allocator, space->finds, watches->all.count)) {
        return BATON_ERROR_MEMORY;
    }
    size_t count = 0;
    for (uint32_t index = 0; index < watches->all.count; index++) {
        if (!watches->all.items[index].by_place) continue;
        space->finds.items[count++].watch = index;
        bt_prefetch(&interest->survey->subjects.items[watches->all.items[index].slot], 1);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t index = space->finds.items[i].watch;
        if (watches->all.items[index].by_place) BT_TRY(sweep_watch(interest, index));
    }
    return BATON_OK;
}

/* With an infinite `move`, it is the whole view, and what is in it has been swept already. */
static baton_result sweep_layer(bt_interest *interest, const bt_layer *layer,
                                bt_search_space *space, double move) {
    const bt_survey *survey = interest->survey;
    const bt_watches *watches = interest->watches;
    bool whole = move == INFINITY;
    double spare = survey->leash + (survey->slack / 50);
    double leave = layer->range * BT_HYSTERESIS;
    double outer = layer->range + survey->slack;
    BT_TRY(bt_search_subjects(interest, layer, whole ? 0 : layer->range - move - spare,
                              (whole ? outer : BT_MAX(outer, leave + move)) + spare, space));
    bt_find *finds = space->finds.items;
    const size_t count = space->finds.count;
    for (size_t i = 0; i < count; i++) bt_prefetch(finds[i].found, sizeof(bt_subject));
    for (size_t i = 0; i < count; i++) {
        bt_id_map_prefetch(&watches->indices, ((const bt_subject *)finds[i].found)->id);
    }
    for (size_t i = 0; i < count; i++) {
        finds[i].watch = bt_watches_find(watches, ((const bt_subject *)finds[i].found)->id);
        bt_prefetch(&watches->all.items[finds[i].watch].state, 1);
    }
    for (size_t i = 0; i < count; i++) {
        const bt_subject *subject = finds[i].found;
        bool inside = bt_watch_in_view(&watches->all.items[finds[i].watch]);
        if (inside && (whole || subject->round == (uint32_t)survey->round)) continue;
        BT_TRY(bt_check_edge(interest, subject, inside));
    }
    return BATON_OK;
}

static baton_result sweep_layers(bt_interest *interest, bt_search_space *space, double move) {
    for (size_t i = 0; i < interest->survey->layers.count; i++) {
        BT_TRY(sweep_layer(interest, &interest->survey->layers.items[i], space, move));
    }
    interest->most_borderline = (2 * interest->borderline.count) + SPARE_BORDERLINE;
    return BATON_OK;
}

baton_result bt_sweep_view(bt_interest *interest, bt_search_space *space) {
    begin_sweep(interest);
    BT_TRY(sweep_watches(interest, space));
    return sweep_layers(interest, space, INFINITY);
}

baton_result bt_sweep_edge(bt_interest *interest, bt_search_space *space, double move) {
    begin_sweep(interest);
    return sweep_layers(interest, space, move);
}
