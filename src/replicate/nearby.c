/* A sweep looks a little beyond the view, and files what is near its edge by how far the viewer
 * must travel to cross it. Until the viewer has used up that slack, those, the notes and what is
 * moving in its view are all that it need look at.
 *
 * Searches go in stages, each of which asks for the memory that the next will read. */
#include "replicate/nearby.h"

#include "base/error.h"
#include "base/numbers.h"
#include "replicate/judging.h"

#include <math.h>

enum {
    SPARE_BORDERLINE = 256
};

bool bt_nearby_begin(bt_interest *interest, double move) {
    const bt_survey *survey = interest->survey;
    interest->odometer += move;
    if (move <= survey->slack / 2 && interest->odometer < interest->sweep_due &&
        interest->borderline.count <= interest->most_borderline && !survey->sight) {
        return false;
    }
    /* Viewers that set off together at one speed should not sweep together. */
    uint64_t lot = bt_mix(interest->watches->audience.viewer + survey->round) % 64;
    interest->odometer = 0;
    interest->sweep_due = survey->slack * (1 - ((double)lot / 256));
    interest->borderline.count = 0;
    return true;
}

/* Leaves in `runs` a key and an index for each of what the viewpoints' boxes give, by rising key.
 */
static const bt_sort_item *sort_runs(const bt_interest *interest, bt_search_space *space) {
    if (!BT_RESERVE(interest->watches->allocator, space->runs, (2 * space->runs.count) + 1)) {
        return NULL;
    }
    return bt_sort(space->runs.items, space->runs.count);
}

static bool add_run(const bt_interest *interest, bt_search_space *space, size_t key, size_t index) {
    return BT_PUSH(interest->watches->allocator, space->runs, ((bt_sort_item){key, index}));
}

typedef bool line_reader(const bt_interest *interest, const bt_layer *layer, bt_search_space *space,
                         bt_cell_place first, uint32_t last);

/* Offers each line of cells within `reach` of a viewpoint. NULL if memory ran out. */
static inline const bt_sort_item *read_lines(const bt_interest *interest, const bt_layer *layer,
                                             bt_search_space *space, double reach,
                                             line_reader *read) {
    space->runs.count = space->finds.count = 0;
    for (size_t i = 0; i < interest->viewpoints.all.count; i++) {
        bt_cell_box box =
            bt_grid_box(&layer->grid, &interest->viewpoints.all.items[i].point, reach);
        if (box.low.parts[0] > box.high.parts[0]) continue;
        bt_cell_place at = box.low;
        for (; at.parts[2] <= box.high.parts[2]; at.parts[2]++) {
            for (at.parts[1] = box.low.parts[1]; at.parts[1] <= box.high.parts[1]; at.parts[1]++) {
                if (!read(interest, layer, space, at, box.high.parts[0])) return NULL;
            }
        }
    }
    return sort_runs(interest, space);
}

/* A run is where some notes start, and where they end. */
static bool read_notes(const bt_interest *interest, const bt_layer *layer, bt_search_space *space,
                       bt_cell_place first, uint32_t last) {
    bt_note_run runs[2];
    bt_pigeonholes_find(&layer->notes, bt_line_of_cell(first), first.parts[0], last, runs);
    return add_run(interest, space, runs[0].start, runs[0].end) &&
           (runs[1].end == 0 || add_run(interest, space, runs[1].start, runs[1].end));
}

/* `only` is the one viewpoint, or NULL if there are more. */
static BT_ALWAYS_INLINE bt_find *sift(const bt_note *note, const bt_note *end,
                                      const bt_viewpoints *viewpoints, const bt_point *only,
                                      double reach_squared, bt_find *find) {
    for (; note < end; note++) {
        double squared = only ? bt_distance_squared(only, &note->point)
                              : bt_viewpoints_search(viewpoints, &note->point);
        find->found = note;
        find->distance_squared = squared;
        find += squared <= reach_squared;
    }
    return find;
}

