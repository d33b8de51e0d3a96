/* Keys cost nothing, and addresses do. So the stranger that goes is from the source with the most,
 * and someone who comes under key after key displaces only their own. */
#include "relay/roll.h"

#include "relay/state.h"

#include <string.h>

enum {
    GRACE_US = 30000000 /* Longer than a host takes to let someone in. */
};

static bool is_stranger(const bt_lobby *lobby, const bt_visitor *visitor) {
    bt_alias alias = bt_alias_of(&visitor->key);
    for (bt_reader roll = bt_reader_over(lobby->roll.items, lobby->roll.count); roll.left;) {
        if (bt_read_u64(&roll) == alias) return false;
    }
    return !bt_key_equal(&visitor->key, bt_witness_host(&lobby->witness));
}

void bt_take_roll(baton_relay *relay, const bt_visitor *visitor, bt_span aliases) {
    bt_lobby *lobby = visitor->lobby;
    if (!lobby || lobby->host != visitor) return;
    if (!BT_RESERVE(&relay->allocator, lobby->roll, aliases.length)) {
        bt_visitor_refuse_for_memory(relay, visitor);
        return;
    }
    if (aliases.length) memcpy(lobby->roll.items, aliases.data, aliases.length);
    lobby->roll.count = aliases.length;
    for (size_t i = 0; i < lobby->members.count; i++) {
        lobby->members.items[i].stranger = is_stranger(lobby, lobby->members.items[i].visitor);
    }
}

bt_lobby_member bt_roll_assess(const baton_relay *relay, const bt_lobby *lobby,
                               bt_visitor *visitor) {
    bt_lobby_member member = {.alias = bt_alias_of(&visitor->key),
                              .visitor = visitor,
                              .entered_us = relay->now_us,
                              .stranger = is_stranger(lobby, visitor)};
    for (size_t i = 0; i < lobby->members.count; i++) {
        const bt_lobby_member *other = &lobby->members.items[i];
        member.fellows +=
            other->stranger && bt_is_same_source(&other->visitor->address, &visitor->address);
    }
    return member;
}

bt_visitor *bt_roll_find_outranked(const baton_relay *relay, const bt_lobby *lobby,
                                   const bt_lobby_member *newcomer) {
    const bt_lobby_member *weakest = NULL;
    for (size_t i = 0; i < lobby->members.count; i++) {
        const bt_lobby_member *member = &lobby->members.items[i];
        if (!member->stranger || member->visitor == lobby->host) continue;
        if (relay->now_us - member->entered_us >= GRACE_US) return member->visitor;
        if (!weakest || member->fellows > weakest->fellows) weakest = member;
    }
    if (!weakest) return NULL;
    return !newcomer->stranger || newcomer->fellows < weakest->fellows ? weakest->visitor : NULL;
}
