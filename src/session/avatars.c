/* A dedicated host has a seat but no player, so it is dealt nothing. */
#include "session/avatars.h"

#include "base/error.h"
#include "session/state.h"
#include "world/levels.h"

baton_result bt_avatars_deal(baton_session *session) {
    const bt_books *books = &session->books;
    if (bt_world_free_avatars(session->world) == 0) return BATON_OK;
    for (baton_entity seat = 0; (seat = bt_books_next_seat(books, seat));) {
        baton_player player = bt_seat_player(books, seat);
        if (!player || !bt_books_number(books, seat, BT_SEAT_PRESENT)) continue;
        BT_TRY(bt_world_deal_avatar(session->world, player));
    }
    return BATON_OK;
}

baton_result bt_avatars_release(baton_session *session, baton_player leaver) {
    size_t free_before = bt_world_free_avatars(session->world);
    BT_TRY(bt_world_release(session->world, leaver));
    return bt_world_free_avatars(session->world) > free_before ? bt_avatars_deal(session)
                                                               : BATON_OK;
}
