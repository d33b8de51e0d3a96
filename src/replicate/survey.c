/* A note goes wherever a viewer who has the entity, or now should, is sure to look. Viewers look
 * after what is pinned for them, or theirs, themselves. */
#include "replicate/survey.h"

#include "base/error.h"
#include "base/numbers.h"
#include "world/audience.h"
#include "world/chains.h"
#include "world/ids.h"
#include "world/pose.h"

#include <math.h>
#include <string.h>

/* A search then reads about twice the area that it needs, in half a dozen runs. */
static const double CELLS_IN_RANGE = 2;
/* A longer leash means fewer notes, but more that viewers must watch just outside their range. */
static const double LEASHES_IN_SLACK = 3;

static bt_layer *layer_for(bt_survey *survey, double range) {
    for (size_t i = 0; i < survey->layers.count; i++) {
        if (survey->layers.items[i].range == range) return &survey->layers.items[i];
    }
    survey->slack = BT_MIN(survey->slack, range / 10);
    survey->leash = survey->slack / LEASHES_IN_SLACK;
    bt_layer *layer = &survey->layers.items[survey->layers.count++];
    *layer = (bt_layer){
        range, bt_grid_of(survey->allocator, range / CELLS_IN_RANGE), {.bucket_bits = 0}};
    return layer;
}

baton_result bt_survey_start(bt_survey *survey, const bt_survey_config *config) {
    const bt_layout *layout = bt_world_layout(config->world);
    *survey = (bt_survey){.allocator = config->allocator,
                          .world = config->world,
                          .tick_rate_hz = config->tick_rate_hz,
                          .slack = INFINITY,
                          .first_revision = baton_world_revision(config->world)};
    survey->layer_of = bt_allocate(survey->allocator, layout->type_count, sizeof(bt_layer *));
    if (!survey->layer_of || !BT_RESERVE(survey->allocator, survey->layers, layout->type_count)) {
        return BATON_ERROR_MEMORY;
    }
    for (uint32_t rank = 0; rank < layout->type_count; rank++) {
        const bt_type *type = &layout->types[rank];
        double range = type->range > 0 ? type->range : config->radius;
        if (!type->position || type->always_relevant) continue;
        if (range > 0) survey->layer_of[rank] = layer_for(survey, range);
        survey->has_unranged |= range == 0;
    }
    bt_world_keep_despawns(survey->world);
    return BATON_OK;
}

static void forget_all(bt_survey *survey) {
    for (size_t i = 0; i < survey->layers.count; i++) {
        bt_layer *layer = &survey->layers.items[i];
        bt_grid_free(&layer->grid);
        bt_pigeonholes_free(survey->allocator, &layer->notes);
        layer->grid = bt_grid_of(survey->allocator, layer->range / CELLS_IN_RANGE);
    }
    bt_pigeonholes_free(survey->allocator, &survey->addressed);
    survey->subjects.count = survey->notable.count = survey->moving.count = 0;
}

void bt_survey_free(bt_survey *survey) {
    const baton_allocator *allocator = survey->allocator;
    forget_all(survey);
    bt_free(allocator, survey->layers.items);
    bt_free(allocator, (void *)survey->layer_of);
    bt_free(allocator, survey->subjects.items);
    bt_free(allocator, survey->notable.items);
    bt_free(allocator, survey->moving.items);
    bt_free(allocator, survey->moved.items);
    bt_free(allocator, survey->for_everyone.items);
    bt_free(allocator, survey->gone.items);
    bt_digests_free(allocator, &survey->digests);
}

static inline bt_point own_point(const bt_row *row) {
    const bt_field *field = row->type->position;
    const bt_word *cell = row->words + field->offset;
    bool flat = field->shape.part_count == 2;
    if (field->shape.lane_count == 0) {
        return (bt_point){{cell[0].number, cell[1].number, flat ? 0 : cell[2].number}};
    }
    double step = field->shape.step;
    return (bt_point){{(double)cell[0].integer * step, (double)cell[1].integer * step,
                       flat ? 0 : (double)cell[2].integer * step}};
}

bt_point bt_row_point(const baton_world *world, const bt_row *row) {
    baton_pose pose;
    if (!bt_row_is_attached(row) || !bt_row_pose(world, row, &pose)) return own_point(row);
    return (bt_point){{pose.position.x, pose.position.y, pose.position.z}};
}

/* Where the row's notes go now. It is not yet filed. */
static bt_subject subject_of(const bt_survey *survey, const bt_row *row) {
    const bt_type *type = row->type;
    const bt_layer *layer = survey->layer_of[type->rank];
    bt_subject subject = {.id = row->id,
                          .row = row,
                          .round = (uint32_t)survey->round,
                          .anchored = (uint32_t)survey->round,
                          .route = BT_ROUTE_EVERYONE};
    if (bt_type_is_private(type)) {
        subject.route = BT_ROUTE_MIRRORS;
    } else if (type->always_relevant || bt_id_is_authored(row->id)) {
        return subject;
    } else if (bt_row_parent(survey->world, row)) {
        subject.route = BT_ROUTE_ROOT;
    } else if (layer) {
        subject.route = BT_ROUTE_PLACE;
        subject.layer = (uint16_t)(layer - survey->layers.items);
        subject.anchor = subject.point = own_point(row);
    } else if (type->group_only) {
        subject.route = BT_ROUTE_GROUP;
        subject.filed_at = bt_line_of_key(bt_group_hash(row->words + type->group->offset));
    }
    return subject;
}

