/* Absentees: the players of a saved world whose seats were freed. Their records stay as they are,
 * with all that they own, and each says whose it is in a field that only a host reads. */
#ifndef BT_SESSION_ABSENTEES_H
#define BT_SESSION_ABSENTEES_H

#include "session/person.h"

/* Errors: MEMORY. */
baton_result bt_absentee_file(baton_world *world, baton_player player, const bt_person *person);
/* For one who has a seat again. Errors: MEMORY. */
baton_result bt_absentee_recall(baton_world *world, baton_player player);

/* By the same rule as a seat: their account, or else their key. 0 for none. */
baton_player bt_absentee_find(const baton_world *world, const bt_person *person);
/* False unless the player is an absentee, and this machine can read whose the record is. */
bool bt_absentee_person(const baton_world *world, baton_player player, bt_person *person);

#endif
