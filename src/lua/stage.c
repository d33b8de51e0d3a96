/* Starting, opening, putting aside and ending a script's sessions. */
#include "lua/stage.h"

#include <stdio.h>

#include "lua/machine.h"
#include "lua/raise.h"
#include "lua/standard.h"

static const char no_transport[] = "this command gives the script no such transport";

baton_session *bt_lua_need_session(lua_State *lua, const char *subject) {
    baton_session *session = bt_script_of(lua)->stage.session;
    if (!session) {
        bt_lua_raise(
            lua,
            "%s: there is no session while the script loads; do this in a handler, such as "
            "net.on(\"created\", ...) or net.on(\"joined\", ...)",
            subject);
    }
    return session;
}

baton_world *bt_lua_need_world(lua_State *lua, const char *subject) {
    return baton_session_world(bt_lua_need_session(lua, subject));
}

baton_status bt_lua_stage_status(const bt_stage *stage) {
    baton_status status = {.size = sizeof status};
    if (stage->session) (void)baton_get_status(stage->session, &status);
    return status;
}

void bt_lua_plan_ending(bt_script *script, bt_script_state state, const char *reason) {
    bt_script_state ending = script->plan.ending;
    if (ending == BT_SCRIPT_FAILED || (ending && state != BT_SCRIPT_FAILED)) return;
    script->plan.ending = state;
    if (state == BT_SCRIPT_FAILED) baton_store_halt(script->stage.store); /* It has half a tick. */
    (void)snprintf(script->reason, sizeof script->reason, "%s", reason);
}

/* A host that failed has half a tick in its world. Leaving would hand that to an heir; silence
 * makes the heir take over from the last whole tick. */
bool bt_lua_must_abandon(const bt_script *script) {
    if (script->plan.ending != BT_SCRIPT_FAILED) return false;
    const bt_stage *stage = &script->stage;
    if (script->policy == BT_SCRIPT_ERRORS_STRICT || !stage->session) return true;
    return baton_is_host(stage->session) && bt_lua_stage_status(stage).heir_count > 0;
}

static void release(bt_script *script, baton_transport *transport) {
    if (transport && script->hooks.release) {
        script->hooks.release(script->hooks.context, transport);
    } else {
        baton_transport_close(transport);
    }
}

static void close_stage(bt_script *script, bt_stage *stage) {
    bt_lua_finish_recording(script, stage);
    bt_lua_flush_store(script, stage);
    baton_session_destroy(stage->session);
    baton_store_destroy(stage->store);
    release(script, stage->transport);
    bt_lua_drop_kept(script->lua, &stage->handles);
    bt_lua_drop_kept(script->lua, &stage->pinned);
    bt_lua_drop_kept(script->lua, &stage->callbacks);
    bt_lua_drop_kept(script->lua, &stage->transfers);
    *stage = (bt_stage){0};
}

void bt_lua_stage_close_all(bt_script *script) {
    close_stage(script, &script->stage);
    close_stage(script, &script->aside);
}

static const char *keep_news(bt_script *script, const char *news) {
    (void)snprintf(script->plan.news, sizeof script->plan.news, "%s", news);
    return script->plan.news;
}

static const char *open_join(const bt_script *script, baton_transport **transport) {
    const char *address = script->plan.address;
    if (!baton_is_invite(address))
        return script->hooks.open_join(script->hooks.context, address, transport);
    char relay[sizeof script->plan.address];
    baton_lobby_config lobby = bt_lua_lobby_config(script);
    if (baton_find_relay(&lobby, address, relay, sizeof relay) != BATON_OK)
        return baton_error_text();
    // cppcheck-suppress returnDanglingLifetime ; the hook returns a sentence of its own.
    return script->hooks.open_join(script->hooks.context, relay, transport);
}

static const char *open_transport(const bt_script *script, bt_wish wish,
                                  baton_transport **transport) {
    const bt_script_hooks *hooks = &script->hooks;
    if (wish == BT_WISH_HOST && hooks->open_host) {
        return hooks->open_host(hooks->context, script->plan.port, transport);
    }
    if (wish == BT_WISH_JOIN && hooks->open_join) return open_join(script, transport);
    if (wish == BT_WISH_NONE && hooks->open_offline) {
        return hooks->open_offline(hooks->context, transport);
    }
    return no_transport;
}

