/* They are kept in order along one axis, so that a player with an army is searched in part. */
#include "replicate/viewpoints.h"

#include "base/error.h"
#include "base/numbers.h"
#include "world/viewpoints.h"

#include <math.h>

static baton_result add(bt_viewpoints *viewpoints, const bt_survey *survey, bt_viewpoint added) {
    viewpoints->changed = true;
    return BT_PUSH(survey->allocator, viewpoints->all, added) ? BATON_OK : BATON_ERROR_MEMORY;
}

baton_result bt_viewpoints_add(bt_viewpoints *viewpoints, const bt_survey *survey,
                               const bt_row *row) {
    if (viewpoints->chosen || !row->type->position) return BATON_OK;
    return add(viewpoints, survey, (bt_viewpoint){.id = row->id});
}

baton_result bt_viewpoints_gather(bt_viewpoints *viewpoints, const bt_survey *survey,
                                  baton_player viewer, const bt_row *record) {
    viewpoints->all.count = 0;
    viewpoints->changed = true;
    baton_viewpoint chosen;
    while (bt_chosen_viewpoint(survey->world, record, viewpoints->all.count, &chosen)) {
        bt_point point = {{chosen.position.x, chosen.position.y, chosen.position.z}};
        BT_TRY(add(viewpoints, survey, (bt_viewpoint){point, chosen.entity}));
    }
    viewpoints->chosen = viewpoints->all.count > 0;
    for (size_t i = 0; viewer && !viewpoints->chosen && i < survey->notable.count; i++) {
        const bt_row *row = survey->subjects.items[survey->notable.items[i]].row;
        if (row->owner == viewer) BT_TRY(bt_viewpoints_add(viewpoints, survey, row));
    }
    return BATON_OK;
}

/* Shell's sort: in place, and quick on what is nearly in order. */
static void put_in_order(bt_viewpoint *all, size_t count) {
    size_t gap = 1;
    while (gap < count / 3) gap = (3 * gap) + 1;
    for (; gap > 0; gap /= 3) {
        for (size_t i = gap; i < count; i++) {
            bt_viewpoint next = all[i];
            size_t at = i;
            for (; at >= gap && all[at - gap].point.parts[0] > next.point.parts[0]; at -= gap) {
                all[at] = all[at - gap];
            }
            all[at] = next;
        }
    }
}

double bt_viewpoints_follow(bt_viewpoints *viewpoints, const bt_survey *survey,
                            baton_player viewer) {
    bt_viewpoint *all = viewpoints->all.items;
    double longest = viewpoints->changed ? INFINITY : 0;
    size_t kept = 0;
    for (size_t i = 0; i < viewpoints->all.count; i++) {
        bt_viewpoint next = all[i];
        if (next.id) {
            const bt_row *row = bt_world_row(survey->world, next.id);
            if (!row || !row->type->position || (!viewpoints->chosen && row->owner != viewer)) {
                longest = INFINITY;
                continue;
            }
            next.point = bt_row_point(survey->world, row);
        }
        longest = BT_MAX(longest, bt_distance_squared(&all[i].point, &next.point));
        all[kept++] = next;
    }
    viewpoints->all.count = kept;
    viewpoints->changed = false;
    if (longest > 0) put_in_order(all, kept);
    return sqrt(longest);
}

/* The first that is not before `part`. */
static size_t first_from(const bt_viewpoints *viewpoints, double part) {
    size_t low = 0;
    for (size_t high = viewpoints->all.count; low < high;) {
        size_t middle = low + ((high - low) / 2);
        if (viewpoints->all.items[middle].point.parts[0] < part) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* False once they are too far along the axis for this one, or any beyond it, to be nearer. */
static bool try_nearer(const bt_viewpoint *from, const bt_point *point, double *nearest) {
    double along = from->point.parts[0] - point->parts[0];
    *nearest = BT_MIN(*nearest, bt_distance_squared(&from->point, point));
    return along * along < *nearest;
}

double bt_viewpoints_search(const bt_viewpoints *viewpoints, const bt_point *point) {
    const bt_viewpoint *all = viewpoints->all.items;
    double nearest = INFINITY;
    size_t above = first_from(viewpoints, point->parts[0]);
    size_t below = above;
    for (bool up = true, down = true; up || down;) {
        up = up && above < viewpoints->all.count && try_nearer(&all[above++], point, &nearest);
        down = down && below > 0 && try_nearer(&all[--below], point, &nearest);
    }
    return nearest;
}

static baton_vec3 vector_of(const bt_point *point) {
    return (baton_vec3){point->parts[0], point->parts[1], point->parts[2]};
}

bool bt_viewpoints_see(const bt_viewpoints *viewpoints, const bt_survey *survey,
                       baton_player viewer, const bt_row *row, double reach) {
    bt_point point = bt_row_point(survey->world, row);
    baton_sight_line line = {
        .size = sizeof line, .player = viewer, .entity = row->id, .to = vector_of(&point)};
    for (size_t i = first_from(viewpoints, point.parts[0] - (2 * reach)); i < viewpoints->all.count;
         i++) {
        const bt_viewpoint *from = &viewpoints->all.items[i];
        if (from->point.parts[0] > point.parts[0] + (2 * reach)) break;
        if (bt_distance_squared(&from->point, &point) > reach * reach) continue;
        line.viewpoint = from->id;
        line.from = vector_of(&from->point);
        if (survey->sight(survey->sight_context, &line)) return true;
    }
    return false;
}
