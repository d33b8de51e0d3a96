/* The fault plan spares whoever the session needs, but the game may kick them, or quit. So once the
 * game has removed a machine, what then becomes of the others is excused. */
#include "cli/sim_witness.h"

#include "cli/sim_peer.h"

#include <baton/players.h>
#include <inttypes.h>

static void excuse_everyone(bt_party *party) {
    party->ends_excused = true;
    for (size_t i = 0; i < party->count; i++) party->peers[i].refusal_excused = true;
}

/* The others may hear of a leaver before it has finished leaving. */
static void look_for_leavers(bt_party *party) {
    for (size_t i = 0; i < party->count; i++) {
        const bt_peer *peer = &party->peers[i];
        baton_phase phase = bt_peer_status(peer).phase;
        if (phase == BATON_PHASE_LEAVING && !peer->asked_to_leave) excuse_everyone(party);
    }
}

static void see_refusal(bt_peer *peer, const char *reason) {
    bt_party *party = peer->party;
    look_for_leavers(party);
    bt_party_note(party, peer->name, "is refused: %s", reason);
    if (peer->refusal_excused || party->ends_excused) return;
    bt_party_fail(party, "%s could not join, though nothing was in the way: %s", peer->name,
                  reason);
}

static void see_end(bt_peer *peer, const char *reason) {
    bt_party *party = peer->party;
    look_for_leavers(party);
    bt_party_note(party, peer->name, "loses the session: %s", reason);
    if (party->ends_excused) return;
    bt_party_fail(party, "%s lost a session that should have survived: %s", peer->name, reason);
}

static void see_last_event(bt_peer *peer, const baton_event *event) {
    bt_party *party = peer->party;
    peer->finished = true;
    if (event->kind == BATON_EVENT_REFUSED) {
        see_refusal(peer, event->text);
    } else if (event->kind == BATON_EVENT_ENDED) {
        see_end(peer, event->text);
    } else if (event->kind == BATON_EVENT_KICKED) {
        bt_party_note(party, peer->name, "is kicked: %s", event->text);
        excuse_everyone(party);
    } else if (peer->asked_to_leave) {
        bt_party_note(party, peer->name, "has left");
    } else {
        bt_party_note(party, peer->name, "has left, by the game's own choice");
        excuse_everyone(party);
    }
}

/* Every machine on a side hears these, and the host speaks for them. */
static void see_on_host(bt_peer *peer, baton_session *session, const baton_event *event) {
    bt_party *party = peer->party;
    baton_player_info player = {.size = sizeof player};
    if (event->kind == BATON_EVENT_HOST_CHANGED) {
        party->takeovers++;
        bt_party_note(party, peer->name, "takes over as host, in epoch %" PRIu64,
                      bt_peer_status(peer).epoch);
    } else if (event->kind == BATON_EVENT_ADRIFT) {
        bt_party_note(party, peer->name, "plays on adrift, without a majority");
    } else if (event->kind == BATON_EVENT_SETTLED) {
        bt_party_note(party, peer->name, "settles: its side is provisional no more");
    } else if (event->kind == BATON_EVENT_PLAYER_LEFT &&
               baton_describe_player(session, event->player, &player) == BATON_OK) {
        bt_party_note(party, peer->name, "sees %s go: %s", player.name, event->text);
    }
}

void bt_witness_event(bt_peer *peer, baton_session *session, const baton_event *event) {
    bt_party *party = peer->party;
    switch (event->kind) {
    case BATON_EVENT_REFUSED:
    case BATON_EVENT_KICKED:
    case BATON_EVENT_ENDED:
    case BATON_EVENT_LEFT: see_last_event(peer, event); break;
    case BATON_EVENT_JOINED:
        if (!baton_is_host(session)) bt_party_note(party, peer->name, "has joined");
        break;
    case BATON_EVENT_DESYNC:
    case BATON_EVENT_AUDIT:
        if (party->still) break;
        bt_party_note(party, peer->name, "finds that a step is not deterministic");
        bt_party_fail(party, "On %s: %s", peer->name, event->text);
        break;
    case BATON_EVENT_YIELDED:
        bt_party_note(party, peer->name, "yields to another side, and loses %" PRIu64 " ticks",
                      event->number);
        break;
    default:
        if (baton_is_host(session)) see_on_host(peer, session, event);
    }
}

void bt_witness_exit(bt_peer *peer) {
    bt_party *party = peer->party;
    bt_script_state state = bt_script_state_of(peer->script);
    if (state == BT_SCRIPT_FAILED) {
        bt_party_note(party, peer->name, "raises an error");
        bt_party_fail(party, "On %s: %s", peer->name, bt_script_reason(peer->script));
    } else if (state == BT_SCRIPT_QUIT) {
        bt_party_note(party, peer->name, "quits, with status %d",
                      bt_script_exit_code(peer->script));
        excuse_everyone(party);
    }
}