static baton_result find_notes(const bt_interest *interest, const bt_layer *layer,
                               bt_search_space *space) {
    double reach = (layer->range * BT_HYSTERESIS) + interest->survey->slack;
    const bt_sort_item *runs = read_lines(interest, layer, space, reach, read_notes);
    if (!runs ||
        !BT_RESERVE(interest->watches->allocator, space->finds, layer->notes.sorted.count)) {
        return BATON_ERROR_MEMORY;
    }
    const bt_viewpoints *viewpoints = &interest->viewpoints;
    const bt_note *notes = layer->notes.sorted.items;
    bt_find *find = space->finds.items;
    for (size_t i = 0, done = 0; i < space->runs.count; i++) {
        const bt_note *start = notes + BT_MAX(done, runs[i].key);
        const bt_note *end = notes + runs[i].index;
        const bt_point only = viewpoints->all.items[0].point;
        find = viewpoints->all.count == 1 ? sift(start, end, NULL, &only, reach * reach, find)
                                          : sift(start, end, viewpoints, NULL, reach * reach, find);
        done = BT_MAX(done, runs[i].index);
    }
    space->finds.count = (size_t)(find - space->finds.items);
    return BATON_OK;
}

static baton_result follow_notes(bt_interest *interest, const bt_layer *layer,
                                 bt_search_space *space) {
    if (layer->notes.sorted.count == 0) return BATON_OK;
    BT_TRY(find_notes(interest, layer, space));
    bt_watches *watches = interest->watches;
    double enter = layer->range * layer->range;
    double leave = (layer->range * BT_HYSTERESIS) * (layer->range * BT_HYSTERESIS);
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
        if (note->routine && watch->by_place && finds[i].distance_squared <= leave) {
            bt_watches_touch(watches, finds[i].watch);
        } else if (note->routine && !finds[i].watch && finds[i].distance_squared > enter) {
            BT_TRY(bt_mind_edge(interest, &interest->survey->subjects.items[note->row->slot], false,
                                0));
        } else {
            BT_TRY(bt_judge_id(interest, note->id, note->row));
        }
    }
    return BATON_OK;
}

/* One that is still on its side of the edge is only filed again. */
static baton_result check_edge(bt_interest *interest, bt_borderline near) {
    const bt_survey *survey = interest->survey;
    const bt_subject *subject = &survey->subjects.items[near.slot];
    if (subject->route != BT_ROUTE_PLACE || near.anchored != (subject->anchored & INT32_MAX))
        return BATON_OK;
    double range = survey->layers.items[subject->layer].range;
    double distance = sqrt(bt_viewpoints_distance_squared(&interest->viewpoints, &subject->point));
    double margin = near.inside ? (range * BT_HYSTERESIS) - distance : distance - range;
    if (margin > survey->slack / 1000) return bt_mind_edge(interest, subject, near.inside, margin);
    bt_prefetch(subject->row, sizeof(bt_row) + 64);
    bt_id_map_prefetch(&interest->watches->indices, subject->id);
    return bt_judge_row(interest, subject->row);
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
    for (size_t i = 0; i < due; i++) BT_TRY(check_edge(interest, interest->borderline.items[i]));
    all = interest->borderline.items;
    while (due > 0) all[--due] = all[--interest->borderline.count];
    return BATON_OK;
}

/* What is in view stays pending for as long as it goes on changing. */
static baton_result follow_movers(bt_interest *interest) {
    const bt_watches *watches = interest->watches;
    const bt_digests digests = interest->survey->digests;
    for (size_t i = 0, count = watches->pending.count; i < count; i++) {
        uint32_t index = watches->pending.items[i];
        const bt_watch *watch = &watches->all.items[index];
        const bt_digest *digest =
            watch->by_place ? bt_digests_find(&digests, watch->slot, watch->id) : NULL;
        if (digest && bt_viewpoints_distance_squared(&interest->viewpoints, &digest->point) >
                          digest->leave_squared) {
            BT_TRY(bt_judge_watch(interest, index));
        }
    }
    return BATON_OK;
}

