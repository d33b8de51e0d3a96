/* Each pass replaces the last, which is how listings expire. */
#include "session/browser_relay.h"

#include "base/error.h"
#include "base/numbers.h"

#include <string.h>

enum {
    LEAST_REST_US = 5000000,
    REST_PER_PAGE_US = 500000, /* Keeps a long list within a relay's usual ration. */
    MOST_PAGES = BATON_MAX_RELAY_LISTINGS / BT_PAGE_LISTINGS
};

void bt_reading_free(bt_reading *reading) {
    bt_tether_destroy(reading->tether);
    bt_free(reading->config.allocator, reading->last.items);
    bt_free(reading->config.allocator, reading->fresh.items);
}

static void rest(bt_reading *reading, baton_browser_state state, uint64_t now_us) {
    bt_listings spare = reading->last;
    reading->last = reading->fresh;
    reading->fresh = spare;
    reading->fresh.count = 0;
    reading->state = state;
    reading->due_us = now_us + BT_MAX((uint64_t)reading->pages * REST_PER_PAGE_US, LEAST_REST_US);
    reading->pages = 0;
}

baton_result bt_reading_take(bt_reading *reading, const bt_link_event *event, uint64_t now_us) {
    if (!reading->tether) return BATON_OK;
    bt_tether_news news = bt_tether_take(reading->tether, event);
    if (news.kind != BT_TETHER_PAGE || reading->due_us != UINT64_MAX) return BATON_OK;
    bt_link_info link;
    if (bt_link_describe(reading->config.endpoint, event->link, &link)) {
        reading->ping_us = link.round_trip_us;
    }
    bool kept = true;
    for (size_t i = 0; i < news.page->count && kept; i++) {
        kept = BT_PUSH(reading->config.allocator, reading->fresh, news.page->listings[i]);
    }
    if (++reading->pages < MOST_PAGES && news.page->next) {
        bt_tether_browse(reading->tether, (bt_page_query){.after = news.page->next});
    } else {
        rest(reading, BATON_BROWSER_READY, now_us);
    }
    return kept ? BATON_OK : BATON_ERROR_MEMORY;
}

baton_result bt_reading_step(bt_reading *reading, uint64_t now_us) {
    if (now_us >= reading->due_us) {
        if (!reading->tether) BT_TRY(bt_tether_create(&reading->config, &reading->tether));
        reading->due_us = UINT64_MAX;
        bt_tether_browse(reading->tether, (bt_page_query){0});
    }
    if (!reading->tether) return BATON_OK;
    bt_tether_step(reading->tether, now_us);
    const bt_tether_status *status = bt_tether_status_of(reading->tether);
    if (status->state != BT_TETHER_REFUSED) return BATON_OK;
    memcpy(reading->sentence, status->sentence, sizeof reading->sentence);
    bt_tether_destroy(reading->tether);
    reading->tether = NULL;
    rest(reading, BATON_BROWSER_FAILED, now_us);
    return BATON_OK;
}
