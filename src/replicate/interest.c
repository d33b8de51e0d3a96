/* A viewer reads the notes that are addressed to it, to its groups and to everyone; polls what it
 * is shown wherever that is; and looks round its viewpoints. At a stream's start, or after a round
 * that it missed, it reviews all that could concern it instead. */
#include "replicate/interest.h"

#include "base/error.h"
#include "replicate/judging.h"
#include "replicate/nearby.h"
#include "world/audience.h"
#include "world/chains.h"
#include "world/container.h"
#include "world/viewpoints.h"

#include <math.h>

void bt_interest_free(bt_interest *interest) {
    const baton_allocator *allocator = interest->watches->allocator;
    bt_free(allocator, interest->viewpoints.all.items);
    bt_free(allocator, interest->polled.items);
    bt_free(allocator, interest->borderline.items);
}

/* All that the receiver may have: what it has been told of, and what its levels give it. */
static baton_result review_watches(bt_interest *interest) {
    const bt_watches *watches = interest->watches;
    const bt_catalogue *catalogue = bt_world_catalogue(interest->survey->world);
    for (size_t i = 0; i < catalogue->listings.count; i++) {
        baton_entity id = catalogue->listings.items[i].id;
        if (!bt_world_row(interest->survey->world, id)) BT_TRY(bt_judge_id(interest, id, NULL));
    }
    for (uint32_t index = 0; index < watches->all.count; index++) {
        const bt_watch *watch = &watches->all.items[index];
        if (!bt_watch_in_view(watch)) continue;
        const bt_row *row = bt_world_row(interest->survey->world, watch->id);
        BT_TRY(row ? bt_judge_tree(interest, row) : bt_judge_id(interest, watch->id, NULL));
    }
    return BATON_OK;
}

static baton_result observe_as_mirror(bt_interest *interest, bool reviews) {
    const bt_survey *survey = interest->survey;
    if (reviews) BT_TRY(review_watches(interest));
    for (size_t i = 0; !reviews && i < survey->gone.count; i++) {
        BT_TRY(bt_judge_id(interest, survey->gone.items[i], NULL));
    }
    for (const bt_row *row = bt_world_newest_row(survey->world);
         row && row->changed > interest->watches->revision; row = row->older) {
        if (bt_type_rolls_back(row->type)) continue;
        uint32_t index = bt_watches_find(interest->watches, row->id);
        BT_TRY(bt_watches_show(interest->watches, row, false, &index));
    }
    return BATON_OK;
}

static bt_note_run notes_for(const bt_survey *survey, uint64_t key) {
    bt_note_run runs[2];
    bt_pigeonholes_find(&survey->addressed, bt_line_of_key(key), 0, 0, runs);
    return runs[0];
}

static baton_result update_viewpoints(bt_interest *interest, bool reviews) {
    const bt_survey *survey = interest->survey;
    const bt_watches *watches = interest->watches;
    baton_player viewer = watches->audience.viewer;
    if (reviews || bt_viewpoints_chosen_since(survey->world, interest->record, watches->revision)) {
        return bt_viewpoints_gather(&interest->viewpoints, survey, viewer, interest->record);
    }
    for (bt_note_run run = notes_for(survey, viewer); run.start < run.end; run.start++) {
        const bt_row *row = survey->addressed.sorted.items[run.start].row;
        if (!row || !bt_viewer_is(watches->audience, row->owner)) continue;
        const bt_watch *watch = &watches->all.items[bt_watches_find(watches, row->id)];
        if (bt_watch_in_view(watch) && watch->owned) continue;
        BT_TRY(bt_viewpoints_add(&interest->viewpoints, survey, row));
    }
    return BATON_OK;
}

static baton_result judge_notes(bt_interest *interest, const bt_note *notes, bt_note_run run) {
    for (; run.start < run.end; run.start++) {
        BT_TRY(bt_judge_id(interest, notes[run.start].id, notes[run.start].row));
    }
    return BATON_OK;
}

