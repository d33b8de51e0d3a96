/* Each entity is measured against each viewpoint. A vec2 position has a third part of zero. */
#include "replicate/interest.h"

#include "base/numbers.h"

#include <math.h>

static const double HYSTERESIS = 1.1;

void bt_interest_free(bt_interest *interest) {
    bt_free(interest->allocator, interest->viewpoints.items);
    bt_id_map_free(interest->allocator, &interest->places);
}

/* Rounded, because a move within the field's precision is no change, and would go unnoticed. */
static bt_viewpoint position_of(const bt_row *row) {
    const bt_field *field = row->type->position;
    bt_viewpoint point = {.id = row->id};
    for (uint32_t part = 0; part < field->shape.part_count; part++) {
        point.parts[part] = field->shape.lane_count
                                ? (double)bt_row_lane(row, field, part) * field->shape.step
                                : bt_row_part(row, field, part);
    }
    return point;
}

static double distance_squared(const bt_viewpoint *from, const bt_viewpoint *to) {
    double sum = 0;
    for (size_t part = 0; part < BT_COUNT_OF(from->parts); part++) {
        double along = to->parts[part] - from->parts[part];
        sum += along * along;
    }
    return sum;
}

baton_result bt_interest_note(bt_interest *interest, const bt_row *row) {
    if (!interest->viewer || row->owner != interest->viewer || !row->type->position) {
        bt_interest_forget(interest, row->id);
        return BATON_OK;
    }
    bt_viewpoint point = position_of(row);
    const uint32_t *place = bt_id_map_find(&interest->places, row->id);
    if (place) {
        interest->moved |= distance_squared(&interest->viewpoints.items[*place], &point) > 0;
        interest->viewpoints.items[*place] = point;
        return BATON_OK;
    }
    interest->moved = true;
    uint32_t last = (uint32_t)interest->viewpoints.count;
    bool added = BT_PUSH(interest->allocator, interest->viewpoints, point) &&
                 bt_id_map_put(interest->allocator, &interest->places, row->id, last);
    return added ? BATON_OK : BATON_ERROR_MEMORY;
}

void bt_interest_forget(bt_interest *interest, baton_entity id) {
    const uint32_t *found = bt_id_map_find(&interest->places, id);
    if (!found) return;
    uint32_t place = *found;
    bt_viewpoint last = interest->viewpoints.items[--interest->viewpoints.count];
    interest->viewpoints.items[place] = last;
    bt_id_map_put(interest->allocator, &interest->places, last.id, place);
    bt_id_map_remove(&interest->places, id);
    interest->moved = true;
}

double bt_interest_distance_squared(const bt_interest *interest, const bt_row *row) {
    if (!row->type->position) return 0;
    bt_viewpoint point = position_of(row);
    double nearest = INFINITY;
    for (size_t i = 0; i < interest->viewpoints.count; i++) {
        double distance = distance_squared(&interest->viewpoints.items[i], &point);
        nearest = BT_MIN(nearest, distance);
    }
    return nearest;
}

bool bt_interest_limits(const bt_interest *interest, const bt_type *type) {
    return interest->radius > 0 && type->position && !type->always_relevant;
}

/* What the viewer owns is a viewpoint, and so at no distance. */
bool bt_interest_covers(const bt_interest *interest, const bt_row *row, bool in_view) {
    if (!bt_interest_limits(interest, row->type)) return true;
    double reach = in_view ? interest->radius * HYSTERESIS : interest->radius;
    return bt_interest_distance_squared(interest, row) <= reach * reach;
}
