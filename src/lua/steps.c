/* Input goes between a table and the library field by field. A step has a random generator of its
 * own, so that running it again gives the same numbers, and takes none from the script's. */
#include "lua/steps.h"

#include "lua/events.h"
#include "lua/field_spec.h"
#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/order.h"
#include "lua/raise.h"
#include "lua/value.h"

/* Takes a field's name and declaration on top of the stack. */
static void add_input(lua_State *lua) {
    bt_script *script = bt_script_of(lua);
    int declaration = lua_gettop(lua);
    if (lua_type(lua, -2) != LUA_TSTRING) {
        bt_lua_raise(lua, "net.input: every field needs a name, as in { jump = \"bool\" }");
    }
    const char *name = bt_lua_to_text(lua, -2, "a field's name");
    const char *label = bt_lua_keep_text(lua, lua_pushfstring(lua, "input.%s", name));
    bt_field_spec spec;
    bt_lua_read_field_spec(lua, declaration, label, &spec);
    spec.config.name = name;
    baton_input input = 0;
    bt_lua_check(lua, baton_schema_add_input(script->schema, &spec.config, &input), "net.input");
    bt_lua_check(lua, baton_schema_describe_input(script->schema, input, &spec.config), label);
    script->play.inputs[script->play.input_count++] =
        (bt_shape){.field = input,
                   .kind = spec.config.kind,
                   .name = spec.config.name,
                   .label = label,
                   .enum_names = spec.config.enum_names,
                   .enum_count = spec.config.enum_count};
}

static int net_input(lua_State *lua) {
    bt_lua_check_declaring(lua, "net.input");
    if (!lua_istable(lua, 1)) {
        bt_lua_raise(lua, "net.input takes a table of fields, not %s",
                     bt_lua_push_description(lua, 1));
    }
    lua_settop(lua, 1);
    lua_Integer count = bt_lua_push_keys(lua, 1);
    for (lua_Integer i = 1; i <= count; i++) {
        bt_lua_push_entry(lua, 1, 2, i);
        add_input(lua);
        lua_settop(lua, 2);
    }
    bt_script_of(lua)->play.wanted = true;
    return 0;
}

static void check_stepped(lua_State *lua, int name, const char *subject) {
    baton_type_config type = {.size = sizeof type};
    baton_type id = bt_lua_to_type(lua, name, subject);
    bt_lua_check(lua, baton_schema_describe_type(bt_script_of(lua)->schema, id, &type), subject);
    if (type.mode != BATON_MODE_AUTHORITY) return;
    bt_lua_raise(lua, "%s: %s has no step; give it mode = \"predicted\" or \"rollback\"", subject,
                 type.name);
}

static int net_step(lua_State *lua) {
    bt_lua_play *play = &bt_script_of(lua)->play;
    bt_lua_check_declaring(lua, "net.step");
    const char *name = bt_lua_to_text(lua, 1, "net.step: the type");
    bt_lua_check_function(lua, 2, "net.step: the step");
    bt_lua_push_kept(lua, &play->steps, NULL);
    if (lua_getfield(lua, -1, name) != LUA_TNIL)
        bt_lua_raise(lua, "net.step: %s has a step already", name);
    lua_pushvalue(lua, 2);
    lua_setfield(lua, -3, name);
    bt_lua_push_kept(lua, &play->step_places, NULL);
    bt_lua_push_place(lua);
    lua_setfield(lua, -2, name);
    return 0;
}

void bt_lua_settle_steps(lua_State *lua) {
    bt_lua_push_kept(lua, &bt_script_of(lua)->play.step_places, NULL);
    int places = lua_gettop(lua);
    lua_Integer count = bt_lua_push_keys(lua, places);
    for (lua_Integer i = 1; i <= count; i++) {
        bt_lua_push_entry(lua, places, places + 1, i);
        check_stepped(lua, places + 2, lua_pushfstring(lua, "%snet.step", lua_tostring(lua, -1)));
        lua_settop(lua, places + 1);
    }
    lua_settop(lua, places - 1);
}

baton_result bt_lua_attach_play(const bt_script *script, baton_session *session) {
    if (!script->play.wanted) return BATON_OK;
    baton_play_config config = script->play.config;
    config.size = sizeof config;
    baton_result result = script->plan.replays ? BATON_OK : baton_attach_play(session, &config);
    if (result == BATON_OK) result = bt_lua_register_states(script, session);
    if (result != BATON_OK || !script->play.controllers) return result;
    return baton_set_controllers(session, script->play.controllers);
}

