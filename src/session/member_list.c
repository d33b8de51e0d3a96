/* The members as a tool sees them. A member's id is its seat's, and all but its links comes from
 * the books and the line, which every machine has. */
#include <baton/members.h>

#include "base/error.h"
#include "base/sized.h"
#include "link/figures.h"
#include "session/courier.h"
#include "session/members.h"
#include "session/person.h"
#include "session/state.h"
#include "world/rows.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct open_link {
    baton_member_link link;
    bt_link_info info;
    size_t waiting_bytes;
} open_link;

typedef struct open_links {
    uint32_t count;
    open_link items[2];
} open_links;

baton_member baton_next_member(const baton_session *session, baton_member after) {
    if (!session) return 0;
    baton_entity seat = after;
    do {
        seat = bt_books_next_seat(&session->books, seat);
    } while (seat && !bt_books_number(&session->books, seat, BT_SEAT_PRESENT));
    return seat;
}

static baton_result require_member(const baton_session *session, baton_member member) {
    BT_REQUIRE(session);
    const bt_row *row = bt_world_row(session->world, member);
    if (row && row->type->id == session->books.types[BT_BOOK_SEAT] &&
        bt_books_number(&session->books, member, BT_SEAT_PRESENT)) {
        return BATON_OK;
    }
    return BT_FAIL(BATON_ERROR_STALE,
                   "member %" PRIu64 " is not present. Use an id from baton_next_member.", member);
}

static void add_link(const baton_session *session, bt_link_id id, open_link found,
                     open_links *links) {
    if (!bt_describe_link(session, id, &found.info)) return;
    found.link.route = found.info.relayed ? BATON_ROUTE_RELAYED : BATON_ROUTE_DIRECT;
    links->items[links->count++] = found;
}

/* Play is on the link that the member dialled, so the host lists that one first, as the rest do. */
static open_links links_to(const baton_session *session, baton_entity seat) {
    open_links links = {0};
    bt_key key = bt_seat_key(&session->books, seat);
    const bt_member *member = session->host ? bt_members_of_seat(session->host, seat) : NULL;
    if (member) {
        open_link found = {.link.carries_play = 1, .waiting_bytes = bt_lanes_bytes(&member->lanes)};
        add_link(session, member->link, found, &links);
    }
    bool was_dialled = links.count > 0;
    for (size_t i = 0; i < session->contacts.count; i++) {
        const bt_contact *contact = &session->contacts.items[i];
        if (!bt_key_equal(&contact->key, &key)) continue;
        bool plays = !session->host && contact->link == session->follower.link;
        add_link(session, contact->link, (open_link){.link = {.dialled = 1, .carries_play = plays}},
                 &links);
        break;
    }
    const bt_caller *caller = was_dialled ? NULL : bt_callers_of_key(&session->callers, &key);
    if (caller) add_link(session, caller->link, (open_link){0}, &links);
    return links;
}

baton_result baton_describe_member(const baton_session *session, baton_member member,
                                   baton_member_info *info) {
    BT_TRY(require_member(session, member));
    const bt_books *books = &session->books;
    const bt_line *line = &session->proof.line;
    bt_key key = bt_seat_key(books, member);
    bool is_self = member == session->self.seat;
    size_t rank = is_self ? bt_own_rank(session) : bt_line_rank_of_key(line, &key);
    baton_member_info ours = {.player = bt_seat_player(books, member),
                              .kind = bt_seat_kind(books, member),
                              .is_self = is_self,
                              .is_host = is_self ? session->host != NULL : rank == 0,
                              .heir_place = bt_line_is_heir(line, rank) ? (uint32_t)rank : 0,
                              .is_voter = rank != BT_UNRANKED,
                              .link_count = links_to(session, member).count};
    (void)snprintf(ours.name, sizeof ours.name, "%s", bt_books_text(books, member, BT_SEAT_NAME));
    bt_key_to_text(&key, ours.key);
    return bt_sized_write(info, &ours, sizeof ours, "baton_member_info");
}

baton_result baton_describe_member_link(const baton_session *session, baton_member member,
                                        uint32_t index, baton_member_link *link,
                                        baton_link_figures *figures) {
    BT_TRY(require_member(session, member));
    open_links links = links_to(session, member);
    if (index >= links.count) {
        return BT_FAIL(BATON_ERROR_NOT_FOUND,
                       "this machine has %" PRIu32 " links to member %" PRIu64
                       ", counted from 0, so %" PRIu32 " is past the last.",
                       links.count, member, index);
    }
    const open_link *found = &links.items[index];
    if (link) BT_TRY(bt_sized_write(link, &found->link, sizeof found->link, "baton_member_link"));
    if (!figures) return BATON_OK;
    return bt_write_link_figures(figures, &found->info, session->now_us, found->waiting_bytes);
}
