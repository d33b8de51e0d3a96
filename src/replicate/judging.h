/* Applying the rules to one entity for one viewer. Judging again does no harm, so whoever thinks
 * that something may have changed can ask. Errors: MEMORY. */
#ifndef BT_REPLICATE_JUDGING_H
#define BT_REPLICATE_JUDGING_H

#include "replicate/interest.h"

/* The row and all of its descendants. `interest` is a bt_interest. */
baton_result bt_judge_tree(void *interest, const bt_row *row);
/* Whatever has this id, which `row` is or, if NULL, was. */
baton_result bt_judge_id(bt_interest *interest, baton_entity id, const bt_row *row);
/* A watch that is in view, whose entity may be gone. */
baton_result bt_judge_watch(bt_interest *interest, uint32_t index);

/* Files a subject that is `margin` from the edge of the view, on one side or the other, if that is
 * near enough. One that is in view must be at rest. */
baton_result bt_mind_edge(bt_interest *interest, const bt_subject *subject, bool inside,
                          double margin);

/* Judges a subject that has crossed the edge from the side that it was on, and otherwise files it.
 */
baton_result bt_check_edge(bt_interest *interest, const bt_subject *subject, bool inside);

/* The row's fields that the viewer may see, as the world now is. */
uint64_t bt_interest_audience(const bt_interest *interest, const bt_row *row);

#endif