static baton_result read_notes(bt_interest *interest) {
    const bt_survey *survey = interest->survey;
    BT_TRY(judge_notes(interest, survey->for_everyone.items,
                       (bt_note_run){0, (uint32_t)survey->for_everyone.count}));
    if (survey->addressed.sorted.count == 0) return BATON_OK;
    const bt_note *addressed = survey->addressed.sorted.items;
    BT_TRY(judge_notes(interest, addressed, notes_for(survey, interest->watches->audience.viewer)));
    const bt_field *field = bt_world_layout(survey->world)->own[BT_OWN_GROUPS];
    /* A note may be addressed to a group that the viewer has only just left. */
    if (interest->record &&
        bt_field_revision(interest->record, field) > interest->watches->revision) {
        BT_TRY(review_watches(interest));
    }
    const bt_container *groups = bt_container_of(interest->record, field);
    for (size_t i = 0; i < bt_container_count(groups); i++) {
        uint64_t hash = bt_group_hash(bt_container_at(groups, i) + BT_KEY_OFFSET);
        BT_TRY(judge_notes(interest, addressed, notes_for(survey, hash)));
    }
    return BATON_OK;
}

/* A watch stays in the list until it is met here, and so may by then be another entity's. */
static baton_result poll_held(bt_interest *interest) {
    const bt_survey *survey = interest->survey;
    bt_watches *watches = interest->watches;
    for (size_t i = interest->polled.count; i-- > 0;) {
        uint32_t index = interest->polled.items[i];
        bt_watch *watch = &watches->all.items[index];
        if (!watch->held) {
            watch->polled = false;
            interest->polled.items[i] = interest->polled.items[--interest->polled.count];
        } else if (survey->subjects.items[watch->slot].id != watch->id ||
                   bt_row_retied(watch->row, watches->revision)) {
            BT_TRY(bt_judge_watch(interest, index));
        } else if (watch->row->changed > watches->revision) {
            bt_watches_touch(watches, index);
        }
    }
    return BATON_OK;
}

/* What no search by place would find. With `unranged`, only what sight alone may withhold. */
static baton_result review_notable(bt_interest *interest, bool unranged) {
    const bt_survey *survey = interest->survey;
    for (size_t i = 0; i < survey->notable.count; i++) {
        const bt_subject *subject = &survey->subjects.items[survey->notable.items[i]];
        const bt_row *row = subject->row;
        bool for_all = subject->route == BT_ROUTE_EVERYONE;
        if (unranged ? for_all && row->type->position
                     : for_all || bt_viewer_is(interest->watches->audience, row->owner)) {
            BT_TRY(bt_judge_tree(interest, row));
        }
    }
    return bt_each_regarded(survey->world, interest->record, 0, bt_judge_tree, interest);
}

static baton_result observe_as_viewer(bt_interest *interest, bt_search_space *space, bool reviews) {
    const bt_survey *survey = interest->survey;
    baton_player viewer = interest->watches->audience.viewer;
    interest->record = viewer ? bt_world_row(survey->world, viewer) : NULL;
    BT_TRY(update_viewpoints(interest, reviews));
    double move = bt_viewpoints_follow(&interest->viewpoints, survey, viewer);
    interest->odometer += move;

    if (reviews) {
        BT_TRY(review_watches(interest));
        BT_TRY(review_notable(interest, false));
    } else {
        BT_TRY(bt_each_regarded(survey->world, interest->record, interest->watches->revision,
                                bt_judge_tree, interest));
        BT_TRY(poll_held(interest));
        BT_TRY(read_notes(interest));
    }
    BT_TRY(bt_nearby_observe(interest, space, move));
    return survey->sight && survey->has_unranged ? review_notable(interest, true) : BATON_OK;
}

baton_result bt_interest_observe(bt_interest *interest, bt_search_space *space) {
    const bt_survey *survey = interest->survey;
    if (interest->round == survey->round) return BATON_OK;
    bool has_sight = survey->sight != NULL;
    bool reviews = !interest->round || interest->round + 1 != survey->round ||
                   interest->had_sight != has_sight;
    BT_TRY(interest->watches->audience.mirror ? observe_as_mirror(interest, reviews)
                                              : observe_as_viewer(interest, space, reviews));
    interest->round = survey->round;
    interest->had_sight = has_sight;
    interest->watches->revision = survey->revision;
    return BATON_OK;
}
