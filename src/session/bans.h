/* Bans, as the door looks them up. The game's calls are in baton/door.h. */
#ifndef BT_SESSION_BANS_H
#define BT_SESSION_BANS_H

#include "session/books.h"
#include "session/person.h"

/* Errors: DENIED, with the ban's reason, if their key or their account is banned. */
baton_result bt_bans_check(const bt_books *books, const bt_person *person);

#endif