static bool post_to(bt_survey *survey, uint32_t line, bt_note note) {
    note.line = line;
    return BT_PUSH(survey->allocator, survey->addressed.posted, note);
}

static bool post_at(bt_survey *survey, const bt_subject *where, bt_note note) {
    bt_layer *layer = &survey->layers.items[where->layer];
    bt_cell_place place = bt_coarser(bt_grid_place(&layer->grid, &where->point), BT_NOTE_CELL_BITS);
    note.point = where->point;
    note.line = bt_line_of_cell(place);
    note.along = place.parts[0] & INT32_MAX;
    return BT_PUSH(survey->allocator, layer->notes.posted, note);
}

/* Whoever had a child may be anywhere, since its root may have changed too. */
static bool post(bt_survey *survey, const bt_subject *where, bt_note note) {
    switch ((bt_route)where->route) {
    case BT_ROUTE_PLACE: return post_at(survey, where, note);
    case BT_ROUTE_GROUP: return post_to(survey, where->filed_at, note);
    case BT_ROUTE_EVERYONE:
    case BT_ROUTE_ROOT: return BT_PUSH(survey->allocator, survey->for_everyone, note);
    default: return true;
    }
}

static bool add_to_grid(bt_survey *survey, bt_subject *subject) {
    bt_grid_item item = {subject->anchor, (uint32_t)(subject - survey->subjects.items)};
    return bt_grid_add(&survey->layers.items[subject->layer].grid, &item, &subject->filed_at);
}

static void remove_from_grid(bt_survey *survey, const bt_subject *subject) {
    bt_grid *grid = &survey->layers.items[subject->layer].grid;
    uint32_t last = bt_grid_remove(grid, &subject->anchor, subject->filed_at);
    survey->subjects.items[last].filed_at = subject->filed_at;
}

static void unfile(bt_survey *survey, bt_subject *subject) {
    bt_subject *all = survey->subjects.items;
    if (subject->route == BT_ROUTE_PLACE) remove_from_grid(survey, subject);
    if (subject->notable_at) {
        uint32_t last = survey->notable.items[--survey->notable.count];
        survey->notable.items[subject->notable_at - 1] = last;
        all[last].notable_at = subject->notable_at;
    }
    *subject = (bt_subject){0};
}

static bool file(bt_survey *survey, const bt_subject *fresh) {
    uint32_t slot = fresh->row->slot;
    bt_subject *subject = &survey->subjects.items[slot];
    unfile(survey, subject);
    *subject = *fresh;
    if (subject->row->owner || subject->route == BT_ROUTE_EVERYONE) {
        if (!BT_PUSH(survey->allocator, survey->notable, slot)) return false;
        subject->notable_at = (uint32_t)survey->notable.count;
    }
    if (subject->route != BT_ROUTE_PLACE) return true;
    return add_to_grid(survey, subject) && BT_PUSH(survey->allocator, survey->moving, slot);
}

/* Anchors it where it is, with a note there. */
static bool anchor(bt_survey *survey, bt_subject *subject, bt_note note) {
    bt_grid *grid = &survey->layers.items[subject->layer].grid;
    bool refiles = !bt_grid_shift(grid, &subject->anchor, &subject->point, subject->filed_at);
    if (refiles) remove_from_grid(survey, subject);
    subject->anchor = subject->point;
    subject->anchored = (uint32_t)survey->round;
    return (!refiles || add_to_grid(survey, subject)) && post_at(survey, subject, note);
}

/* The usual change: something that is routed by place, and has at most moved. Viewers that have it
 * follow its digests once it is under way. They look far enough to find the note of what starts
 * with a step out of their view, but not with a leap. */
static bool note_move(bt_survey *survey, bt_subject *subject, bt_digest *digest) {
    const bt_row *row = subject->row;
    const bt_point point = own_point(row);
    double leave = survey->layers.items[subject->layer].range * BT_HYSTERESIS;
    digest->point = point;
    digest->leave_squared = leave * leave;

    bool starts = subject->round + 1 != (uint32_t)survey->round;
    subject->round = (uint32_t)survey->round;
    survey->still_moving += !starts;
    if (!BT_PUSH(survey->allocator, survey->moving, row->slot)) return false;
    if (!starts && bt_distance_squared(&subject->anchor, &point) <= survey->leash * survey->leash) {
        subject->point = point;
        return true;
    }
    bt_note note = {.id = row->id, .row = row};
    double step = sqrt(bt_distance_squared(&subject->point, &point));
    if (starts && step > survey->slack / 2 && !post_at(survey, subject, note)) return false;
    subject->point = point;
    note.routine = true;
    note.step = starts ? INFINITY : step;
    return anchor(survey, subject, note);
}

