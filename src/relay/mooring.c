/* A relay that has restarted ignores the old link, and a timeout would notice only when the
 * session's own links had timed out too. So a second dial starts beside a link that is in doubt,
 * and replaces it if it opens. */
#include "relay/mooring.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum {
    QUIET_US = 2500000, /* A link is kept alive every second. */
    DIAL_INTERVAL_US = 1000000,
    LOOKUP_POLL_US = 10000
};

static bt_mooring_news trouble(bt_mooring *mooring, bt_mooring_news news, const char *what,
                               const char *detail) {
    char text[BT_RELAY_ADDRESS_BYTES + 2 * BT_SENTENCE_BYTES];
    (void)snprintf(text, sizeof text, "the relay at %s %s%s", mooring->relay.address, what, detail);
    bt_copy_printable(mooring->trouble, sizeof mooring->trouble, text, strlen(text));
    return news;
}

static bool is_dialling(const bt_mooring *mooring) {
    for (size_t i = 0; i < BT_MAX_RELAY_DIALS; i++) {
        if (mooring->dials[i]) return true;
    }
    return false;
}

static void forget_dial(bt_mooring *mooring, bt_link_id link) {
    for (size_t i = 0; i < BT_MAX_RELAY_DIALS; i++) {
        if (mooring->dials[i] == link) mooring->dials[i] = 0;
    }
}

static void stop_dialling(bt_mooring *mooring) {
    for (size_t i = 0; i < BT_MAX_RELAY_DIALS; i++) {
        bt_link_close(mooring->endpoint, mooring->dials[i], BT_CLOSE_LEFT_RELAY, "");
        mooring->dials[i] = 0;
    }
}

bool bt_mooring_owns(const bt_mooring *mooring, bt_link_id link) {
    for (size_t i = 0; i < BT_MAX_RELAY_DIALS; i++) {
        if (mooring->dials[i] == link) return true;
    }
    return mooring->link == link;
}

static bt_mooring_news take_end_of_link(bt_mooring *mooring, const bt_link_event *event) {
    mooring->link = 0;
    if (event->code == BT_CLOSE_EXPELLED) {
        (void)snprintf(mooring->trouble, sizeof mooring->trouble, "%s", event->reason);
        return BT_MOORING_EXPELLED;
    }
    if (event->code == BT_CLOSE_TIMED_OUT) {
        return trouble(mooring, BT_MOORING_LOST, "has stopped answering.", "");
    }
    if (event->code < BT_CLOSE_FIRST_OWN || event->code == BT_CLOSE_FOR_NOW) {
        return trouble(mooring, BT_MOORING_LOST, "closed the link: ", event->reason);
    }
    return trouble(mooring, BT_MOORING_EXPELLED, "is not a relay. It may be a game's host.", "");
}

static bt_mooring_news take_end_of_dial(bt_mooring *mooring, const bt_link_event *event) {
    forget_dial(mooring, event->link);
    if (mooring->link || is_dialling(mooring)) return BT_MOORING_NONE;
    if (event->code == BT_CLOSE_TIMED_OUT) {
        return trouble(mooring, BT_MOORING_UNREACHED,
                       "never answered. Check its address, and that UDP can reach it.", "");
    }
    if (event->code == BT_CLOSE_WRONG_KEY) {
        return trouble(mooring, BT_MOORING_UNREACHED, "does not have the key that was pinned.", "");
    }
    return trouble(mooring, BT_MOORING_UNREACHED, "turned us away: ", event->reason);
}

bt_mooring_news bt_mooring_take(bt_mooring *mooring, const bt_link_event *event) {
    if (event->kind == BT_LINK_CLOSED) {
        return event->link == mooring->link ? take_end_of_link(mooring, event)
                                            : take_end_of_dial(mooring, event);
    }
    forget_dial(mooring, event->link);
    bt_mooring_cast_off(mooring);
    mooring->link = event->link;
    bt_link_set_limits(mooring->endpoint, event->link, BT_MAX_ANSWER_BYTES,
                       (size_t)2 * BT_MAX_REQUEST_BYTES);
    return BT_MOORING_OPENED;
}

static bt_mooring_news dial(bt_mooring *mooring, uint64_t now_us) {
    const bt_relay_name *relay = &mooring->relay;
    baton_address addresses[BT_MAX_RELAY_DIALS];
    size_t count;
    baton_result result = baton_transport_resolve(mooring->transport, relay->address, addresses,
                                                  BT_MAX_RELAY_DIALS, &count);
    if (result == BATON_PENDING) {
        mooring->due_us = now_us + LOOKUP_POLL_US;
        return BT_MOORING_NONE;
    }
    for (size_t i = 0; result == BATON_OK && i < count; i++) {
        result = bt_link_dial(mooring->endpoint, &addresses[i], relay->pinned ? &relay->key : NULL,
                              &mooring->dials[i]);
    }
    mooring->due_us = mooring->dial_due_us = now_us + DIAL_INTERVAL_US;
    if (mooring->link || is_dialling(mooring)) return BT_MOORING_NONE;
    return trouble(mooring, BT_MOORING_UNREACHED, "cannot be dialled: ", baton_error_text());
}

bt_mooring_news bt_mooring_step(bt_mooring *mooring, uint64_t now_us) {
    bt_link_info info;
    if (!mooring->doubted && bt_link_describe(mooring->endpoint, mooring->link, &info) &&
        now_us < info.heard_us + QUIET_US) {
        stop_dialling(mooring);
        mooring->due_us = info.heard_us + QUIET_US;
        return BT_MOORING_NONE;
    }
    bool dialling = is_dialling(mooring);
    mooring->due_us = dialling ? UINT64_MAX : mooring->dial_due_us;
    return dialling || now_us < mooring->dial_due_us ? BT_MOORING_NONE : dial(mooring, now_us);
}

bt_mooring_news bt_mooring_give_up(bt_mooring *mooring) {
    return trouble(mooring, BT_MOORING_UNREACHED,
                   "never answered, though something there took a link. It may be a game's host.",
                   "");
}

void bt_mooring_cast_off(bt_mooring *mooring) {
    stop_dialling(mooring);
    bt_link_close(mooring->endpoint, mooring->link, BT_CLOSE_LEFT_RELAY, "");
    mooring->link = 0;
    mooring->doubted = false;
}