baton_result bt_nearby_follow(bt_interest *interest, bt_search_space *space) {
    if (interest->survey->layers.count == 0) return BATON_OK;
    BT_TRY(follow_movers(interest));
    BT_TRY(follow_edge(interest));
    for (size_t i = 0; i < interest->survey->layers.count; i++) {
        BT_TRY(follow_notes(interest, &interest->survey->layers.items[i], space));
    }
    return BATON_OK;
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

/* A run's key is a cell's index. */
static bool read_cells(const bt_interest *interest, const bt_layer *layer, bt_search_space *space,
                       bt_cell_place first, uint32_t last) {
    for (; first.parts[0] <= last; first.parts[0]++) {
        const uint32_t *cell = bt_grid_find(&layer->grid, first);
        if (cell && !add_run(interest, space, *cell, 0)) return false;
    }
    return true;
}

static baton_result find_subjects(const bt_interest *interest, const bt_layer *layer,
                                  bt_search_space *space) {
    const bt_survey *survey = interest->survey;
    double reach = layer->range + (1.02 * survey->slack) + (2 * survey->leash);
    const bt_sort_item *runs = read_lines(interest, layer, space, reach, read_cells);
    if (!runs) return BATON_ERROR_MEMORY;
    for (size_t i = 0; i < space->runs.count; i++) {
        if (i > 0 && runs[i].key == runs[i - 1].key) continue;
        const bt_indices *cell = &layer->grid.cells.items[runs[i].key];
        if (!BT_RESERVE(interest->watches->allocator, space->finds,
                        space->finds.count + cell->count)) {
            return BATON_ERROR_MEMORY;
        }
        size_t count = space->finds.count;
        for (size_t at = 0; at < cell->count; at++) {
            const bt_subject *subject = &survey->subjects.items[cell->items[at]];
            double squared = bt_viewpoints_distance_squared(&interest->viewpoints, &subject->point);
            space->finds.items[count] = (bt_find){subject, squared, 0};
            count += squared <= reach * reach;
        }
        space->finds.count = count;
    }
    return BATON_OK;
}

static baton_result sweep_layer(bt_interest *interest, const bt_layer *layer,
                                bt_search_space *space) {
    BT_TRY(find_subjects(interest, layer, space));
    const bt_watches *watches = interest->watches;
    for (size_t i = 0; i < space->finds.count; i++) {
        bt_id_map_prefetch(&watches->indices,
                           ((const bt_subject *)space->finds.items[i].found)->id);
    }
    for (size_t i = 0; i < space->finds.count; i++) {
        const bt_subject *subject = space->finds.items[i].found;
        double squared = space->finds.items[i].distance_squared;
        if (bt_watch_in_view(&watches->all.items[bt_watches_find(watches, subject->id)])) continue;
        if (squared <= layer->range * layer->range) {
            BT_TRY(bt_judge_row(interest, subject->row));
        } else {
            BT_TRY(bt_mind_edge(interest, subject, false, sqrt(squared) - layer->range));
        }
    }
    return BATON_OK;
}

baton_result bt_nearby_sweep(bt_interest *interest, bt_search_space *space) {
    BT_TRY(sweep_watches(interest, space));
    for (size_t i = 0; i < interest->survey->layers.count; i++) {
        const bt_layer *layer = &interest->survey->layers.items[i];
        BT_TRY(sweep_layer(interest, layer, space));
        /* A sweep meets only roots, so what their children did is in the notes alone. */
        if (interest->survey->has_child_notes) BT_TRY(follow_notes(interest, layer, space));
    }
    interest->most_borderline = (2 * interest->borderline.count) + SPARE_BORDERLINE;
    return BATON_OK;
}
