/* Looking at rows and revisions. */
#include "world/rows.h"

#include "world/cell.h"
#include "world/container.h"
#include "world/hosting.h"
#include "world/state.h"

const bt_layout *bt_world_layout(const baton_world *world) {
    return &world->layout;
}

const baton_allocator *bt_world_scratch(baton_world *world) {
    world->scratch = bt_pool_allocator(&world->pool);
    return &world->scratch;
}

const baton_allocator *bt_world_allocator(const baton_world *world) {
    return &world->allocator;
}

bt_row *bt_world_row(const baton_world *world, baton_entity entity) {
    return bt_store_find(&world->store, entity);
}

bt_row *bt_world_first_row(const baton_world *world, const bt_type *type) {
    return world->store.tables[type->rank].first;
}

size_t bt_world_row_count(const baton_world *world, const bt_type *type) {
    return world->store.tables[type->rank].count;
}

size_t bt_world_slot_count(const baton_world *world) {
    return world->store.slots.count;
}

bt_row *bt_world_newest_row(const baton_world *world) {
    return world->store.newest;
}

bool bt_field_is_default(const bt_row *row, const bt_field *field) {
    if (bt_kind_is_container(field->shape.kind)) {
        return bt_container_count(bt_container_of(row, field)) == 0;
    }
    return bt_cell_equal(&field->shape, row->words + field->offset,
                         row->type->defaults + field->offset);
}

uint64_t bt_row_unknown_fields(const bt_row *row) {
    const bt_type *type = row->type;
    uint64_t unknown = 0;
    for (uint64_t left = type->owner_written & ~(type->for_everyone | type->for_owner); left;) {
        const bt_field *field = bt_take_field(type, &left);
        bool written = bt_field_revision(row, field) > row->owner_changed;
        if (!written && bt_field_is_default(row, field)) unknown |= bt_field_bit(field);
    }
    return unknown;
}

uint64_t bt_world_type_revision(const baton_world *world, baton_type type) {
    return world->store.tables[world->layout.type_by_id[type]->rank].revision;
}

uint64_t baton_world_revision(const baton_world *world) {
    return world ? world->revision : 0;
}

bool baton_changed_since(const baton_world *world, baton_entity entity, baton_field field,
                         uint64_t revision) {
    const bt_row *row = world ? bt_world_row(world, entity) : NULL;
    if (!row || field > world->layout.field_count) return false;
    if (field == 0) return row->changed > revision;
    const bt_field *found = world->layout.field_by_id[field];
    return found->type == row->type && bt_field_revision(row, found) > revision;
}
