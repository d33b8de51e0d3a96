/* Each beacon earns at most one ping, so a forged one makes nothing larger than itself. */
#include "session/browser_lan.h"

#include "base/address.h"

#include <baton/discovery.h>

enum {
    LIFE_US = 5 * BT_BEACON_INTERVAL_US,
    PINGS_PER_S = 2 * BATON_MAX_LAN_LISTINGS
};

/* The count, for an address that is not there. */
static size_t find(const bt_lan *lan, const baton_address *address) {
    size_t at = 0;
    while (at < lan->hosts.count && !bt_address_equal(&lan->hosts.items[at].address, address)) at++;
    return at;
}

/* In a full list, one that has not answered gives way. */
static bt_lan_host *add(bt_lan *lan, const baton_address *address) {
    if (lan->shown == BATON_MAX_LAN_LISTINGS) return NULL;
    if (lan->hosts.count == BATON_MAX_LAN_LISTINGS) lan->hosts.count--;
    if (BT_PUSH(lan->allocator, lan->hosts, (bt_lan_host){.address = *address})) {
        return &lan->hosts.items[lan->hosts.count - 1];
    }
    lan->short_of_memory = true;
    return NULL;
}

static void take_beacon(bt_lan *lan, const baton_address *from, const bt_beacon *beacon,
                        uint64_t now_us) {
    size_t at = find(lan, from);
    bool known = at < lan->hosts.count;
    bt_lan_host *host = known ? &lan->hosts.items[at] : add(lan, from);
    if (!host) return;
    bool pinged_lately = known && now_us - host->pinged_us < BT_BEACON_INTERVAL_US / 2;
    host->listing = beacon->listing;
    host->expires_us = now_us + LIFE_US;
    if (pinged_lately || !bt_allowance_take(&lan->pings, PINGS_PER_S, now_us)) return;

    baton_transport_random(lan->transport, &host->nonce, sizeof host->nonce);
    host->pinged_us = now_us;
    baton_datagram ping = {.peer = *from};
    bt_write_beacon(
        &ping, &(bt_beacon){.kind = BT_BEACON_PING, .token = beacon->token, .nonce = host->nonce});
    baton_transport_send(lan->transport, &ping, 1);
}

static void take_pong(bt_lan *lan, const baton_address *from, uint64_t nonce, uint64_t now_us) {
    size_t at = find(lan, from);
    if (at == lan->hosts.count) return;
    bt_lan_host *host = &lan->hosts.items[at];
    if (!nonce || nonce != host->nonce) return;
    host->nonce = 0;
    host->ping_us = now_us - host->pinged_us;
    bt_lan_host *first_unshown = lan->hosts.items + lan->shown;
    if (host < first_unshown) return;
    bt_lan_host answered = *host;
    *host = *first_unshown;
    *first_unshown = answered;
    lan->shown++;
}

bool bt_lan_take(void *context, const baton_datagram *datagram) {
    bt_lan *lan = context;
    bt_beacon beacon;
    if (!bt_read_beacon(datagram, &beacon) || beacon.kind == BT_BEACON_PING) return false;
    uint64_t now_us = baton_transport_now_us(lan->transport);
    if (beacon.kind == BT_BEACON) {
        take_beacon(lan, &datagram->peer, &beacon, now_us);
    } else {
        take_pong(lan, &datagram->peer, beacon.nonce, now_us);
    }
    return true;
}

void bt_lan_expire(bt_lan *lan, uint64_t now_us) {
    size_t kept = 0;
    size_t shown = 0;
    for (size_t i = 0; i < lan->hosts.count; i++) {
        if (now_us >= lan->hosts.items[i].expires_us) continue;
        shown += i < lan->shown;
        lan->hosts.items[kept++] = lan->hosts.items[i];
    }
    lan->hosts.count = kept;
    lan->shown = shown;
}
