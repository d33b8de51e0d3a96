/* Making and ending cohorts, and comparing rows with their patterns. */
#include "world/levels.h"

#include "base/error.h"
#include "world/cell.h"
#include "world/container.h"
#include "world/edits.h"
#include "world/ids.h"
#include "world/receiving.h"
#include "world/state.h"
#include "world/ties.h"

#include <string.h>

const bt_catalogue *bt_world_catalogue(const baton_world *world) {
    return &world->levels.catalogue;
}

const bt_row *bt_pattern_of(const baton_world *world, baton_entity id) {
    const baton_world *patterns = world->levels.patterns;
    return patterns && bt_id_is_authored(id) ? bt_world_row(patterns, id) : NULL;
}

bool bt_id_suits(const baton_world *world, baton_entity id, const bt_type *type) {
    if (!bt_id_is_authored(id)) return true;
    const bt_row *pattern = bt_pattern_of(world, id);
    return pattern ? pattern->type->rank == type->rank : bt_type_is_ordinary(type);
}

uint64_t bt_cohort_era(const baton_world *world, uint64_t cohort) {
    const bt_field *field = world->layout.own[BT_OWN_COHORTS];
    const bt_container *live = bt_container_of(bt_world_row(world, BATON_SHARED), field);
    size_t index;
    if (!bt_container_find(live, field, &(bt_word){.bits = cohort}, &index)) return 0;
    return bt_container_at(live, index)[field->members->offset].bits;
}

static bool elements_equal(const bt_field *field, const bt_container *a, const bt_container *b) {
    if (bt_container_count(a) != bt_container_count(b)) return false;
    for (size_t i = 0; i < bt_container_count(a); i++) {
        const bt_word *first = bt_container_at(a, i);
        const bt_word *second = bt_container_at(b, i);
        if (!bt_element_equal(field, first, second) ||
            (field->key.kind &&
             bt_cell_order(&field->key, first + BT_KEY_OFFSET, second + BT_KEY_OFFSET) != 0)) {
            return false;
        }
    }
    return true;
}

uint64_t bt_row_differences(const bt_row *row, const bt_row *pattern, uint64_t fields) {
    uint64_t differences = 0;
    for (fields &= row->type->all_fields; fields;) {
        const bt_field *field = bt_take_field(row->type, &fields);
        const bt_word *ours = row->words + field->offset;
        const bt_word *theirs = pattern->words + field->offset;
        bool equal = bt_kind_is_container(field->shape.kind)
                         ? elements_equal(field, ours->container, theirs->container)
                         : bt_cell_equal(&field->shape, ours, theirs);
        if (!equal) differences |= bt_field_bit(field);
    }
    return differences;
}

baton_result bt_world_make_authored(baton_world *world, const bt_row *pattern, uint64_t fields) {
    const bt_type *type = &world->layout.types[pattern->type->rank];
    bt_row *row = bt_world_row(world, pattern->id);
    if (!row) BT_TRY(bt_world_insert(world, type, pattern->id, 0, &row));
    BT_TRY(bt_row_set_owner(world, row, 0));
    BT_TRY(bt_row_reset(world, row, ~fields));
    return bt_edit_copy(world, row, pattern, fields);
}

/* Its parent in the level may be of a cohort that lived on, and have been despawned since. */
static baton_result settle_orphan(baton_world *world, bt_row *row) {
    const bt_field *parent = row->type->parent;
    if (!parent || bt_field_is_default(row, parent) || bt_row_parent(world, row)) return BATON_OK;
    return row->type->dependent ? bt_world_despawn(world, row) : bt_edit_reset(world, row, parent);
}

baton_result bt_world_enter(baton_world *world, const char *level) {
    const bt_catalogue *catalogue = &world->levels.catalogue;
    const bt_field *cohorts = world->layout.own[BT_OWN_COHORTS];
    bt_row *shared = bt_world_row(world, BATON_SHARED);
    uint64_t era = world->next_serial;
    for (size_t i = 0; i < catalogue->listings.count; i++) {
        const bt_authored *listing = &catalogue->listings.items[i];
        if (strcmp(listing->level, level) != 0) continue;
        uint64_t live_since = bt_cohort_era(world, listing->cohort);
        if (live_since && live_since != era) continue;
        bt_world_raise_serial(world, era + 1);
        const bt_word entry[] = {{0}, {.bits = listing->cohort}, {.bits = era}};
        BT_TRY(bt_edit_put_entry(world, shared, cohorts, entry));
        BT_TRY(bt_world_make_authored(world, bt_pattern_of(world, listing->id), UINT64_MAX));
    }
    for (size_t i = 0; i < catalogue->listings.count; i++) {
        bt_row *row = bt_world_row(world, catalogue->listings.items[i].id);
        if (row) BT_TRY(settle_orphan(world, row));
    }
    return BATON_OK;
}

baton_result bt_end_cohorts(baton_world *world, baton_lifetime lifetime) {
    const bt_field *field = world->layout.own[BT_OWN_COHORTS];
    bt_row *shared = bt_world_row(world, BATON_SHARED);
    for (size_t i = bt_container_count(bt_container_of(shared, field)); i-- > 0;) {
        uint64_t cohort = bt_container_at(bt_container_of(shared, field), i)[BT_KEY_OFFSET].bits;
        if (bt_cohort_lifetime(cohort) <= lifetime) BT_TRY(bt_edit_remove(world, shared, field, i));
    }
    return BATON_OK;
}
