/* Joiners that wait for the game's own word. */
#ifndef BT_SESSION_KNOCKS_H
#define BT_SESSION_KNOCKS_H

#include "base/memory.h"
#include "session/person.h"

typedef enum bt_knock_stage {
    BT_KNOCK_UNTOLD,
    BT_KNOCK_TOLD,
    BT_KNOCK_ADMITTED,
    BT_KNOCK_REFUSED
} bt_knock_stage;

typedef struct bt_knock {
    bt_link_id link; /* Also the number that the game knows it by. A link has one at most. */
    uint64_t since_us;
    bt_knock_stage stage;
    bt_person person;
    bt_reason reason;
} bt_knock;

typedef BT_ARRAY(bt_knock) bt_knocks;

/* The game's word on a joiner, who may get a tier by it. The first call for a link asks the game.
 * Results: OK, PENDING, DENIED, MEMORY. */
baton_result bt_knocks_ask(baton_session *session, bt_link_id link, bt_person *person);
bool bt_knocks_has(const baton_session *session, bt_link_id link);
/* Forgets those whose links have gone or been seated, and those that are long overdue. */
void bt_knocks_sweep(baton_session *session);
bool bt_knocks_take(baton_session *session, baton_event *event);

#endif
