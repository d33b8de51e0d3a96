/* Where a viewer sees from: the positioned entities that it owns, or what the game has chosen. */
#ifndef BT_REPLICATE_VIEWPOINTS_H
#define BT_REPLICATE_VIEWPOINTS_H

#include "replicate/survey.h"

typedef struct bt_viewpoint {
    bt_point point;
    baton_entity id; /* 0 for a fixed point. */
} bt_viewpoint;

/* All zero is none. */
typedef struct bt_viewpoints {
    BT_ARRAY(bt_viewpoint) all; /* By their first part, once they have been followed. */
    bool chosen;
    bool changed; /* One has come or gone since they were last followed. */
} bt_viewpoints;

/* Starts again, from the viewer's record (which may be NULL) and what it owns. Errors: MEMORY. */
baton_result bt_viewpoints_gather(bt_viewpoints *viewpoints, const bt_survey *survey,
                                  baton_player viewer, const bt_row *record);
/* For a row that the viewer has come to own. Errors: MEMORY. */
baton_result bt_viewpoints_add(bt_viewpoints *viewpoints, const bt_survey *survey,
                               const bt_row *row);
/* Moves them with their entities. Returns the longest move, which is infinite if one came or went.
 */
double bt_viewpoints_follow(bt_viewpoints *viewpoints, const bt_survey *survey,
                            baton_player viewer);

double bt_viewpoints_search(const bt_viewpoints *viewpoints, const bt_point *point);

/* The square of the distance to the nearest; infinite if there is none. */
static inline double bt_viewpoints_distance_squared(const bt_viewpoints *viewpoints,
                                                    const bt_point *point) {
    return viewpoints->all.count == 1 ? bt_distance_squared(&viewpoints->all.items->point, point)
                                      : bt_viewpoints_search(viewpoints, point);
}

/* Whether the game's hook finds a line of sight to the row from any that is within `reach`. */
bool bt_viewpoints_see(const bt_viewpoints *viewpoints, const bt_survey *survey,
                       baton_player viewer, const bt_row *row, double reach);

#endif