void bt_lua_open_steps(lua_State *lua) {
    static const luaL_Reg functions[] = {{"input", net_input}, {"step", net_step}, {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}

/* Its arguments are the controller, and what a handler returned. */
static int set_inputs(lua_State *lua) {
    const bt_script *script = bt_script_of(lua);
    if (!lua_istable(lua, 2)) bt_lua_raise_wanted(lua, 2, "the input", "a table");
    const char *names[BATON_MAX_FIELDS];
    for (uint32_t i = 0; i < script->play.input_count; i++) names[i] = script->play.inputs[i].name;
    bt_lua_push_keys(lua, 2);
    for (lua_Integer i = 1; i <= (lua_Integer)lua_rawlen(lua, 3); i++) {
        bt_lua_push_entry(lua, 2, 3, i);
        size_t place = bt_lua_to_choice(lua, 4, "input", "field", names, script->play.input_count);
        const bt_shape *shape = &script->play.inputs[place];
        baton_value value = bt_lua_to_value(lua, 5, shape);
        baton_result result = baton_set_input(
            script->stage.session, (uint32_t)lua_tointeger(lua, 1), shape->field, &value);
        bt_lua_check(lua, result, "input");
        lua_settop(lua, 3);
    }
    return 0;
}

/* Its arguments are a handler and the controller. By the time that the result is refused the
 * handler has returned, so the error names the line where it starts. */
static int ask_handler(lua_State *lua) {
    lua_pushcfunction(lua, set_inputs);
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, 1);
    lua_pushvalue(lua, 2);
    lua_call(lua, 1, 1);
    if (lua_isnil(lua, -1) || lua_pcall(lua, 2, 0, 0) == LUA_OK) return 0;
    if (lua_type(lua, -1) != LUA_TSTRING) return lua_error(lua);
    const char *error = lua_tostring(lua, -1);
    bt_lua_raise(lua, "%s: %s", bt_lua_push_origin(lua, 1), error);
}

int bt_lua_run_input(lua_State *lua) {
    bt_script *script = bt_script_of(lua);
    const baton_event *event = lua_touserdata(lua, 1);
    int handlers = lua_gettop(lua);
    bt_lua_check(lua, baton_clear_input(script->stage.session, (uint32_t)event->number), "input");
    lua_Integer count = (lua_Integer)lua_rawlen(lua, handlers);
    for (lua_Integer i = 1; i <= count && bt_lua_hears(script, event->kind); i++) {
        lua_pushcfunction(lua, ask_handler);
        lua_rawgeti(lua, handlers, i);
        lua_pushinteger(lua, (lua_Integer)event->number);
        bt_lua_call_handler(lua, 2);
    }
    return 0;
}

static void push_input(lua_State *lua) {
    const bt_script *script = bt_script_of(lua);
    lua_createtable(lua, 0, (int)script->play.input_count);
    for (uint32_t i = 0; i < script->play.input_count; i++) {
        const bt_shape *shape = &script->play.inputs[i];
        baton_value value;
        bt_lua_check(lua, baton_get_input(script->stage.session, shape->field, &value), "net.step");
        bt_lua_push_value(lua, shape, &value, 0, 0);
        lua_setfield(lua, -2, shape->name);
    }
}

int bt_lua_run_step(lua_State *lua) {
    bt_script *script = bt_script_of(lua);
    const baton_event *event = lua_touserdata(lua, 1);
    bt_lua_push_kept(lua, &script->play.steps, NULL);
    if (lua_getfield(lua, -1, bt_lua_type_name(lua, event->type)) == LUA_TNIL) return 0;
    baton_step_info step = {.size = sizeof step};
    bt_lua_check(lua, baton_describe_step(script->stage.session, &step), "net.step");
    bt_lua_push_entity(lua, event->entity);
    push_input(lua);
    lua_pushnumber(lua, step.seconds);
    lua_pushboolean(lua, step.again != 0);
    baton_type_config type = {.size = sizeof type};
    bt_lua_check(lua, baton_schema_describe_type(script->schema, event->type, &type), "net.step");
    baton_random scripts = script->random;
    baton_random_seed(&script->random, step.seed);
    script->play.step_number = step.number;
    script->play.step_mode = type.mode;
    bt_lua_call_handler(lua, 4);
    script->play.step_number = 0;
    script->play.step_mode = BATON_MODE_AUTHORITY;
    script->random = scripts;
    return 0;
}
