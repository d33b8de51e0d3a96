/* Pages are in the order of the codes' ids, so a cursor is an id and the relay keeps nothing for
 * whoever is browsing. */
#include "relay/directory.h"

#include "base/numbers.h"
#include "relay/lobby.h"
#include "relay/state.h"

void bt_take_listing(const bt_visitor *visitor, const bt_listing *listing) {
    bt_lobby *lobby = visitor->lobby;
    if (!lobby || lobby->host != visitor) return;
    lobby->listed = listing != NULL;
    if (!listing) return;
    lobby->listing = *listing;
    lobby->listing.code = lobby->title.code;
}

/* Keeps the lowest ids in order. There is room for one more than a page, to tell if it is the last.
 */
static void keep_lowest(bt_indexed kept[BT_PAGE_LISTINGS + 1], size_t *count, bt_indexed entry) {
    if (*count <= BT_PAGE_LISTINGS) {
        ++*count;
    } else if (entry.id > kept[BT_PAGE_LISTINGS].id) {
        return;
    }
    size_t at = *count - 1;
    for (; at > 0 && kept[at - 1].id > entry.id; at--) kept[at] = kept[at - 1];
    kept[at] = entry;
}

static bt_listing listing_of(const baton_relay *relay, const bt_lobby *lobby) {
    bt_link_info link = {0};
    if (lobby->host) bt_link_describe(relay->endpoint, lobby->host->link, &link);
    bt_listing listing = lobby->listing;
    listing.host_ping_ms = (uint32_t)BT_MIN(link.round_trip_us / 1000, UINT16_MAX);
    return listing;
}

void bt_take_browse(baton_relay *relay, const bt_visitor *visitor, bt_page_query query) {
    if (!bt_rations_spend(relay, visitor, BT_RATION_PAGES)) return;
    bt_indexed kept[BT_PAGE_LISTINGS + 1];
    size_t count = 0;
    for (size_t i = 0; i < relay->lobbies.entries.count; i++) {
        bt_indexed entry = relay->lobbies.entries.items[i];
        const bt_lobby *lobby = entry.object;
        if (entry.id > query.after && lobby->listed &&
            (!query.fingerprint || query.fingerprint == lobby->listing.fingerprint)) {
            keep_lowest(kept, &count, entry);
        }
    }
    bt_page page = {.next = count > BT_PAGE_LISTINGS ? kept[BT_PAGE_LISTINGS - 1].id : 0};
    for (; page.count < count && page.count < BT_PAGE_LISTINGS; page.count++) {
        page.listings[page.count] = listing_of(relay, kept[page.count].object);
    }
    bt_visitor_answer(relay, visitor, &(bt_control_answer){.kind = BT_CONTROL_PAGE, .page = &page});
}
