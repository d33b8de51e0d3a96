/* The roster, as the game sees it. */
#include <baton/players.h>

#include "base/error.h"
#include "session/absentees.h"
#include "session/members.h"
#include "session/names.h"
#include "session/seats.h"
#include "session/state.h"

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
    bt_person person;
    if (!bt_absentee_person(session->world, player, &person)) {
        baton_entity seat;
        BT_TRY(bt_require_seat(session, player, &seat));
        person = bt_seat_person(&session->books, seat);
    }
    return bt_person_describe(&person, bt_roster_has(&session->news.roster, player), info);
}

baton_result baton_kick(baton_session *session, baton_player player, const char *reason) {
    BT_TRY(bt_require_host(session, "kick"));
    BT_TRY(bt_require_present(session, player));
    bt_member *member =
        bt_members_of_seat(session->host, bt_books_seat_of_player(&session->books, player));
    if (!member)
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "the host cannot kick its own player. Use baton_leave.");
    bt_member_kick(session, member, reason && *reason ? reason : "kicked by the host");
    return BATON_OK;
}
