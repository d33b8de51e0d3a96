/* What the game can set and ask about the views that the host sends. */
#include "session/views.h"

#include "base/error.h"
#include "base/log.h"
#include "base/sized.h"
#include "session/members.h"
#include "session/names.h"
#include "session/state.h"
#include "world/rows.h"

#include <baton/interest.h>

baton_result baton_set_line_of_sight(baton_session *session, baton_sight_hook hook, void *context) {
    BT_REQUIRE(session);
    session->hooks.sight = hook;
    session->hooks.sight_context = context;
    return BATON_OK;
}

baton_result baton_set_parallel_for(baton_session *session, baton_parallel_for hook,
                                    void *context) {
    BT_REQUIRE(session);
    session->hooks.parallel_for = hook;
    session->hooks.parallel_context = context;
    return BATON_OK;
}

baton_result bt_find_viewer(baton_session *session, baton_player player, const bt_member **member) {
    BT_TRY(bt_require_host(session, "ask about a player's view"));
    baton_entity seat;
    BT_TRY(bt_require_seat(session, player, &seat));
    *member = bt_members_of_seat(session->host, seat);
    if (*member && (*member)->view) return BATON_OK;
    return BT_FAIL(BATON_ERROR_STALE, "player %s is not being sent a view.",
                   bt_mark_name(bt_books_text(&session->books, seat, BT_SEAT_NAME)).text);
}

baton_result baton_describe_view(baton_session *session, baton_player player,
                                 baton_view_report *report) {
    const bt_member *member;
    BT_TRY(bt_find_viewer(session, player, &member));
    uint64_t counts[BT_WITHHELD_BY_GROUP + 1] = {0};
    for (const bt_row *row = bt_world_newest_row(session->world); row; row = row->older) {
        if (bt_type_is_ordinary(row->type)) counts[bt_sender_relevance(member->view, row->id)]++;
    }
    baton_view_report ours = {.relevant = counts[BT_RELEVANT] + counts[BT_RELEVANT_WAITING],
                              .sent = bt_sender_frame_entities(member->view),
                              .waiting = counts[BT_RELEVANT_WAITING],
                              .withheld_by_distance = counts[BT_WITHHELD_BY_DISTANCE],
                              .withheld_by_sight = counts[BT_WITHHELD_BY_SIGHT],
                              .withheld_by_pin = counts[BT_WITHHELD_BY_PIN],
                              .withheld_by_group = counts[BT_WITHHELD_BY_GROUP],
                              .frame_bytes = bt_sender_frame_bytes(member->view),
                              .budget_bytes_per_s = member->budget_bytes_per_s,
                              .mirror_frame_bytes =
                                  member->mirror ? bt_sender_frame_bytes(member->mirror) : 0};
    return bt_sized_write(report, &ours, sizeof ours, "baton_view_report");
}
