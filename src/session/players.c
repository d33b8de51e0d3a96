/* The roster, as the game sees it. */
#include <baton/players.h>

#include "base/error.h"
#include "base/sized.h"
#include "base/text.h"
#include "session/members.h"
#include "session/names.h"
#include "session/state.h"

#include <stdio.h>
#include <string.h>

baton_player baton_me(const baton_session *session) {
    return session && session->news.started ? session->self.player : 0;
}

size_t baton_player_count(const baton_session *session) {
    return session ? session->news.roster.entries.count : 0;
}

baton_player baton_player_at(const baton_session *session, size_t index) {
    return index < baton_player_count(session) ? session->news.roster.entries.items[index].player
                                               : 0;
}

baton_result baton_describe_player(baton_session *session, baton_player player,
                                   baton_player_info *info) {
    BT_REQUIRE(session);
    const bt_books *books = &session->books;
    baton_entity seat;
    BT_TRY(bt_require_seat(session, player, &seat));
    baton_player_info ours = {.present = bt_roster_has(&session->news.roster, player),
                              .kind =
                                  (baton_member_kind)bt_books_number(books, seat, BT_SEAT_KIND)};
    const char *name = bt_books_text(books, seat, BT_SEAT_NAME);
    bt_copy_printable(ours.name, sizeof ours.name, name, strlen(name));
    bt_key key = bt_seat_key(books, seat);
    for (size_t i = 0; i < sizeof key.bytes; i++)
        (void)snprintf(ours.identity + 2 * i, 3, "%02x", key.bytes[i]);
    return bt_sized_write(info, &ours, sizeof ours, "baton_player_info");
}

/* The kick is carried out at the next poll, so that a refused request can take it back. */
baton_result baton_kick(baton_session *session, baton_player player, const char *reason) {
    BT_TRY(bt_require_host(session, "kick"));
    BT_TRY(bt_require_present(session, player));
    bt_member *member =
        bt_members_of_seat(session->host, bt_books_seat_of_player(&session->books, player));
    if (!member)
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "the host cannot kick its own player. Use baton_leave.");
    if (member->kick) return BATON_OK;
    if (!reason || !*reason) reason = "kicked by the host";
    bt_copy_printable(member->kick_reason, sizeof member->kick_reason, reason, strlen(reason));
    member->kick = ++session->host->kicks;
    return BATON_OK;
}
