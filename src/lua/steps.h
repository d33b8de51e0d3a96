/* net.input, the input event and net.step. */
#ifndef BT_LUA_STEPS_H
#define BT_LUA_STEPS_H

#include <lauxlib.h>

#include <baton/events.h>
#include <baton/play.h>

#include "lua/script.h"
#include "lua/shape.h"

typedef struct bt_lua_play {
    bool wanted; /* The script has declared something that needs play. */
    baton_play_config config;
    uint32_t controllers; /* 0 until the script says. */
    struct bt_lua_state *states[BATON_MAX_STATES];
    size_t state_count;
    uint64_t step_number; /* 0 outside a step. */
    baton_mode step_mode; /* AUTHORITY outside one. */
    int surveyed;         /* A table, for suspects.h. */
    char audit[1024];
    bool accused; /* The log has had such a text. */
    bt_shape inputs[BATON_MAX_FIELDS];
    uint32_t input_count;
    /* Tables, for bt_lua_push_kept: by a type's name, its step and where that was given. */
    int steps, step_places;
} bt_lua_play;

void bt_lua_open_steps(lua_State *lua);
/* states.c: net.registerState. Each new session starts with what the top level left in them. */
void bt_lua_open_states(lua_State *lua);
baton_result bt_lua_register_states(const bt_script *script, baton_session *session);
/* For the session that was put aside when the last one began. */
void bt_lua_bring_back_states(const bt_script *script);
/* Raises if a step is for a type that the top level never declared, or that has no mode. */
void bt_lua_settle_steps(lua_State *lua);
/* For each new session. */
baton_result bt_lua_attach_play(const bt_script *script, baton_session *session);

/* Each is called with its event as a light userdata; the first has the handlers above that. */
int bt_lua_run_input(lua_State *lua);
int bt_lua_run_step(lua_State *lua);

#endif
