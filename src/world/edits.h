/* The changes that can be made to a field. Each is journalled, stamps revisions only if other
 * machines could notice it, and fails only for want of memory, with nothing changed.
 *
 * The caller has checked the rights, the value and the limits. Strings are copied, and may be the
 * world's own. */
#ifndef BT_WORLD_EDITS_H
#define BT_WORLD_EDITS_H

#include "world/rows.h"

/* Makes the row the newest, at the world's next revision, which it returns. */
uint64_t bt_stamp_row(baton_world *world, bt_row *row);

baton_result bt_edit_cell(baton_world *world, bt_row *row, const bt_field *field,
                          const bt_word *cell);
/* Any kind. With no group open, it cannot fail. */
baton_result bt_edit_reset(baton_world *world, bt_row *row, const bt_field *field);
/* Follows a game's write of a whole field. A viewer cannot tell that its first write to a field
 * that it cannot read changes nothing, so that write counts as a change whatever its value. */
void bt_edit_count_blind_write(baton_world *world, bt_row *row, const bt_field *field);
/* Makes the fields in `mask` what other machines have. This is not journalled. */
void bt_edit_round(bt_row *row, uint64_t mask);

baton_result bt_edit_insert(baton_world *world, bt_row *row, const bt_field *field, size_t index,
                            const bt_word *element);
baton_result bt_edit_remove(baton_world *world, bt_row *row, const bt_field *field, size_t index);
/* Replaces the element, or appends at an `index` equal to the length. */
baton_result bt_edit_put(baton_world *world, bt_row *row, const bt_field *field, size_t index,
                         const bt_word *element);

/* These are several changes, so a caller that wants all or none opens a group. */
baton_result bt_edit_truncate(baton_world *world, bt_row *row, const bt_field *field,
                              size_t length);
/* Gives a container's element `index`, when those before it are already right: for a map, the
 * entries there with lower keys go. Putting each in turn and truncating replaces the whole. */
baton_result bt_edit_put_next(baton_world *world, bt_row *row, const bt_field *field, size_t index,
                              const bt_word *element);
/* Adds or replaces a map's entry, by its key. */
baton_result bt_edit_put_entry(baton_world *world, bt_row *row, const bt_field *field,
                               const bt_word *element);
/* Gives the fields in `mask` the values of `model`: a row of the same type in another world, made
 * from the same schema. */
baton_result bt_edit_copy(baton_world *world, bt_row *row, const bt_row *model, uint64_t mask);

#endif
