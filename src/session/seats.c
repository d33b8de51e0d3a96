/* Keys cost nothing, so seats must be freed. Time played is what a stranger cannot make up: the
 * seat that goes is an anonymous one before an account's, and the one least played in. Someone who
 * joins under key after key therefore frees only their own. In a saved world the seat's player
 * stays, as an absentee. */
#include "session/seats.h"

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "session/absentees.h"
#include "session/members.h"
#include "session/state.h"
#include "world/receiving.h"

#include <baton/fields.h>

#include <string.h>

enum {
    SETTLING_US = 2000000 /* For everyone to hear of a leaving, while the leaver has a record. */
};

bt_seating bt_seats_find(const bt_books *books, const bt_person *person) {
    bt_seating seating = {0};
    bool verified = person->account[0] != '\0';
    for (baton_entity seat = 0; (seat = bt_books_next_seat(books, seat));) {
        bt_key key = bt_seat_key(books, seat);
        if (!verified && !bt_key_equal(&key, &person->key)) continue;
        if (strcmp(bt_books_text(books, seat, BT_SEAT_ACCOUNT), person->account) == 0) {
            seating.own = seat;
        } else if (!verified) {
            seating.alias = seat;
        }
    }
    return seating;
}

static void copy_text(const bt_books *books, baton_entity seat, bt_entry entry, char *to,
                      size_t capacity) {
    const char *text = bt_books_text(books, seat, entry);
    bt_copy_printable(to, capacity, text, strlen(text));
}

bt_person bt_seat_person(const bt_books *books, baton_entity seat) {
    bt_person person = {.key = bt_seat_key(books, seat), .kind = bt_seat_kind(books, seat)};
    copy_text(books, seat, BT_SEAT_NAME, person.name, sizeof person.name);
    copy_text(books, seat, BT_SEAT_ACCOUNT, person.account, sizeof person.account);
    copy_text(books, seat, BT_SEAT_ACCOUNT_NAME, person.account_name, sizeof person.account_name);
    copy_text(books, seat, BT_SEAT_TIER, person.tier, sizeof person.tier);
    return person;
}

static baton_result make_seat(const bt_books *books, const bt_person *person, baton_entity *seat) {
    baton_world *world = books->world;
    baton_player player = bt_books_number(books, *seat, BT_SEAT_PLAYER);
    baton_player absentee = 0;
    if (!player && person->kind != BATON_MEMBER_SERVER) {
        player = absentee = bt_absentee_find(world, person);
        if (!player) BT_TRY(bt_world_spawn(world, BATON_TYPE_PLAYER, 0, &player));
    }
    if (!*seat) {
        baton_entity marks;
        BT_TRY(bt_world_spawn(world, books->types[BT_BOOK_SEAT], 0, seat));
        BT_TRY(bt_world_spawn(world, books->types[BT_BOOK_MARKS], 0, &marks));
        BT_TRY(bt_books_set_number(books, *seat, BT_SEAT_MARKS, marks));
    }
    if (absentee) {
        /* A seat with no visits is given up, player and all, if this join fails. */
        uint64_t visits = bt_books_number(books, *seat, BT_SEAT_VISITS);
        BT_TRY(bt_books_set_number(books, *seat, BT_SEAT_VISITS, BT_MAX(visits, 1)));
        BT_TRY(bt_absentee_recall(world, absentee));
    }
    return bt_books_set_number(books, *seat, BT_SEAT_PLAYER, player);
}

static baton_result fill_seat(const baton_session *session, const bt_person *person,
                              baton_entity seat) {
    const bt_books *books = &session->books;
    BT_TRY(baton_set_bytes(books->world, seat, books->fields[BT_SEAT_KEY], &person->key,
                           sizeof person->key));
    BT_TRY(bt_books_set_number(books, seat, BT_SEAT_KIND, person->kind));
    BT_TRY(bt_books_set_text(books, seat, BT_SEAT_NAME, person->name));
    BT_TRY(bt_books_set_text(books, seat, BT_SEAT_ACCOUNT, person->account));
    BT_TRY(bt_books_set_text(books, seat, BT_SEAT_ACCOUNT_NAME, person->account_name));
    BT_TRY(bt_books_set_text(books, seat, BT_SEAT_TIER, person->tier));
    return bt_books_set_number(books, bt_books_number(books, seat, BT_SEAT_MARKS), BT_MARKS_SINCE,
                               session->ticker.tick);
}

baton_result bt_seats_take(baton_session *session, const bt_person *person, baton_entity *seat) {
    bt_world_begin_handler(session->world);
    baton_result result = make_seat(&session->books, person, seat);
    if (result == BATON_OK) result = fill_seat(session, person, *seat);
    bt_world_end_handler(session->world, result == BATON_OK);
    return result;
}

static void remove_entity(baton_world *world, baton_entity entity) {
    bt_row *row = bt_world_row(world, entity);
    if (row) bt_world_remove(world, row);
}

static baton_result remove_seat(const bt_books *books, baton_entity seat) {
    baton_player player = bt_books_number(books, seat, BT_SEAT_PLAYER);
    baton_entity marks = bt_books_number(books, seat, BT_SEAT_MARKS);
    remove_entity(books->world, seat);
    if (baton_exists(books->world, seat)) return BATON_ERROR_MEMORY;
    remove_entity(books->world, marks);
    remove_entity(books->world, player);
    return BATON_OK;
}

static uint64_t mark_of(const bt_books *books, baton_entity seat, bt_entry entry) {
    return bt_books_number(books, bt_books_number(books, seat, BT_SEAT_MARKS), entry);
}

