#include "replicate/explaining.h"

#include "world/audience.h"

#include <math.h>

static baton_view_rule rule_that_shows(const bt_row *decider, bt_audience audience) {
    if (bt_type_rolls_back(decider->type)) return BATON_VIEW_RULE_MATCH;
    if (decider->type->always_relevant) return BATON_VIEW_RULE_ALWAYS;
    return bt_viewer_is(audience, decider->owner) ? BATON_VIEW_RULE_OWNER : BATON_VIEW_RULE_PIN;
}

/* The hook has yet to be asked about what was spawned since the last round. */
static bool find_rule_of_place(const bt_interest *interest, const bt_row *root,
                               baton_view_reason *reason) {
    const bt_survey *survey = interest->survey;
    const bt_watches *watches = interest->watches;
    bool in_view = bt_watch_in_view(&watches->all.items[bt_watches_find(watches, root->id)]);
    reason->rule = root->type->group_only ? BATON_VIEW_RULE_GROUP : BATON_VIEW_RULE_EVERYONE;
    if (survey->layer_of[root->type->rank]) {
        bt_point point = bt_row_point(survey->world, root);
        reason->rule = BATON_VIEW_RULE_DISTANCE;
        reason->distance = sqrt(bt_viewpoints_distance_squared(&interest->viewpoints, &point));
        reason->range = bt_reach_of(survey, root->type, in_view);
        if (reason->distance > reason->range) return false;
    }
    if (!survey->sight || !root->type->position || root->spawned > watches->revision) return true;
    reason->rule = BATON_VIEW_RULE_SIGHT;
    return in_view;
}

bool bt_find_rule(const bt_interest *interest, const bt_row *row, baton_view_reason *reason) {
    const baton_world *world = interest->survey->world;
    bt_audience audience = interest->watches->audience;
    const bt_row *viewer = bt_world_row(world, audience.viewer);
    const bt_row *decider = bt_deciding_row(world, row, viewer);
    bt_verdict verdict = bt_judge(world, row, viewer);
    reason->decider = decider->id;
    switch (verdict) {
    case BT_VERDICT_BY_PLACE: return find_rule_of_place(interest, decider, reason);
    case BT_VERDICT_SHOWN: reason->rule = rule_that_shows(decider, audience); break;
    case BT_VERDICT_KEPT: reason->rule = BATON_VIEW_RULE_LEVEL; break;
    case BT_VERDICT_WITHHELD_BY_PIN: reason->rule = BATON_VIEW_RULE_PIN; break;
    case BT_VERDICT_WITHHELD_BY_GROUP: reason->rule = BATON_VIEW_RULE_GROUP; break;
    }
    return !bt_verdict_withholds(verdict);
}

bt_relevance bt_explain(const bt_interest *interest, const bt_row *row) {
    const bt_watches *watches = interest->watches;
    baton_view_reason reason;
    if (bt_watch_in_view(&watches->all.items[bt_watches_find(watches, row->id)]) ||
        bt_find_rule(interest, row, &reason)) {
        return BT_RELEVANT;
    }
    switch (reason.rule) {
    case BATON_VIEW_RULE_PIN: return BT_WITHHELD_BY_PIN;
    case BATON_VIEW_RULE_GROUP: return BT_WITHHELD_BY_GROUP;
    case BATON_VIEW_RULE_SIGHT: return BT_WITHHELD_BY_SIGHT;
    default: return BT_WITHHELD_BY_DISTANCE;
    }
}
