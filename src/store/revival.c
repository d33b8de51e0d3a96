/* Whatever is tidied after the tracker is marked level is a change, and goes in the first save. */
#include "store/revival.h"

#include "base/error.h"
#include "session/clock.h"
#include "session/seats.h"
#include "session/state.h"
#include "world/edits.h"
#include "world/levels.h"
#include "world/own_fields.h"
#include "world/receiving.h"
#include "world/ties.h"

/* A level that has been entered keeps its permanent entities wherever the party is. Those with no
 * record are as the level has them, and that includes any that a later build has added. */
static baton_result restore_levels(const bt_tracker *tracker) {
    baton_world *world = tracker->books->world;
    const bt_catalogue *catalogue = bt_world_catalogue(world);
    BT_TRY(bt_end_cohorts(world, BATON_LIFETIME_SESSION));
    for (size_t i = 0; i < catalogue->listings.count; i++) {
        const bt_authored *listing = &catalogue->listings.items[i];
        bool live = bt_cohort_era(world, listing->cohort) != 0;
        bool stored = bt_id_map_find(&tracker->authored, listing->id) != NULL;
        if (stored && !live) {
            return BT_FAIL(BATON_ERROR_DATA,
                           "it has \"%s\" of level \"%s\", which was never entered.", listing->key,
                           listing->level);
        }
        if (live && !stored) {
            BT_TRY(bt_world_make_authored(world, bt_pattern_of(world, listing->id), UINT64_MAX));
        }
    }
    return BATON_OK;
}

/* A server's seat, and that of a joiner who never got in, hold nothing to come back to. */
static baton_result settle_seats(baton_session *session) {
    const bt_books *books = &session->books;
    for (baton_entity seat = 0; (seat = bt_books_next_seat(books, seat));) {
        baton_player player = bt_books_number(books, seat, BT_SEAT_PLAYER);
        baton_entity marks = bt_books_number(books, seat, BT_SEAT_MARKS);
        if (baton_type_of(books->world, marks) != books->types[BT_BOOK_MARKS] ||
            (player && baton_type_of(books->world, player) != BATON_TYPE_PLAYER) ||
            bt_books_number(books, seat, BT_SEAT_KIND) > BATON_MEMBER_SERVER) {
            return BT_FAIL(BATON_ERROR_DATA, "one of its seats is not a player's.");
        }
        if (!player) BT_TRY(bt_books_set_number(books, seat, BT_SEAT_VISITS, 0));
        if (bt_books_number(books, seat, BT_SEAT_VISITS)) continue;
        bt_seat_vacate(session, seat, "");
        if (baton_exists(books->world, seat)) return BATON_ERROR_MEMORY;
    }
    return BATON_OK;
}

/* An entity whose parent was not saved stays, even one that would have gone with its parent. */
static baton_result settle_row(baton_world *world, bt_row *row) {
    if (row->owner && baton_type_of(world, row->owner) != BATON_TYPE_PLAYER) {
        BT_TRY(bt_row_set_owner(world, row, 0));
    }
    if (row->type->id == BATON_TYPE_PLAYER) return bt_sweep_pins(world, row);
    if (!row->type->parent) return BATON_OK;
    const bt_row *parent = bt_row_parent(world, row);
    if (!parent) return bt_edit_reset(world, row, row->type->parent);
    if (bt_type_is_ordinary(parent->type) && !bt_row_parent(world, bt_row_root(world, row))) {
        return BATON_OK;
    }
    return BT_FAIL(BATON_ERROR_DATA, "a \"%s\" has an impossible parent.", row->type->name);
}

static baton_result settle_rows(baton_world *world, bool has_owners) {
    const bt_layout *layout = bt_world_layout(world);
    for (uint32_t rank = 0; rank < layout->type_count; rank++) {
        const bt_type *type = &layout->types[rank];
        if (!has_owners && !type->parent && !type->record) continue;
        for (bt_row *row = bt_world_first_row(world, type); row; row = row->next) {
            BT_TRY(settle_row(world, row));
        }
    }
    return BATON_OK;
}

baton_result bt_revive_world(baton_session *session, bt_tracker *tracker, const bt_head *head,
                             bool has_owners) {
    baton_world *world = session->world;
    const bt_type *record =
        bt_world_layout(world)->type_by_id[session->books.types[BT_BOOK_RECORD]];
    if (bt_world_row_count(world, record) != 1) {
        return BT_FAIL(BATON_ERROR_DATA, "it does not have one record of the session.");
    }
    BT_TRY(restore_levels(tracker));
    if (bt_world_entity_count(world) > bt_world_max_entities(world)) {
        return BT_FAIL(BATON_ERROR_LIMIT,
                       "it has %zu entities; the limit is %zu. Raise max_entities.",
                       bt_world_entity_count(world), bt_world_max_entities(world));
    }
    bt_world_raise_serial(world, head->next_serial);
    bt_clock_resume(session, head->clock_us);
    bt_tracker_mark_level(tracker);
    BT_TRY(settle_seats(session));
    return settle_rows(world, has_owners);
}
