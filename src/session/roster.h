/* The players that the game has been told are present. Comparing them with the seats gives the
 * events, by the same code on the host and on a member, and none twice across a takeover. */
#ifndef BT_SESSION_ROSTER_H
#define BT_SESSION_ROSTER_H

#include "base/memory.h"
#include "session/books.h"

typedef struct bt_roster_entry {
    baton_player player;
    baton_entity seat;
    uint64_t visits;
    bool announced;
} bt_roster_entry;

typedef struct bt_roster {
    BT_ARRAY(bt_roster_entry) entries; /* In the order of their players. */
    /* How far the comparison with the seats at `revision` has come. */
    uint64_t revision;
    size_t checked_entries;
    baton_entity checked_seat;
    bool complete;
} bt_roster;

/* Lists everyone who is present, but leaves them to be announced. */
void bt_roster_preview(const baton_allocator *allocator, bt_roster *roster, const bt_books *books);
/* Each takes one difference, or returns false. Take all the leavers first. */
bool bt_roster_take_leaver(bt_roster *roster, const bt_books *books, bt_roster_entry *leaver);
bool bt_roster_take_joiner(const baton_allocator *allocator, bt_roster *roster,
                           const bt_books *books, baton_player *joiner);
/* For a session that is ending: takes someone who was announced, whatever the seats say. */
bool bt_roster_take_last(bt_roster *roster, baton_player *leaver);
bool bt_roster_is_current(const bt_roster *roster, const bt_books *books);
bool bt_roster_has(const bt_roster *roster, baton_player player);

#endif
