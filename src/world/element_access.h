/* What the public calls on lists and on maps share: elements to and from arrays of values, and
 * the limits. Each failure leaves the whole sentence. */
#ifndef BT_WORLD_ELEMENT_ACCESS_H
#define BT_WORLD_ELEMENT_ACCESS_H

#include "world/access.h"

/* Whether the caller's `count` is the number of members. Errors: ARGUMENT. */
baton_result bt_check_member_count(const bt_field *field, size_t count);
/* Fills in the element's members. Errors: ARGUMENT, RANGE, LIMIT, STALE. */
baton_result bt_accept_members(const baton_world *world, const bt_field *field,
                               const baton_value *values, size_t count, bt_word *element);
/* Zeroes the caller's values, as a failed read must leave them. */
void bt_clear_values(baton_value *values, size_t count);
void bt_give_members(const bt_field *field, const bt_word *element, baton_value *values);

/* Whether `index` is below `bound`. Errors: NOT_FOUND. */
baton_result bt_check_index(bt_place place, size_t index, size_t bound);
/* Whether the field may have this many elements, of this many bytes. Errors: LIMIT. */
baton_result bt_check_limits(const bt_field *field, size_t count, uint64_t bytes);
/* Replaces or inserts the element at `index`, if the limits allow. Errors: LIMIT, MEMORY. */
baton_result bt_place_element(baton_world *world, bt_place place, size_t index, bool replace,
                              const bt_word *element);

#endif
