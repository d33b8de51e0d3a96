/* The frame, and what each of Baton's events means here. */
#include "raft/game/game.h"

#include <stdlib.h>
#include <string.h>

#include "raft/game/hands.h"
#include "raft/game/levers.h"
#include "raft/game/physics.h"
#include "raft/game/rules.h"
#include "raft/game/walker.h"

enum {
    SETTLING_TICKS = 15
};

baton_session_config game_config(const schema *ids, const char *name) {
    return (baton_session_config){sizeof(baton_session_config), ids->all, .name = name,
                                  .max_players = MAX_CREW};
}

game *game_open(baton_session *session, const catalogue *parts, const schema *ids, wardrobe *hats) {
    game *self = calloc(1, sizeof *self);
    if (!self) abort();
    self->parts = parts;
    self->ids = ids;
    self->hats = hats;
    self->session = session;
    self->world = baton_session_world(session);
    physics_open(self);
    must(baton_attach_play(session, NULL));
    must(baton_attach_assemblies(
        session, &(baton_assembly_config){sizeof(baton_assembly_config), self, hands_allow}));
    if (!baton_is_host(session)) {
        must(baton_add_gate(session, "chunks"));
        must(baton_add_gate(session, "raft"));
    }
    return self;
}

void game_close(game *self) {
    if (!self) return;
    physics_close(self);
    baton_session_destroy(self->session);
    free(self);
}

void game_say(game *self, const char *notice) {
    (void)snprintf(self->notice, sizeof self->notice, "%s", notice);
    self->notices++;
}

/* A joiner is shown to the others only once it has the river, and has followed the raft a while. */
static void pass_gates(game *self, bool chunks_in) {
    baton_entity raft = team_raft(self);
    self->settled_ticks = !raft || island_of(self, raft) ? self->settled_ticks + 1 : 0;
    if (chunks_in) baton_pass_gate(self->session, "chunks");
    if (self->settled_ticks >= SETTLING_TICKS) baton_pass_gate(self->session, "raft");
}

static void tick(game *self) {
    bool hosting = baton_is_host(self->session);
    uint64_t seed = (uint64_t)team_int(self, self->ids->seed);
    double x = (double)team_int(self, self->ids->metres);
    bool chunks_in = seed && river_stream(&self->river, self->space, seed, x);
    if (self->at_gates) pass_gates(self, chunks_in);
    if (self->joined)
        must(baton_set_int(self->world, baton_me(self->session), self->ids->hat, self->hats->worn));
    physics_tick(self);
    if (hosting) rules_tick(self);
}

static void serve(game *self, const baton_event *event) {
    const char *refusal = "there is no such request";
    if (strcmp(event->text, "grab") == 0) refusal = hands_serve_grab(self, event);
    if (strcmp(event->text, "drop") == 0) refusal = hands_serve_drop(self, event);
    if (strcmp(event->text, "save") == 0) refusal = levers_serve(self, event->player, SAVE_LEVER);
    if (strcmp(event->text, "rebuild") == 0)
        refusal = levers_serve(self, event->player, REBUILD_LEVER);
    if (refusal) must(baton_refuse(self->session, refusal));
}

static void hear_reply(game *self, const baton_event *event) {
    bool done =
        event->outcome == BATON_OUTCOME_CONFIRMED || event->outcome == BATON_OUTCOME_PROVISIONAL;
    if (!done) game_say(self, event->text);
    if (done && self->welding) must(baton_profile_record(self->hats->profile, "welds", 1));
    self->asking = self->reaching_for = 0;
    self->welding = false;
}

static void say_of(game *self, baton_player player, const char *deed) {
    baton_player_info info = {.size = sizeof info};
    if (player == baton_me(self->session) ||
        baton_describe_player(self->session, player, &info) != BATON_OK)
        return;
    char notice[SAYING_BYTES];
    (void)snprintf(notice, sizeof notice, "%s %s", info.name, deed);
    game_say(self, notice);
}

static void handle(game *self, const baton_event *event) {
    switch (event->kind) {
    case BATON_EVENT_INPUT: walker_give_input(self); break;
    case BATON_EVENT_STEP: walker_step(self, event->entity); break;
    case BATON_EVENT_TICK: tick(self); break;
    case BATON_EVENT_ISLAND: physics_build(self, event->entity); break;
    case BATON_EVENT_HINGE: physics_hinge(self, event->entity, event->number); break;
    case BATON_EVENT_ISLAND_GONE: physics_remove(self, event->entity); break;
    case BATON_EVENT_REQUEST: serve(self, event); break;
    case BATON_EVENT_REPLY: hear_reply(self, event); break;
    case BATON_EVENT_MESSAGE: game_say(self, event->text); break;
    case BATON_EVENT_ARRIVED: self->at_gates = true; break;
    case BATON_EVENT_JOINED:
        self->at_gates = false;
        self->joined = true;
        if (!team_raft(self)) game_say(self, "Weld parts into a raft, then row it down the river");
        break;
    case BATON_EVENT_HOLD:
        self->holding = true;
        physics_set_live(self, false);
        break;
    case BATON_EVENT_RESUME: self->holding = false; break;
    case BATON_EVENT_PLAYER_JOINED:
        if (event->player > baton_me(self->session)) say_of(self, event->player, "is here");
        break;
    case BATON_EVENT_PLAYER_LEFT:
        say_of(self, event->player, "has gone, and the river goes on");
        break;
    case BATON_EVENT_RUN: game_say(self, "All lives are lost. A new run begins"); break;
    case BATON_EVENT_LEFT:
    case BATON_EVENT_REFUSED:
    case BATON_EVENT_KICKED:
    case BATON_EVENT_ENDED:
        (void)snprintf(self->over, sizeof self->over, "%s",
                       event->kind == BATON_EVENT_LEFT ? "You have left" : event->text);
        break;
    default: break;
    }
}

void game_frame(game *self) {
    must(baton_receive(self->session));
    for (baton_event event; baton_poll(self->session, &event);) {
        must(baton_profile_observe(self->hats->profile, self->session, &event));
        handle(self, &event);
    }
    must(baton_send(self->session));
    const char *news =
        hats_update(self->hats, (uint64_t)((double)baton_tick(self->session) * TICK_S * 1e6));
    if (news) game_say(self, news);
}
