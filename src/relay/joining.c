/* The ration of joins is there to slow the guessing of codes. Whoever shows a title has been in the
 * lobby before, so it is not rationed, and it waits for its own session rather than wake another.
 */
#include "relay/joining.h"

#include "relay/state.h"

#include <sodium.h>

static bool is_of_session(const bt_lobby *lobby, const bt_title *asked) {
    return (sodium_is_zero(asked->session_key.bytes, BT_KEY_BYTES) ||
            bt_key_equal(&asked->session_key, &lobby->title.session_key)) &&
           (asked->session_id == 0 || asked->session_id == lobby->title.session_id);
}

static void enter(baton_relay *relay, bt_lobby *lobby, bt_visitor *visitor, const bt_title *asked) {
    if (!is_of_session(lobby, asked)) {
        bt_visitor_refuse(relay, visitor, BT_REFUSED_OTHER_SESSION,
                          "lobby %s is now another session's. Ask for a new invite.",
                          asked->code.text);
    } else if (bt_lobby_admit(relay, lobby, visitor)) {
        if (lobby->host == visitor) bt_lobby_set_host(relay, lobby, NULL);
        bt_lobby_announce(relay, lobby);
    }
}

void bt_take_join(baton_relay *relay, bt_visitor *visitor, const bt_title *asked) {
    bt_lobby *lobby = bt_lobby_find(relay, &asked->code);
    if (visitor->lobby != lobby) bt_lobby_remove(relay, visitor);
    bool returning = visitor->lobby || bt_title_is_sealed_by(asked, &relay->identity);
    if (!returning && !bt_rations_spend(relay, visitor, BT_RATION_JOINS)) return;
    if (lobby && (returning || !bt_lobby_is_deserted(relay, lobby))) {
        enter(relay, lobby, visitor, asked);
        return;
    }
    bt_reservation *reservation = bt_reservation_of_code(relay, &asked->code);
    if (reservation && !returning) {
        bt_reservation_await(relay, reservation, visitor, asked);
    } else {
        bt_visitor_refuse(relay, visitor, BT_REFUSED_NO_LOBBY, "no lobby %s", asked->code.text);
    }
}

void bt_admit_the_waiting(baton_relay *relay, bt_lobby *lobby) {
    bt_reservation *reservation = bt_reservation_of_code(relay, &lobby->title.code);
    if (!reservation || !reservation->waking_until_us) return;
    reservation->waking_until_us = 0;
    reservation->owes_wake = false;
    /* An admission may expel a visitor, which moves one that has been seen into its place. */
    for (size_t i = relay->visitors.entries.count; i-- > 0;) {
        if (i >= relay->visitors.entries.count) continue;
        bt_visitor *visitor = relay->visitors.entries.items[i].object;
        bt_title asked = visitor->awaited;
        if (bt_code_id(&asked.code) != bt_code_id(&lobby->title.code)) continue;
        visitor->awaited = (bt_title){0};
        visitor->asked_us = relay->now_us;
        /* A waiter with the server's own key must not put the server out. */
        if (lobby->host && bt_key_equal(&visitor->key, &lobby->host->key)) continue;
        enter(relay, lobby, visitor, &asked);
    }
}
