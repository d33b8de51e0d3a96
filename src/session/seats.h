/* Seats: finding a person's, taking it, leaving it, and freeing one when all are taken. A seat is
 * filed under an account where there is one, and otherwise under a key. */
#ifndef BT_SESSION_SEATS_H
#define BT_SESSION_SEATS_H

#include "session/books.h"
#include "session/person.h"

/* What one pass over the seats finds for a person. Each may be 0. */
typedef struct bt_seating {
    baton_entity own;
    baton_entity alias; /* An account's, which was last used with this person's key. */
} bt_seating;

bt_seating bt_seats_find(const bt_books *books, const bt_person *person);
bt_person bt_seat_person(const bt_books *books, baton_entity seat);

/* Seats the person in `*seat`, or in a new one for 0, with a player unless they are a server.
 * Errors: MEMORY, after which nothing has changed. */
baton_result bt_seats_take(baton_session *session, const bt_person *person, baton_entity *seat);
/* A seat whose member never got as far as being present is given up. */
void bt_seat_vacate(baton_session *session, baton_entity seat, const char *reason);
/* Brings the time played up to date for those who are present, as their leaving would. */
void bt_seats_count_play(baton_session *session);
/* How long the seat has been empty, in the session's ticks; 0 while its member is present. */
uint64_t bt_seat_empty_us(const baton_session *session, baton_entity seat);

/* Makes room for the joiner's new seat, on the host.
 * Results: OK; PENDING, if there will be room in a moment; LIMIT; MEMORY. */
baton_result bt_seats_make_room(baton_session *session, const bt_person *joiner);

#endif
