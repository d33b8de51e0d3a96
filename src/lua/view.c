/* A view's hidden slot is keyed by the script's address, which no Lua code can come by: `pairs`
 * and `next` never show it. */
#include "lua/view.h"

#include "lua/machine.h"

void bt_lua_register_view_kind(lua_State *lua, const bt_view_kind *kind) {
    luaL_newmetatable(lua, kind->name);
    luaL_setfuncs(lua, kind->methods, 0);
    lua_pushstring(lua, kind->name);
    lua_setfield(lua, -2, "__metatable");
    lua_pop(lua, 1);
}

bt_view *bt_lua_push_view(lua_State *lua, const bt_view_kind *kind, const bt_shape *shape,
                          int parent, int key) {
    lua_createtable(lua, 0, 1);
    bt_view *view = lua_newuserdatauv(lua, sizeof *view, BT_VIEW_MEMBERS);
    *view = (bt_view){.kind = kind, .shape = shape};
    lua_pushvalue(lua, parent);
    lua_setiuservalue(lua, -2, BT_VIEW_PARENT);
    if (key) {
        lua_pushvalue(lua, key);
        lua_setiuservalue(lua, -2, BT_VIEW_KEY);
    }
    lua_rawsetp(lua, -2, bt_script_of(lua));
    luaL_setmetatable(lua, kind->name);
    return view;
}

bt_view *bt_lua_test_view(lua_State *lua, int index) {
    if (!lua_istable(lua, index)) return NULL;
    lua_rawgetp(lua, index, bt_script_of(lua));
    bt_view *view = lua_touserdata(lua, -1);
    lua_pop(lua, 1);
    return view;
}

bt_view *bt_lua_own_view(lua_State *lua) {
    bt_view *view = bt_lua_test_view(lua, 1);
    if (!view) luaL_typeerror(lua, 1, "a value read from a field");
    return view;
}

void bt_lua_push_view_slot(lua_State *lua, int index, bt_view_slot slot) {
    lua_rawgetp(lua, index, bt_script_of(lua));
    lua_getiuservalue(lua, -1, (int)slot);
    lua_remove(lua, -2);
}

void bt_lua_set_view_slot(lua_State *lua, int index, bt_view_slot slot) {
    lua_rawgetp(lua, index, bt_script_of(lua));
    lua_insert(lua, -2);
    lua_setiuservalue(lua, -2, (int)slot);
    lua_pop(lua, 1);
}

void bt_lua_push_flat(lua_State *lua, int index) {
    const bt_view *view = bt_lua_test_view(lua, index);
    if (!view) {
        lua_pushvalue(lua, index);
        return;
    }
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    index = lua_absindex(lua, index);
    lua_newtable(lua);
    view->kind->fill(lua, index, view);
}
