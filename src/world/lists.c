/* The public calls on lists. */
#include "base/error.h"
#include "world/container.h"
#include "world/edits.h"
#include "world/element_access.h"
#include "world/journal.h"

#include <baton/containers.h>

static size_t length_of(bt_place place) {
    return bt_container_count(bt_container_of(place.row, place.field));
}

baton_result baton_list_get(const baton_world *world, baton_entity entity, baton_field field,
                            size_t index, baton_value *element, size_t count) {
    BT_REQUIRE(element);
    bt_clear_values(element, count);
    bt_place place;
    BT_TRY(bt_access_to_read(world, entity, field, BT_KIND(LIST), &place));
    BT_TRY(bt_check_member_count(place.field, count));
    BT_TRY(bt_check_index(place, index, length_of(place)));
    const bt_container *list = bt_container_of(place.row, place.field);
    bt_give_members(place.field, bt_container_at(list, index), element);
    return BATON_OK;
}

static baton_result write_element(baton_world *world, baton_entity entity, baton_field field,
                                  size_t index, bool replace, const baton_value *values,
                                  size_t count) {
    bt_place place;
    bt_word element[BT_MAX_ELEMENT_WORDS];
    BT_TRY(bt_access_to_write(world, entity, field, BT_KIND(LIST), &place));
    BT_TRY(bt_accept_members(world, place.field, values, count, element));
    BT_TRY(bt_check_index(place, index, length_of(place) + !replace));
    return bt_place_element(world, place, index, replace, element);
}

baton_result baton_list_set(baton_world *world, baton_entity entity, baton_field field,
                            size_t index, const baton_value *element, size_t count) {
    BT_REQUIRE(element);
    return write_element(world, entity, field, index, true, element, count);
}

baton_result baton_list_insert(baton_world *world, baton_entity entity, baton_field field,
                               size_t index, const baton_value *element, size_t count) {
    BT_REQUIRE(element);
    return write_element(world, entity, field, index, false, element, count);
}

baton_result baton_list_remove(baton_world *world, baton_entity entity, baton_field field,
                               size_t index) {
    bt_place place;
    BT_TRY(bt_access_to_write(world, entity, field, BT_KIND(LIST), &place));
    BT_TRY(bt_check_index(place, index, length_of(place)));
    return bt_edit_remove(world, place.row, place.field, index);
}

/* The caller's group keeps displaced strings alive, since later values may point at them. */
static baton_result put_all(baton_world *world, bt_place place, size_t length,
                            const baton_value *values, size_t count) {
    for (size_t i = 0; i < length; i++) {
        bt_word element[BT_MAX_ELEMENT_WORDS];
        BT_TRY(bt_accept_members(world, place.field, values + i * count, count, element));
        BT_TRY(bt_edit_put(world, place.row, place.field, i, element));
    }
    return bt_edit_truncate(world, place.row, place.field, length);
}

baton_result baton_list_assign(baton_world *world, baton_entity entity, baton_field field,
                               size_t length, const baton_value *elements, size_t count) {
    if (length) BT_REQUIRE(elements);
    bt_place place;
    BT_TRY(bt_access_to_write(world, entity, field, BT_KIND(LIST), &place));
    BT_TRY(bt_check_limits(place.field, length, 0));
    uint64_t bytes = 0;
    for (size_t i = 0; i < length; i++) {
        bt_word element[BT_MAX_ELEMENT_WORDS];
        BT_TRY(bt_accept_members(world, place.field, elements + i * count, count, element));
        bytes += bt_element_bytes(place.field, element);
    }
    BT_TRY(bt_check_limits(place.field, length, bytes));

    bt_journal_mark mark = bt_journal_open(world);
    BT_TRY(bt_journal_finish(world, mark, put_all(world, place, length, elements, count)));
    bt_edit_count_blind_write(world, place.row, place.field);
    bt_watch_ceiling(world, place.field, (size_t)bytes);
    return BATON_OK;
}