static bool note_retying(bt_survey *survey, const bt_subject *subject, const bt_row *row) {
    bt_note note = {.id = row->id, .row = row};
    bt_subject fresh = subject_of(survey, row);
    return post(survey, subject, note) && file(survey, &fresh) && post(survey, subject, note) &&
           (!row->owner || post_to(survey, bt_line_of_key(row->owner), note));
}

static bool note_change(bt_survey *survey, const bt_row *row) {
    bt_digest *digest = bt_digests_add(survey->allocator, &survey->digests, row, survey->revision);
    if (!digest) return false;
    bt_subject *subject = &survey->subjects.items[row->slot];
    if (subject->route == BT_ROUTE_NONE || bt_row_retied(row, survey->revision)) {
        return note_retying(survey, subject, row);
    }
    if (subject->route == BT_ROUTE_PLACE) return note_move(survey, subject, digest);

    bt_note note = {.id = row->id, .row = row};
    const bt_type *type = row->type;
    if (!(digest->fields & (type->for_everyone | type->for_group))) {
        return !row->owner || post_to(survey, bt_line_of_key(row->owner), note);
    }
    if (subject->route != BT_ROUTE_ROOT) return post(survey, subject, note);
    bt_subject root = subject_of(survey, bt_row_root(survey->world, row));
    survey->has_child_notes |= root.route == BT_ROUTE_PLACE;
    return post(survey, &root, note);
}

/* An id may exist again, after a load or in a new run. Viewers have an authored entity even if it
 * came and went between two rounds. */
static bool note_despawn(bt_survey *survey, const bt_despawn *despawn) {
    bt_subject *subject = &survey->subjects.items[despawn->slot];
    bt_subject unsurveyed = {.route = BT_ROUTE_EVERYONE};
    if (subject->id != despawn->id) {
        if (!bt_id_is_authored(despawn->id)) return true;
        subject = &unsurveyed;
    }
    bt_note note = {.id = despawn->id, .row = bt_world_row(survey->world, despawn->id)};
    bool noted = post(survey, subject, note) &&
                 (note.row || BT_PUSH(survey->allocator, survey->gone, note.id));
    unfile(survey, subject);
    return noted;
}

/* Viewers keep no account of how near the edge of their view a thing is until it stops. */
static bool note_stops(bt_survey *survey) {
    if (survey->still_moving == survey->moved.count) return true;
    for (size_t i = 0; i < survey->moved.count; i++) {
        bt_subject *subject = &survey->subjects.items[survey->moved.items[i]];
        if (subject->route != BT_ROUTE_PLACE || subject->round == (uint32_t)survey->round) continue;
        if (!anchor(survey, subject, (bt_note){.id = subject->id, .row = subject->row}))
            return false;
    }
    return true;
}

static bool note_all(bt_survey *survey) {
    size_t count;
    const bt_despawn *despawns = bt_world_despawns(survey->world, survey->revision, &count);
    for (size_t i = 0; i < count; i++) {
        if (!note_despawn(survey, &despawns[i])) return false;
    }
    for (const bt_row *row = bt_world_newest_row(survey->world);
         row && row->changed > survey->revision; row = row->older) {
        if (!note_change(survey, row)) return false;
    }
    return note_stops(survey);
}

/* There is no call for notes, or for telling what moves from what rests, in a first round. */
static bool file_all(bt_survey *survey) {
    for (const bt_row *row = bt_world_newest_row(survey->world); row; row = row->older) {
        bt_subject fresh = subject_of(survey, row);
        fresh.round--;
        if (!file(survey, &fresh)) return false;
        survey->moving.count = 0;
    }
    return true;
}

static bool begin_round(bt_survey *survey) {
    survey->round += survey->revision ? 1 : 2;
    survey->for_everyone.count = survey->gone.count = 0;
    survey->has_child_notes = false;
    bt_indices spare = survey->moved;
    survey->moved = survey->moving;
    survey->moving = spare;
    survey->moving.count = survey->still_moving = 0;

    size_t slots = bt_world_slot_count(survey->world);
    if (!bt_digests_begin(survey->allocator, &survey->digests, slots) ||
        !BT_RESERVE(survey->allocator, survey->subjects, slots))
        return false;
    size_t known = survey->subjects.count;
    memset(survey->subjects.items + known, 0, (slots - known) * sizeof(bt_subject));
    survey->subjects.count = slots;
    return true;
}

baton_result bt_survey_update(bt_survey *survey) {
    if (!survey->revision) forget_all(survey);
    bool done = begin_round(survey) && (survey->revision ? note_all(survey) : file_all(survey)) &&
                bt_pigeonholes_sort(survey->allocator, &survey->addressed);
    for (size_t i = 0; done && i < survey->layers.count; i++) {
        done = bt_pigeonholes_sort(survey->allocator, &survey->layers.items[i].notes);
    }
    survey->revision = done ? baton_world_revision(survey->world) : 0;
    return done ? BATON_OK : BATON_ERROR_MEMORY;
}
