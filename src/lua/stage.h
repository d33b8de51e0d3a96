/* Which session a script is in, and how it moves to the next.
 *
 * A handler only writes down what it wants, in the plan. Sessions begin and end between events, so
 * no handler has the world taken from under it. */
#ifndef BT_LUA_STAGE_H
#define BT_LUA_STAGE_H

#include <lauxlib.h>

#include <stdio.h>

#include <baton/status.h>

#include "lua/script.h"

/* One session, and what the script has that belongs to it. All zero is none. */
typedef struct bt_stage {
    baton_session *session;
    baton_transport *transport;
    struct baton_store *store; /* Or NULL. */
    FILE *recording;           /* Or NULL. */
    uint32_t number;           /* From 1, in the order of starting. */
    bool offline;
    bool framed;     /* It has had a frame. */
    bool connecting; /* It has yet to get the host's state. */
    bool at_gates;   /* It has that, but its player is not in yet. */
    bool leaving;
    bt_script_state over; /* How it ended, once its last event has come. */
    uint64_t lost_ticks;  /* At the last change of host. */

    /* Tables, for bt_lua_push_kept. */
    int handles;   /* An id to its handle, weakly. */
    int pinned;    /* The same, strongly, for what exists. */
    int callbacks; /* A request's number to its callback; for a commit, the negative. */
    int transfers; /* See transfers.c. */
    size_t pinned_count, sweep_at;
} bt_stage;

typedef enum bt_wish {
    BT_WISH_NONE,
    BT_WISH_HOST,
    BT_WISH_JOIN
} bt_wish;

typedef struct bt_plan {
    bt_wish wish; /* What to do once the script is offline. */
    int port;
    char address[512];
    bool leave;
    bool replays;           /* Its one session is a replay, and it may start no other. */
    bool bound;             /* The script ends when its session does. */
    bt_script_state ending; /* What the script's state becomes once it has left. */
    uint32_t stages;

    bool refused;         /* The last join was. */
    bool refusal_unheard; /* It failed before it had a session, which would have said so. */
    char news[512];       /* Why the last session ended, or could not begin. */

    /* The script's own ticks, while it connects. */
    uint64_t lobby_tick, lobby_tick_due_us;
} bt_plan;

/* The script is to leave for good. The first ending stands, unless a later one is a failure. */
void bt_lua_plan_ending(bt_script *script, bt_script_state state, const char *reason);
/* Whether the script must stop as if it had crashed, and send nothing more. */
bool bt_lua_must_abandon(const bt_script *script);

/* Begins the first session. */
void bt_lua_stage_begin(bt_script *script, bt_script_opening opening, const char *address);
/* Lets others join the offline session. Returns NULL, or why not. */
const char *bt_lua_stage_open(bt_script *script, int port);
/* Keeps track of an event that was polled. */
void bt_lua_stage_note(bt_script *script, const baton_event *event);
/* Ends a frame: sends, and carries out the plan. */
void bt_lua_stage_advance(bt_script *script);
/* Destroys every session. */
void bt_lua_stage_close_all(bt_script *script);

/* Both raise if no session has begun. */
baton_session *bt_lua_need_session(lua_State *lua, const char *subject);
baton_world *bt_lua_need_world(lua_State *lua, const char *subject);
/* All zero without a session. */
baton_status bt_lua_stage_status(const bt_stage *stage);

#endif
