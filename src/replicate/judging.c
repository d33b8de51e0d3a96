/* The world's own rules come first. What they leave is decided by its root's distance and sight. */
#include "replicate/judging.h"

#include "base/error.h"
#include "world/audience.h"

#include <math.h>

baton_result bt_mind_edge(bt_interest *interest, const bt_subject *subject, bool inside,
                          double margin) {
    const bt_survey *survey = interest->survey;
    if (subject->round == (uint32_t)survey->round) {
        double squared = bt_viewpoints_distance_squared(&interest->viewpoints, &subject->anchor);
        margin = sqrt(squared) - survey->layers.items[subject->layer].range - survey->leash;
    }
    /* A little early, for the sake of rounding. */
    bt_borderline near = {interest->odometer + (margin * 0.99) - (survey->slack / 1000),
                          (uint32_t)(subject - survey->subjects.items),
                          subject->anchored & INT32_MAX, inside};
    if (near.due >= interest->sweep_due) return BATON_OK;
    return BT_PUSH(interest->watches->allocator, interest->borderline, near) ? BATON_OK
                                                                             : BATON_ERROR_MEMORY;
}

static baton_result judge_distance(bt_interest *interest, const bt_row *row, bool *in_view) {
    const bt_survey *survey = interest->survey;
    const bt_subject *subject = &survey->subjects.items[row->slot];
    double squared = bt_viewpoints_distance_squared(&interest->viewpoints, &subject->point);
    double reach = bt_reach_of(survey, row->type, *in_view);
    *in_view = squared <= reach * reach;
    if ((*in_view && subject->round == (uint32_t)survey->round) || survey->sight) return BATON_OK;
    return bt_mind_edge(interest, subject, *in_view,
                        fabs(sqrt(squared) - bt_reach_of(survey, row->type, *in_view)));
}

/* Sight is lost only by a sweep's count of the sends without it, in which each is counted once. */
static bool is_in_sight(bt_interest *interest, const bt_row *row, bt_watch *watch) {
    bool in_view = bt_watch_in_view(watch);
    if (bt_viewpoints_see(&interest->viewpoints, interest->survey,
                          interest->watches->audience.viewer, row,
                          bt_reach_of(interest->survey, row->type, in_view))) {
        if (in_view) watch->unseen_sends = 0;
        return true;
    }
    return in_view && watch->by_place && watch->unseen_sends < BATON_UNSEEN_SENDS;
}

typedef struct finding {
    bool in_view, by_place, held;
} finding;

static baton_result judge_by_place(bt_interest *interest, const bt_row *row, bt_watch *watch,
                                   finding *found) {
    const bt_survey *survey = interest->survey;
    const bt_watches *watches = interest->watches;
    const bt_row *root = row->type->parent ? bt_row_root(survey->world, row) : row;
    if (root != row) {
        found->in_view = bt_watch_in_view(&watches->all.items[bt_watches_find(watches, root->id)]);
        return BATON_OK;
    }
    found->in_view = true;
    found->by_place = row->type->position != NULL;
    if (survey->layer_of[row->type->rank]) {
        found->in_view = bt_watch_in_view(watch);
        BT_TRY(judge_distance(interest, row, &found->in_view));
    }
    if (found->in_view && found->by_place && survey->sight) {
        found->in_view = is_in_sight(interest, row, watch);
    }
    return BATON_OK;
}

static baton_result find_standing(bt_interest *interest, const bt_row *row, bt_watch *watch,
                                  finding *found) {
    *found = (finding){.in_view = !bt_type_rolls_back(row->type)};
    if (interest->watches->audience.mirror || !found->in_view) return BATON_OK;
    bt_verdict verdict = bt_judge(interest->survey->world, row, interest->record);
    if (verdict == BT_VERDICT_BY_PLACE) return judge_by_place(interest, row, watch, found);
    found->in_view = !bt_verdict_withholds(verdict) && !bt_type_is_private(row->type);
    found->held = verdict == BT_VERDICT_SHOWN && !row->type->always_relevant;
    return BATON_OK;
}

/* Sets `flipped` if the row came into view or left it. */
static baton_result judge_alone(bt_interest *interest, const bt_row *row, bool *flipped) {
    bt_watches *watches = interest->watches;
    uint32_t index = bt_watches_find(watches, row->id);
    finding found;
    BT_TRY(find_standing(interest, row, &watches->all.items[index], &found));
    *flipped = found.in_view != bt_watch_in_view(&watches->all.items[index]);
    if (!found.in_view) return bt_watches_hide(watches, row->id, index);
    bool admitted =
        row->type->for_group && bt_row_admits(interest->survey->world, row, interest->record);
    BT_TRY(bt_watches_show(watches, row, admitted, &index));
    if (!index) return BATON_OK;
    bt_watch *watch = &watches->all.items[index];
    watch->by_place = found.by_place;
    watch->held = found.held;
    if (!found.by_place) watch->unseen_sends = 0;
    if (!found.held || watch->polled) return BATON_OK;
    watch->polled = true;
    return BT_PUSH(watches->allocator, interest->polled, index) ? BATON_OK : BATON_ERROR_MEMORY;
}

static baton_result judge_descendants(bt_interest *interest, const bt_row *top) {
    if (interest->watches->audience.mirror) return BATON_OK;
    for (const bt_row *row = top; (row = bt_next_descendant(interest->survey->world, top, row));) {
        bool flipped;
        BT_TRY(judge_alone(interest, row, &flipped));
    }
    return BATON_OK;
}

/* Its descendants are judged too if it has been retied, or has come into view or left it. */
static baton_result judge_row(bt_interest *interest, const bt_row *row) {
    bool flipped;
    BT_TRY(judge_alone(interest, row, &flipped));
    bool retied = bt_row_retied(row, interest->watches->revision);
    return flipped || retied ? judge_descendants(interest, row) : BATON_OK;
}

baton_result bt_judge_tree(void *interest, const bt_row *row) {
    bool flipped;
    BT_TRY(judge_alone(interest, row, &flipped));
    return judge_descendants(interest, row);
}

baton_result bt_judge_id(bt_interest *interest, baton_entity id, const bt_row *row) {
    if (row) return judge_row(interest, row);
    return bt_watches_hide(interest->watches, id, bt_watches_find(interest->watches, id));
}

baton_result bt_judge_watch(bt_interest *interest, uint32_t index) {
    const bt_watch *watch = &interest->watches->all.items[index];
    const bt_subject *subject = &interest->survey->subjects.items[watch->slot];
    return bt_judge_id(interest, watch->id,
                       subject->id == watch->id ? subject->row
                                                : bt_world_row(interest->survey->world, watch->id));
}

baton_result bt_check_edge(bt_interest *interest, const bt_subject *subject, bool inside) {
    const bt_survey *survey = interest->survey;
    double range = survey->layers.items[subject->layer].range;
    double distance = sqrt(bt_viewpoints_distance_squared(&interest->viewpoints, &subject->point));
    double margin = inside ? (range * BT_HYSTERESIS) - distance : distance - range;
    if (margin > survey->slack / 1000) return bt_mind_edge(interest, subject, inside, margin);
    bt_prefetch(subject->row, sizeof(bt_row) + 64);
    bt_id_map_prefetch(&interest->watches->indices, subject->id);
    return judge_row(interest, subject->row);
}

uint64_t bt_interest_audience(const bt_interest *interest, const bt_row *row) {
    const baton_world *world = interest->survey->world;
    return bt_row_audience(world, row, bt_world_row(world, interest->watches->audience.viewer));
}
