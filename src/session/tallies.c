/* Both the record and each seat have a map from name to total. */
#include "session/tallies.h"

#include "base/error.h"
#include "base/text.h"
#include "session/names.h"
#include "session/state.h"

#include <baton/containers.h>
#include <baton/flow.h>

#include <string.h>

static size_t count_names(const bt_books *books) {
    size_t count = 0;
    (void)baton_length(books->world, bt_books_record(books), books->fields[BT_RECORD_TALLIES],
                       &count);
    return count;
}

static int64_t total_in(const bt_books *books, baton_entity entity, bt_entry entry,
                        const char *name) {
    baton_value key = bt_text_value(name);
    baton_value total;
    baton_result result =
        baton_map_get(books->world, entity, books->fields[entry], &key, &total, 1);
    return result == BATON_OK ? BT_MAX(total.as.integer, 0) : 0;
}

static baton_result set_total(const bt_books *books, baton_entity entity, bt_entry entry,
                              const bt_tally *tally) {
    baton_value key = bt_text_value(tally->name);
    baton_value total = {.kind = BATON_KIND_INT, .as.integer = tally->total};
    return baton_map_set(books->world, entity, books->fields[entry], &key, &total, 1);
}

static bt_tally tally_at(const bt_books *books, size_t index) {
    baton_entity record = bt_books_record(books);
    baton_value key = {0};
    bt_tally tally;
    (void)baton_map_key_at(books->world, record, books->fields[BT_RECORD_TALLIES], index, &key);
    bt_copy_printable(tally.name, sizeof tally.name, key.as.data, key.length);
    tally.total = total_in(books, record, BT_RECORD_TALLIES, tally.name);
    return tally;
}

baton_result baton_tally(baton_session *session, const char *name, int64_t amount) {
    bt_tally tally;
    BT_TRY(bt_require_host(session, "tally a team event"));
    BT_TRY(bt_copy_name(tally.name, sizeof tally.name, name, "an event's name"));
    const bt_books *books = &session->books;
    tally.total = total_in(books, bt_books_record(books), BT_RECORD_TALLIES, tally.name);
    if (amount < 1 || amount > INT64_MAX - tally.total) {
        return BT_FAIL(BATON_ERROR_RANGE, "a tally rises by at least 1, and stays below 2^63.");
    }
    if (!tally.total && count_names(books) >= BATON_MAX_TALLIES) {
        return BT_FAIL(BATON_ERROR_LIMIT, "a session has at most %d names of team events.",
                       BATON_MAX_TALLIES);
    }
    tally.total += amount;
    return set_total(books, bt_books_record(books), BT_RECORD_TALLIES, &tally);
}

void bt_tallies_mark_arrival(const bt_books *books, baton_entity seat) {
    for (size_t i = 0; i < count_names(books); i++) {
        bt_tally tally = tally_at(books, i);
        (void)set_total(books, seat, BT_SEAT_TALLIED, &tally);
    }
}

static bt_tally *find_told(baton_session *session, const bt_tally *tally) {
    bt_tallies *tallies = &session->news.tallies;
    for (size_t i = 0; i < tallies->told.count; i++) {
        if (strcmp(tallies->told.items[i].name, tally->name) == 0) return &tallies->told.items[i];
    }
    /* There is room besides for the names that takeovers have undone. */
    if (tallies->told.count == (size_t)2 * BATON_MAX_TALLIES) return NULL;
    if (!BT_PUSH(&session->allocator, tallies->told, *tally)) {
        session->short_of_memory = true;
        return NULL;
    }
    bt_tally *told = &tallies->told.items[tallies->told.count - 1];
    told->total = 0;
    return told;
}

bool bt_tallies_take_event(baton_session *session, baton_event *event) {
    const bt_books *books = &session->books;
    uint64_t revision = bt_world_type_revision(session->world, books->types[BT_BOOK_RECORD]);
    if (session->news.tallies.revision == revision || !session->self.player ||
        !session->news.visits || !bt_is_seated(session)) {
        return false;
    }
    for (size_t i = 0; i < BT_MIN(count_names(books), (size_t)BATON_MAX_TALLIES); i++) {
        bt_tally tally = tally_at(books, i);
        bt_tally *told = find_told(session, &tally);
        if (!told) return false;
        int64_t before = total_in(books, session->self.seat, BT_SEAT_TALLIED, tally.name);
        before = BT_MAX(before, told->total);
        if (tally.total <= before) continue;
        told->total = tally.total;
        event->kind = BATON_EVENT_TALLY;
        event->text = told->name;
        event->number = (uint64_t)(tally.total - before);
        return true;
    }
    session->news.tallies.revision = revision;
    return false;
}
