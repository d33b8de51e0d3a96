/* A name reaches other machines and their logs, so it is printable text of a bounded length. */
#include "session/names.h"

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "session/state.h"

#include <string.h>

baton_result bt_copy_name(char *to, size_t capacity, const char *name, const char *what) {
    if (!name) return BT_FAIL(BATON_ERROR_ARGUMENT, "%s is NULL.", what);
    size_t length = strlen(name);
    if (length >= capacity) {
        return BT_FAIL(BATON_ERROR_LIMIT, "%s is %zu bytes long; its limit is %zu: \"%.40s...\".",
                       what, length, capacity - 1, name);
    }
    if (!bt_is_printable(name, length)) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "%s must be UTF-8 with no control characters: \"%s\".",
                       what, name);
    }
    memcpy(to, name, length + 1);
    return BATON_OK;
}

baton_result bt_parcel_from_game(bt_parcel *parcel, const char *kind, const char *name,
                                 const void *data, size_t length, uint64_t limit_bytes) {
    *parcel = (bt_parcel){.data = {data, length}};
    BT_TRY(bt_copy_name(parcel->name, sizeof parcel->name, name, "a request's or message's name"));
    if (!data && length) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "%s \"%s\" has a length but no data.", kind, name);
    }
    if (length <= limit_bytes) return BATON_OK;
    return BT_FAIL(BATON_ERROR_LIMIT,
                   "%s \"%s\" is %zu bytes; its limit is %llu. Raise max_%s_bytes, or send less.",
                   kind, name, length, (unsigned long long)limit_bytes, kind);
}

baton_result bt_require_seat(const baton_session *session, baton_player player,
                             baton_entity *seat) {
    *seat = bt_books_seat_of_player(&session->books, player);
    if (*seat) return BATON_OK;
    return BT_FAIL(BATON_ERROR_STALE, "%llu is no player of this session.",
                   (unsigned long long)player);
}

baton_result bt_require_present(const baton_session *session, baton_player player) {
    baton_entity seat;
    BT_TRY(bt_require_seat(session, player, &seat));
    if (bt_books_number(&session->books, seat, BT_SEAT_PRESENT)) return BATON_OK;
    return BT_FAIL(BATON_ERROR_STALE, "player %s (%llu) is not present.",
                   bt_mark_name(bt_books_text(&session->books, seat, BT_SEAT_NAME)).text,
                   (unsigned long long)player);
}