static baton_result add_gates(const bt_script *script, baton_session *session) {
    baton_result result = BATON_OK;
    if (script->settings.kind == BATON_MEMBER_SERVER) return result;
    for (size_t i = 0; i < script->gate_count && result == BATON_OK; i++) {
        result = baton_add_gate(session, script->gates[i]);
    }
    return result;
}

static baton_result open_session(const bt_script *script, bt_wish wish, bt_stage *stage) {
    baton_session_config config = script->settings;
    baton_door_config door;
    config.transport = stage->transport;
    if (script->plan.replays) return bt_lua_open_replay(script, &config, &stage->session);
    baton_result opened = bt_lua_open_store(script, stage);
    if (opened != BATON_OK) return opened;
    config.store = stage->store;
    bt_lua_door_for_session(script, wish == BT_WISH_JOIN, &door, &config);
    baton_lobby_config lobby = bt_lua_lobby_config(script);
    if (lobby.relay || lobby.relay_only || wish == BT_WISH_JOIN) config.lobby = &lobby;
    if (wish == BT_WISH_HOST) return baton_host(&config, &stage->session);
    if (wish == BT_WISH_NONE) return baton_play_offline(&config, &stage->session);
    baton_result result = baton_join(&config, script->plan.address, &stage->session);
    return result == BATON_OK ? add_gates(script, stage->session) : result;
}

static void tell_entered(const bt_script *script) {
    if (script->hooks.entered) script->hooks.entered(script->hooks.context, script->stage.session);
}

/* Starts a session, which is offline for no wish, and puts aside the one that is there. Returns
 * NULL, or why not. */
static const char *enter(bt_script *script, bt_wish wish) {
    bt_stage stage = {.offline = wish == BT_WISH_NONE, .connecting = wish == BT_WISH_JOIN};
    const char *failure = open_transport(script, wish, &stage.transport);
    if (failure) return keep_news(script, failure);
    if (open_session(script, wish, &stage) != BATON_OK ||
        bt_lua_attach_play(script, stage.session) != BATON_OK ||
        bt_lua_attach_assemblies(script, stage.session) != BATON_OK) {
        failure = keep_news(script, baton_error_text());
        close_stage(script, &stage);
        return failure;
    }
    stage.number = ++script->plan.stages;
    bt_lua_flush_store(script, &script->stage);
    if (script->stage.session) script->aside = script->stage;
    script->stage = stage;
    script->plan.lobby_tick_due_us = baton_transport_now_us(stage.transport);
    tell_entered(script);
    bt_lua_record_if_asked(script);
    return NULL;
}

static void enter_or_fail(bt_script *script, bt_wish wish) {
    const char *failure = enter(script, wish);
    if (failure) bt_lua_plan_ending(script, BT_SCRIPT_FAILED, failure);
}

static void go_offline(bt_script *script) {
    if (script->stage.session) return;
    script->stage = script->aside;
    script->aside = (bt_stage){0};
    script->stage.framed = false;
    if (script->stage.session) {
        tell_entered(script);
        bt_lua_bring_back_states(script);
    } else {
        enter_or_fail(script, BT_WISH_NONE);
    }
}

/* An address may come from a player's keyboard, so a bad one is a refusal and not an error. */
static void join(bt_script *script) {
    bt_plan *plan = &script->plan;
    if (script->stage.session) plan->lobby_tick = baton_tick(script->stage.session);
    if (!enter(script, BT_WISH_JOIN)) return;
    plan->refused = true;
    if (plan->bound) {
        bt_lua_plan_ending(script, BT_SCRIPT_REFUSED, plan->news);
    } else {
        plan->refusal_unheard = true;
        go_offline(script);
    }
}

const char *bt_lua_stage_open(bt_script *script, int port) {
    bt_stage *stage = &script->stage;
    baton_transport *transport = NULL;
    if (script->plan.replays) return NULL;
    script->plan.port = port;
    const char *failure = open_transport(script, BT_WISH_HOST, &transport);
    if (failure) return keep_news(script, failure);
    if (baton_go_online(stage->session, transport) != BATON_OK) {
        failure = keep_news(script, baton_error_text());
        release(script, transport);
        return failure;
    }
    release(script, stage->transport);
    stage->transport = transport;
    stage->offline = false;
    if (bt_lua_open_lobby_if_wanted(script, stage->session) == BATON_OK) return NULL;
    return keep_news(script, baton_error_text());
}

