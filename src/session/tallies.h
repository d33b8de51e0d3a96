/* Team events. A message could be lost with its host, or sent again by the next, so the books hold
 * a running total, and each machine remembers the highest that it has told its game of. */
#ifndef BT_SESSION_TALLIES_H
#define BT_SESSION_TALLIES_H

#include "base/memory.h"
#include "session/books.h"

#include <baton/events.h>

typedef struct bt_tally {
    char name[BATON_MAX_NAME_BYTES + 1];
    int64_t total;
} bt_tally;

typedef struct bt_tallies {
    BT_ARRAY(bt_tally) told;
    uint64_t revision; /* Of the record, when the game last had heard all. */
} bt_tallies;

/* What was tallied before now does not count for this seat. */
void bt_tallies_mark_arrival(const bt_books *books, baton_entity seat);
bool bt_tallies_take_event(baton_session *session, baton_event *event);

#endif
