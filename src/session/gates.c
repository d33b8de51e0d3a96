/* A gate that never opens must not keep a player out for ever, so it gives way, loudly. */
#include "session/gates.h"

#include "base/error.h"
#include "base/log.h"
#include "session/names.h"
#include "session/state.h"

#include <string.h>

static bt_gate *find(bt_gates *gates, const char *name) {
    for (size_t i = 0; i < gates->count; i++) {
        if (strcmp(gates->items[i].name, name) == 0) return &gates->items[i];
    }
    return NULL;
}

baton_result baton_add_gate(baton_session *session, const char *name) {
    BT_REQUIRE(session);
    bt_gates *gates = &session->gates;
    bt_gate gate = {0};
    BT_TRY(bt_copy_name(gate.name, sizeof gate.name, name, "a gate's name"));
    if (session->host || gates->arrived_us || bt_is_over(session)) {
        return BT_FAIL(BATON_ERROR_STATE,
                       "gate \"%s\" comes too late. Add gates straight after baton_join.", name);
    }
    if (find(gates, name)) return BATON_OK;
    if (gates->count == BATON_MAX_GATES) {
        return BT_FAIL(BATON_ERROR_LIMIT, "gate \"%s\" would be one more than the limit of %d.",
                       name, BATON_MAX_GATES);
    }
    gates->items[gates->count++] = gate;
    return BATON_OK;
}

baton_result baton_pass_gate(baton_session *session, const char *name) {
    BT_REQUIRE(session);
    BT_REQUIRE(name);
    bt_gate *gate = find(&session->gates, name);
    if (!gate) return BT_FAIL(BATON_ERROR_NOT_FOUND, "no gate \"%s\" was added.", name);
    gate->passed = true;
    session->follower.ack_due_us = 0;
    return BATON_OK;
}

bool bt_gates_are_passed(const baton_session *session) {
    for (size_t i = 0; i < session->gates.count; i++) {
        if (!session->gates.items[i].passed) return false;
    }
    return true;
}

void bt_gates_step(baton_session *session) {
    bt_gates *gates = &session->gates;
    bool arriving = !gates->arrived_us && session->follower.complete_tick;
    if (arriving) gates->arrived_us = session->now_us;
    if (!gates->arrived_us && session->follower.streaming && !gates->waited_for_world) {
        gates->waited_for_world = true;
        bt_log(&session->logger, BATON_LOG_INFO, "session",
               "the join waits for the rest of the world");
    }
    if (!gates->arrived_us) return;

    /* A declared load has a limit of its own. */
    bool overdue =
        session->now_us - gates->arrived_us >= session->rules.gates_us && !bt_is_loading(session);
    for (bt_gate *gate = gates->items; gate < gates->items + gates->count; gate++) {
        if (gate->passed) continue;
        if (arriving) {
            bt_log(&session->logger, BATON_LOG_INFO, "session", "the join waits at gate \"%s\"",
                   gate->name);
        } else if (overdue) {
            bt_log(&session->logger, BATON_LOG_ERROR, "session",
                   "gate \"%s\" was not passed within %g s, so the join goes on without it",
                   gate->name, (double)session->rules.gates_us / 1e6);
            gate->passed = true;
        }
    }
}