/* The script is offline, or between sessions. */
static void grant_wish(bt_script *script) {
    bt_wish wish = script->plan.wish;
    script->plan.wish = BT_WISH_NONE;
    if (wish == BT_WISH_JOIN) {
        join(script);
    } else if (wish == BT_WISH_HOST && !script->stage.session && !script->aside.session) {
        enter_or_fail(script, BT_WISH_HOST);
    } else {
        go_offline(script);
        const char *failure = wish ? bt_lua_stage_open(script, script->plan.port) : NULL;
        if (failure) bt_lua_plan_ending(script, BT_SCRIPT_FAILED, failure);
    }
}

static void finish_if_gone(bt_script *script) {
    const bt_stage *stage = &script->stage;
    bool gone = !stage->session || stage->offline || bt_lua_must_abandon(script);
    if (!script->plan.ending || !gone) return;
    bt_lua_stage_close_all(script);
    bt_lua_flush_profile(script);
    bt_lua_flush_output(script);
    script->state = script->plan.ending;
}

void bt_lua_stage_begin(bt_script *script, bt_script_opening opening, const char *address) {
    bt_plan *plan = &script->plan;
    plan->bound = script->settings.kind == BATON_MEMBER_SERVER;
    plan->replays = opening == BT_SCRIPT_START_REPLAY;
    if (opening == BT_SCRIPT_START_OFFLINE || plan->replays) plan->wish = BT_WISH_NONE;
    if (opening == BT_SCRIPT_START_HOST) plan->wish = BT_WISH_HOST;
    if (opening == BT_SCRIPT_START_JOIN) {
        plan->wish = BT_WISH_JOIN;
        plan->bound = true;
        (void)snprintf(plan->address, sizeof plan->address, "%s", address ? address : "");
    }
    grant_wish(script);
    finish_if_gone(script);
}

void bt_lua_stage_note(bt_script *script, const baton_event *event) {
    bt_stage *stage = &script->stage;
    switch (event->kind) {
    case BATON_EVENT_ARRIVED:
    case BATON_EVENT_JOINED:
        stage->connecting = false;
        stage->at_gates = event->kind == BATON_EVENT_ARRIVED;
        return;
    case BATON_EVENT_HOST_CHANGED:
    case BATON_EVENT_YIELDED: stage->lost_ticks = event->number; return;
    case BATON_EVENT_REFUSED: stage->over = BT_SCRIPT_REFUSED; break;
    case BATON_EVENT_KICKED: stage->over = BT_SCRIPT_KICKED; break;
    case BATON_EVENT_ENDED: stage->over = BT_SCRIPT_ENDED; break;
    case BATON_EVENT_LEFT: stage->over = BT_SCRIPT_LEFT; break;
    default: return;
    }
    script->plan.refused = stage->over == BT_SCRIPT_REFUSED && script->plan.wish == BT_WISH_NONE;
    keep_news(script, event->text);
}

static void conclude(bt_script *script) {
    bt_plan *plan = &script->plan;
    if (plan->bound && plan->wish == BT_WISH_NONE) {
        bt_lua_plan_ending(script, script->stage.over, plan->news);
    }
    close_stage(script, &script->stage);
    plan->leave = false;
    if (!plan->ending) grant_wish(script);
}

static void send_and_leave(bt_script *script) {
    bt_stage *stage = &script->stage;
    if (baton_send(stage->session) != BATON_OK) {
        bt_script_log(script, BATON_LOG_WARNING, baton_error_text());
    }
    bt_lua_write_recording(script);
    bool leave = script->plan.leave || script->plan.ending;
    if (!leave || stage->offline || stage->leaving) return;
    stage->leaving = true;
    stage->framed = false;
    /* It fails only for a session that is over already, and whose last event is on its way. */
    (void)baton_leave(stage->session);
}

void bt_lua_stage_advance(bt_script *script) {
    bt_stage *stage = &script->stage;
    stage->framed = true;
    if (stage->over) {
        conclude(script);
    } else if (stage->session && !bt_lua_must_abandon(script)) {
        send_and_leave(script);
        /* The world that it has inherited needs the name more. */
        if (bt_lua_stores_clash(&script->aside, stage)) close_stage(script, &script->aside);
        if (script->plan.replays) script->plan.wish = BT_WISH_NONE;
        if (stage->offline && script->plan.wish && !script->plan.ending) grant_wish(script);
    }
    finish_if_gone(script);
}
