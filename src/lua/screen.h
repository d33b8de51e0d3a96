/* What a script needs of a terminal. The command supplies it. */
#ifndef BT_LUA_SCREEN_H
#define BT_LUA_SCREEN_H

#include <baton/core.h>

#include <stdbool.h>

enum {
    BT_KEY_NAME_BYTES = 24
};

typedef enum bt_colour {
    BT_COLOUR_PLAIN,
    BT_COLOUR_RED,
    BT_COLOUR_GREEN,
    BT_COLOUR_YELLOW,
    BT_COLOUR_BLUE,
    BT_COLOUR_MAGENTA,
    BT_COLOUR_CYAN,
    BT_COLOUR_DIM,
    BT_COLOUR_BOLD,
    BT_COLOUR_INVERSE
} bt_colour;

typedef struct bt_screen_text {
    int64_t column, row; /* From 1. What lies off the screen is cut. */
    const char *bytes;   /* Any. */
    size_t length;
    bt_colour colour;
} bt_screen_text;

typedef struct bt_screen {
    void *context;
    /* Takes over the terminal, the first time. The others are called only if it returns true. */
    bool (*open)(void *context, int *columns, int *rows);
    void (*blank)(void *context);
    void (*put)(void *context, const bt_screen_text *text);
    void (*show)(void *context);
    /* False if none is waiting. */
    bool (*read_key)(void *context, char name[BT_KEY_NAME_BYTES]);
} bt_screen;

#endif
