/* The comparison resumes where it left off, and starts again whenever a seat changes. */
#include "session/roster.h"

#include "world/hosting.h"

#include <string.h>

static uint64_t seats_revision(const bt_books *books) {
    return bt_world_type_revision(books->world, books->types[BT_BOOK_SEAT]);
}

bool bt_roster_is_current(const bt_roster *roster, const bt_books *books) {
    return roster->complete && roster->revision == seats_revision(books);
}

static void restart_if_changed(bt_roster *roster, const bt_books *books) {
    if (roster->revision == seats_revision(books)) return;
    roster->revision = seats_revision(books);
    roster->checked_entries = 0;
    roster->checked_seat = 0;
    roster->complete = false;
}

/* Where `player` is, or belongs. */
static size_t place_of(const bt_roster *roster, baton_player player) {
    size_t low = 0;
    for (size_t high = roster->entries.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (roster->entries.items[middle].player < player) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool bt_roster_has(const bt_roster *roster, baton_player player) {
    size_t place = place_of(roster, player);
    return place < roster->entries.count && roster->entries.items[place].player == player;
}

/* The entry for the player in `seat`, added if need be; NULL if no player is present there. */
static bt_roster_entry *enter(const baton_allocator *allocator, bt_roster *roster,
                              const bt_books *books, baton_entity seat) {
    baton_player player = bt_seat_player(books, seat);
    if (!player || !bt_books_number(books, seat, BT_SEAT_PRESENT)) return NULL;
    size_t place = place_of(roster, player);
    if (!bt_roster_has(roster, player)) {
        if (!BT_RESERVE(allocator, roster->entries, roster->entries.count + 1)) {
            roster->revision = 0;
            return NULL;
        }
        bt_roster_entry *entry = roster->entries.items + place;
        memmove(entry + 1, entry, (roster->entries.count++ - place) * sizeof *entry);
        *entry =
            (bt_roster_entry){player, seat, bt_books_number(books, seat, BT_SEAT_VISITS), false};
    }
    return &roster->entries.items[place];
}

void bt_roster_preview(const baton_allocator *allocator, bt_roster *roster, const bt_books *books) {
    for (baton_entity seat = 0; (seat = bt_books_next_seat(books, seat));) {
        enter(allocator, roster, books, seat);
    }
}

bool bt_roster_take_leaver(bt_roster *roster, const bt_books *books, bt_roster_entry *leaver) {
    restart_if_changed(roster, books);
    while (!roster->complete && roster->checked_entries < roster->entries.count) {
        bt_roster_entry *entry = &roster->entries.items[roster->checked_entries];
        if (bt_books_number(books, entry->seat, BT_SEAT_PRESENT) &&
            bt_books_number(books, entry->seat, BT_SEAT_VISITS) == entry->visits) {
            roster->checked_entries++;
            continue;
        }
        *leaver = *entry;
        memmove(entry, entry + 1,
                (--roster->entries.count - roster->checked_entries) * sizeof *entry);
        if (leaver->announced) return true;
    }
    return false;
}

bool bt_roster_take_joiner(const baton_allocator *allocator, bt_roster *roster,
                           const bt_books *books, baton_player *joiner) {
    if (roster->complete) return false;
    while ((roster->checked_seat = bt_books_next_seat(books, roster->checked_seat))) {
        bt_roster_entry *entry = enter(allocator, roster, books, roster->checked_seat);
        if (!entry || entry->announced) continue;
        entry->announced = true;
        *joiner = entry->player;
        return true;
    }
    roster->complete = true;
    return false;
}

bool bt_roster_take_last(bt_roster *roster, baton_player *leaver) {
    while (roster->entries.count) {
        const bt_roster_entry *entry = &roster->entries.items[--roster->entries.count];
        if (!entry->announced) continue;
        *leaver = entry->player;
        return true;
    }
    return false;
}
