/* Every minute is as long as the next, so they end in the order that they began. */
#include "relay/rations.h"

#include "relay/state.h"

#include <string.h>

enum {
    MINUTE_US = 60000000,
    MOST_MINUTES = 256 * 1024, /* One more ends the oldest early. */
    SOURCE_BYTES = 8           /* An IPv4 address is padded with zeros. */
};

typedef struct minute {
    uint64_t id, end_us;
} minute;

void bt_rations_free(const baton_allocator *allocator, bt_rations *rations) {
    bt_id_map_free(allocator, &rations->used);
    bt_queue_free(allocator, &rations->minutes);
}

bool bt_is_same_source(const baton_address *a, const baton_address *b) {
    return a->family == b->family && memcmp(a->bytes, b->bytes, SOURCE_BYTES) == 0;
}

static void forget_the_old(bt_rations *rations, uint64_t now_us) {
    while (rations->minutes.count > 0) {
        const minute *oldest = bt_queue_first(&rations->minutes);
        if (now_us < oldest->end_us && rations->minutes.count < MOST_MINUTES) return;
        bt_id_map_remove(&rations->used, oldest->id);
        bt_queue_pop(&rations->minutes);
    }
}

static uint32_t *find_count(baton_relay *relay, const baton_address *source, bt_ration ration) {
    bt_rations *rations = &relay->rations;
    uint8_t name[2 + SOURCE_BYTES] = {(uint8_t)ration, (uint8_t)source->family};
    memcpy(name + 2, source->bytes, SOURCE_BYTES);
    uint64_t id = bt_relay_hash(relay, name, sizeof name);
    uint32_t *count = bt_id_map_find(&rations->used, id);
    if (count || !bt_id_map_reserve(&relay->allocator, &rations->used, rations->used.count + 1)) {
        return count;
    }
    minute *begun = bt_queue_push(&relay->allocator, &rations->minutes, sizeof *begun);
    if (!begun) return NULL;
    *begun = (minute){id, relay->now_us + MINUTE_US};
    bt_id_map_put(&relay->allocator, &rations->used, id, 0);
    return bt_id_map_find(&rations->used, id);
}

bool bt_rations_spend(baton_relay *relay, const bt_visitor *visitor, bt_ration ration) {
    const baton_relay_config *config = &relay->config;
    const struct {
        uint32_t limit;
        bt_relay_count cause;
        const char *verb, *things;
    } rules[] = {
        [BT_RATION_LOBBIES] = {config->lobbies_per_minute, BT_REFUSED_LOBBY_RATE, "open",
                               "lobbies"},
        [BT_RATION_JOINS] = {config->joins_per_minute, BT_REFUSED_JOIN_RATE, "join", "lobbies"},
        [BT_RATION_PAGES] = {config->pages_per_minute, BT_REFUSED_PAGE_RATE, "list", "pages"}};

    forget_the_old(&relay->rations, relay->now_us);
    uint32_t *count = find_count(relay, &visitor->address, ration);
    if (!count) return bt_visitor_refuse_for_memory(relay, visitor);
    if (*count >= rules[ration].limit) {
        return bt_visitor_refuse(relay, visitor, rules[ration].cause,
                                 "an address may %s %lu %s a minute. Try again in a minute.",
                                 rules[ration].verb, (unsigned long)rules[ration].limit,
                                 rules[ration].things);
    }
    ++*count;
    return true;
}