/* Since the seat was last taken or left. */
static uint64_t ticks_since(const baton_session *session, baton_entity seat) {
    uint64_t tick = session->ticker.tick;
    return tick - BT_MIN(tick, mark_of(&session->books, seat, BT_MARKS_SINCE));
}

static void count_play(baton_session *session, baton_entity seat) {
    const bt_books *books = &session->books;
    baton_entity marks = bt_books_number(books, seat, BT_SEAT_MARKS);
    bt_books_set_number(books, marks, BT_MARKS_PLAYED,
                        mark_of(books, seat, BT_MARKS_PLAYED) + ticks_since(session, seat));
    bt_books_set_number(books, marks, BT_MARKS_SINCE, session->ticker.tick);
}

void bt_seats_count_play(baton_session *session) {
    for (baton_entity seat = 0; (seat = bt_books_next_seat(&session->books, seat));) {
        if (bt_books_number(&session->books, seat, BT_SEAT_PRESENT)) count_play(session, seat);
    }
}

void bt_seat_vacate(baton_session *session, baton_entity seat, const char *reason) {
    const bt_books *books = &session->books;
    if (bt_books_number(books, seat, BT_SEAT_VISITS) == 0) {
        remove_seat(books, seat);
        return;
    }
    count_play(session, seat);
    bt_books_set_number(books, seat, BT_SEAT_PRESENT, 0);
    bt_books_set_text(books, seat, BT_SEAT_REASON, reason);
}

uint64_t bt_seat_empty_us(const baton_session *session, baton_entity seat) {
    if (bt_books_number(&session->books, seat, BT_SEAT_PRESENT)) return 0;
    return ticks_since(session, seat) * 1000000 / session->rules.tick_rate_hz;
}

/* Among the empty seats that have a player, or among those that do not. */
static baton_entity least_valued(const baton_session *session, bool with_player) {
    const bt_books *books = &session->books;
    baton_entity least = 0;
    uint64_t least_value = UINT64_MAX;
    for (baton_entity seat = 0; (seat = bt_books_next_seat(books, seat));) {
        if (bt_books_number(books, seat, BT_SEAT_PRESENT) ||
            (bt_books_number(books, seat, BT_SEAT_PLAYER) != 0) != with_player) {
            continue;
        }
        uint64_t value = mark_of(books, seat, BT_MARKS_PLAYED) / 2;
        if (*bt_books_text(books, seat, BT_SEAT_ACCOUNT)) value += UINT64_MAX / 2;
        if (value >= least_value || bt_members_of_seat(session->host, seat)) continue;
        least = seat;
        least_value = value;
    }
    return least;
}

/* What was kept for the player stays, with no owner. */
static baton_result disown(baton_world *world, baton_player player) {
    const bt_layout *layout = bt_world_layout(world);
    for (uint32_t rank = 0; rank < layout->type_count; rank++) {
        if (layout->types[rank].record) continue;
        for (bt_row *row = bt_world_first_row(world, &layout->types[rank]); row; row = row->next) {
            if (row->owner == player) BT_TRY(baton_set_owner(world, row->id, 0));
        }
    }
    return BATON_OK;
}

static size_t count_seated_players(const bt_books *books) {
    size_t count = 0;
    for (baton_entity seat = 0; (seat = bt_books_next_seat(books, seat));) {
        count += bt_books_number(books, seat, BT_SEAT_PLAYER) != 0;
    }
    return count;
}

/* Records are never dropped, so it is newcomers who are refused before they crowd out the game. */
static baton_result make_absentee(baton_session *session, baton_entity seat,
                                  const bt_person *joiner) {
    const bt_books *books = &session->books;
    size_t records = baton_count(books->world, BATON_TYPE_PLAYER);
    if (records >= session->rules.max_entities / 2 && !bt_absentee_find(books->world, joiner)) {
        return BT_FAIL(BATON_ERROR_LIMIT,
                       "this world has had %zu players, and has no room for a new one until its "
                       "max_entities is raised.",
                       records);
    }
    bt_person person = bt_seat_person(books, seat);
    BT_TRY(bt_absentee_file(books->world, bt_books_number(books, seat, BT_SEAT_PLAYER), &person));
    BT_TRY(bt_books_set_number(books, seat, BT_SEAT_PLAYER, 0));
    return remove_seat(books, seat);
}

baton_result bt_seats_make_room(baton_session *session, const bt_person *joiner) {
    const bt_books *books = &session->books;
    if (joiner->kind == BATON_MEMBER_SERVER) {
        /* A server that starts again has a new key, and nothing to come back to. */
        baton_entity spent = least_valued(session, false);
        bool settled = spent && bt_seat_empty_us(session, spent) >= session->rules.regroup_us;
        return settled ? remove_seat(books, spent) : BATON_OK;
    }
    if (count_seated_players(books) < session->rules.max_seats) return BATON_OK;
    baton_entity seat = least_valued(session, true);
    if (!seat) {
        return BT_FAIL(BATON_ERROR_LIMIT, "all %llu seats are taken.",
                       (unsigned long long)session->rules.max_seats);
    }
    baton_player player = bt_books_number(books, seat, BT_SEAT_PLAYER);
    if (bt_seat_empty_us(session, seat) < SETTLING_US ||
        bt_roster_has(&session->news.roster, player)) {
        return BATON_PENDING;
    }
    if (bt_is_saved(session)) return make_absentee(session, seat, joiner);
    bt_log(&session->logger, BATON_LOG_WARNING, "session",
           "all %llu seats are taken, so %s, who is away and has played least, is forgotten",
           (unsigned long long)session->rules.max_seats,
           bt_mark_name(bt_books_text(books, seat, BT_SEAT_NAME)).text);
    BT_TRY(disown(books->world, player));
    return remove_seat(books, seat);
}
