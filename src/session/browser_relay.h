/* A browser's half that reads a relay's list: page by page to its end, then a rest, then again. */
#ifndef BT_SESSION_BROWSER_RELAY_H
#define BT_SESSION_BROWSER_RELAY_H

#include "base/memory.h"
#include "relay/tether.h"

#include <baton/discovery.h>

typedef BT_ARRAY(bt_listing) bt_listings;

typedef struct bt_reading {
    bt_tether_config config;
    bt_tether *tether; /* NULL at first, and after a refusal. */
    baton_browser_state state;
    char sentence[BT_SENTENCE_BYTES];
    uint64_t due_us;  /* Of the next pass; UINT64_MAX during one. */
    uint64_t ping_us; /* To the relay. */
    size_t pages;     /* Of this pass. */
    bt_listings last, fresh;
} bt_reading;

void bt_reading_free(bt_reading *reading);
/* Errors of both: MEMORY. */
baton_result bt_reading_take(bt_reading *reading, const bt_link_event *event, uint64_t now_us);
baton_result bt_reading_step(bt_reading *reading, uint64_t now_us);

/* The last whole pass, or until there is one, the pages so far. */
static inline const bt_listings *bt_reading_listings(const bt_reading *reading) {
    return reading->state == BATON_BROWSER_READY ? &reading->last : &reading->fresh;
}

#endif
