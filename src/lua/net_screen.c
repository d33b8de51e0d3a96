/* The functions of `net` for a game that is played in a terminal. Where there is none, nothing is
 * drawn and no key comes, but mistakes still raise. */
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/raise.h"
#include "lua/screen.h"

enum {
    MAX_KEYS = 256 /* For one call. The rest wait. */
};

static const bt_screen *open_screen(lua_State *lua, int size[2]) {
    const bt_screen *screen = bt_script_of(lua)->hooks.screen;
    return screen && screen->open(screen->context, &size[0], &size[1]) ? screen : NULL;
}

static int net_screen_size(lua_State *lua) {
    int size[2];
    if (!open_screen(lua, size)) {
        lua_pushnil(lua);
        return 1;
    }
    lua_pushinteger(lua, size[0]);
    lua_pushinteger(lua, size[1]);
    return 2;
}

/* Reads the table at index 2, and leaves its parts on the stack. */
static bt_screen_text to_text(lua_State *lua) {
    static const char *const colours[] = {"plain",   "red",  "green", "yellow", "blue",
                                          "magenta", "cyan", "dim",   "bold",   "inverse"};
    if (!lua_istable(lua, 2)) {
        bt_lua_raise_wanted(lua, 2, "net.drawScreen: each text", "{ column, row, text, colour }");
    }
    for (int part = 1; part <= 4; part++) lua_rawgeti(lua, 2, part);
    bt_screen_text text = {0};
    text.column = bt_lua_to_integer(lua, 3, "net.drawScreen: a column");
    text.row = bt_lua_to_integer(lua, 4, "net.drawScreen: a row");
    text.bytes = bt_lua_to_bytes(lua, 5, "net.drawScreen: a text", &text.length);
    if (!lua_isnil(lua, 6)) {
        text.colour =
            (bt_colour)bt_lua_to_choice(lua, 6, "net.drawScreen", "colour", BT_NAMES(colours));
    }
    return text;
}

static int net_draw_screen(lua_State *lua) {
    if (!lua_istable(lua, 1)) bt_lua_raise_wanted(lua, 1, "net.drawScreen: the texts", "an array");
    int size[2];
    const bt_screen *screen = open_screen(lua, size);
    if (screen) screen->blank(screen->context);
    lua_Integer count = (lua_Integer)lua_rawlen(lua, 1);
    for (lua_Integer i = 1; i <= count; i++) {
        bt_lua_charge(lua, BT_COST_CALL);
        lua_settop(lua, 1);
        lua_rawgeti(lua, 1, i);
        bt_screen_text text = to_text(lua);
        if (screen) screen->put(screen->context, &text);
    }
    if (screen) screen->show(screen->context);
    return 0;
}

static int net_read_keys(lua_State *lua) {
    int size[2];
    const bt_screen *screen = open_screen(lua, size);
    char name[BT_KEY_NAME_BYTES];
    lua_newtable(lua);
    for (int i = 1; screen && i <= MAX_KEYS && screen->read_key(screen->context, name); i++) {
        lua_pushstring(lua, name);
        lua_rawseti(lua, -2, i);
    }
    return 1;
}

void bt_lua_open_screen(lua_State *lua) {
    static const luaL_Reg functions[] = {{"screenSize", net_screen_size},
                                         {"drawScreen", net_draw_screen},
                                         {"readKeys", net_read_keys},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
