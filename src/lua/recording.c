/* A build is named by a hash of the game's source. Each piece is flushed, so a crash loses a second
 * at most. */
#include "lua/recording.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include <baton/replay.h>

#include "lua/fill.h"
#include "lua/machine.h"
#include "lua/raise.h"

typedef struct sentence {
    char text[1024];
} sentence;

static sentence build_of(const bt_script *script) {
    sentence build;
    (void)snprintf(build.text, sizeof build.text, "%016" PRIx64, script->source_hash);
    return build;
}

static bool begin(bt_script *script, const char *path, sentence *why_not) {
    bt_stage *stage = &script->stage;
    sentence build = build_of(script);
    baton_replay_label label = {sizeof label, build.text, script->recording.note,
                                script->recording.note_length};
    const char *cause = NULL;
    if (baton_start_recording(stage->session, &label) != BATON_OK) {
        cause = baton_error_text();
    } else if (!(stage->recording = fopen(path, "wbx"))) {
        cause = strerror(errno);
        (void)baton_stop_recording(stage->session, &(const void *){NULL}, &(size_t){0});
    }
    if (cause)
        (void)snprintf(why_not->text, sizeof why_not->text, "cannot record in %.700s: %s", path,
                       cause);
    return !cause;
}

void bt_lua_record_if_asked(bt_script *script) {
    const char *path = script->recording.path;
    if (!path) return;
    char numbered[4200];
    (void)snprintf(numbered, sizeof numbered, "%s.%" PRIu32, path, script->stage.number);
    sentence why_not;
    if (!begin(script, script->stage.number > 1 ? numbered : path, &why_not))
        bt_lua_plan_ending(script, BT_SCRIPT_FAILED, why_not.text);
}

static void write_piece(bt_script *script, bt_stage *stage, bool last) {
    if (!stage->recording) return;
    const void *data;
    size_t length;
    baton_result result = last ? baton_stop_recording(stage->session, &data, &length)
                               : baton_take_recording(stage->session, &data, &length);
    const char *cause = result == BATON_OK ? NULL : baton_error_text();
    if (length && (fwrite(data, 1, length, stage->recording) != length || fflush(stage->recording)))
        cause = strerror(errno);
    if (cause) {
        sentence line;
        (void)snprintf(line.text, sizeof line.text, "the recording ends here: %s", cause);
        bt_script_log(script, BATON_LOG_ERROR, line.text);
        (void)baton_stop_recording(stage->session, &data, &length);
    }
    if (!cause && !last) return;
    (void)fclose(stage->recording);
    stage->recording = NULL;
}

void bt_lua_write_recording(bt_script *script) {
    write_piece(script, &script->stage, false);
}

void bt_lua_finish_recording(bt_script *script, bt_stage *stage) {
    write_piece(script, stage, true);
}

baton_result bt_lua_open_replay(const bt_script *script, const baton_session_config *config,
                                baton_session **session) {
    const bt_script_replay *replay = &script->recording.replay;
    sentence build = build_of(script);
    return baton_play_replay(config, replay->data, replay->length,
                             replay->any_build ? NULL : build.text, session);
}

/* A simulation, or a replay, would write over what the real game did. */
static int net_start_recording(lua_State *lua) {
    bt_script *script = bt_script_of(lua);
    bt_lua_need_session(lua, "net.startRecording");
    const char *path = bt_lua_to_text(lua, 1, "net.startRecording: the file");
    sentence why_not;
    bool done = script->hooks.simulated_us || script->plan.replays || begin(script, path, &why_not);
    lua_pushboolean(lua, done);
    if (!done) lua_pushstring(lua, why_not.text);
    return done ? 1 : 2;
}

static int net_stop_recording(lua_State *lua) {
    bt_script *script = bt_script_of(lua);
    bt_lua_finish_recording(script, &script->stage);
    return 0;
}

static int net_replay(lua_State *lua) {
    const bt_script *script = bt_script_of(lua);
    baton_replay_status status = {.size = sizeof status};
    if (!script->stage.session || baton_get_replay_status(script->stage.session, &status)) {
        lua_pushnil(lua);
        return 1;
    }
    lua_createtable(lua, 0, 6);
    bt_lua_set_integer(lua, "tick", status.tick);
    bt_lua_set_integer(lua, "ticks", status.ticks);
    bt_lua_set_integer(lua, "checksums", status.checksums);
    if (status.diverged_tick) bt_lua_set_integer(lua, "divergedTick", status.diverged_tick);
    bt_lua_set_integer(lua, "lostBytes", status.lost_bytes);
    bt_lua_set_boolean(lua, "finished", status.finished);
    return 1;
}

static int net_seek_replay(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.seekReplay");
    lua_Integer tick = bt_lua_to_integer(lua, 1, "net.seekReplay: the tick");
    bt_lua_check(lua, baton_seek_replay(session, tick < 1 ? 1 : (uint64_t)tick), "net.seekReplay");
    return 0;
}

static void keep_note(lua_State *lua, const bt_script_config *config) {
    bt_script *script = bt_script_of(lua);
    luaL_Buffer note;
    luaL_buffinit(lua, &note);
    luaL_addlstring(&note, script->folder, strlen(script->folder) + 1);
    for (size_t i = 0; i < config->arg_count; i++)
        luaL_addlstring(&note, config->args[i], strlen(config->args[i]) + 1);
    luaL_pushresult(&note);
    script->recording.note = lua_tolstring(lua, -1, &script->recording.note_length);
    (void)luaL_ref(lua, LUA_REGISTRYINDEX);
}

void bt_lua_open_recording(lua_State *lua, const bt_script_config *config) {
    static const luaL_Reg functions[] = {{"startRecording", net_start_recording},
                                         {"stopRecording", net_stop_recording},
                                         {"replay", net_replay},
                                         {"seekReplay", net_seek_replay},
                                         {NULL, NULL}};
    bt_lua_recording *recording = &bt_script_of(lua)->recording;
    luaL_setfuncs(lua, functions, 0);
    recording->path = bt_lua_keep_text(lua, config->record);
    recording->replay = config->replay;
    keep_note(lua, config);
}
