/* The game's own gates, which a joiner passes before it tells the host that it is ready. */
#ifndef BT_SESSION_GATES_H
#define BT_SESSION_GATES_H

#include "session/messages.h"

#include <baton/flow.h>

typedef struct bt_gate {
    bt_name name;
    bool passed;
} bt_gate;

typedef struct bt_gates {
    bt_gate items[BATON_MAX_GATES];
    size_t count;
    bool waited_for_world;
    uint64_t arrived_us; /* When the host's state was first complete; 0 until then. */
} bt_gates;

/* Notes the arrival, and opens the gates that have blocked for too long. */
void bt_gates_step(baton_session *session);
bool bt_gates_are_passed(const baton_session *session);

#endif
