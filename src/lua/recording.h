/* Recording a script's sessions in files, and playing one back. */
#ifndef BT_LUA_RECORDING_H
#define BT_LUA_RECORDING_H

#include <lauxlib.h>

#include "lua/stage.h"

typedef struct bt_lua_recording {
    const char *path; /* The config's. Sessions after the first add ".2", ".3" and so on. */
    const char *note;
    size_t note_length;
    bt_script_replay replay;
} bt_lua_recording;

void bt_lua_open_recording(lua_State *lua, const bt_script_config *config);
/* For a session that has just begun. If the file cannot be made, the script fails. */
void bt_lua_record_if_asked(bt_script *script);
/* After each send. A write that fails is logged, and ends the recording. */
void bt_lua_write_recording(bt_script *script);
void bt_lua_finish_recording(bt_script *script, bt_stage *stage);

baton_result bt_lua_open_replay(const bt_script *script, const baton_session_config *config,
                                baton_session **session);

#endif
