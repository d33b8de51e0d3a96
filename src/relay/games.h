/* Game keys: who may open lobbies, their ceilings and what each has used. A lobby belongs to the
 * key that opened it, so guests need none. */
#ifndef BT_RELAY_GAMES_H
#define BT_RELAY_GAMES_H

#include "base/id_map.h"
#include "base/memory.h"
#include "relay/visitor.h"

typedef struct bt_game {
    uint64_t id; /* A hash of its key. */
    baton_game_usage usage;
} bt_game;

typedef struct bt_games {
    bool required;
    BT_ARRAY(bt_game) list; /* In the order of the text. */
    bt_id_map places;
    baton_game_usage unlisted; /* Where the rest are counted. Nothing reads it. */
} bt_games;

void bt_games_free(const baton_allocator *allocator, bt_games *games);

/* Never NULL. It lives until the keys are next set. */
baton_game_usage *bt_games_usage(bt_games *games, uint64_t id);

/* The id that a lobby opened with this key is filed under; 0 while no key is required. */
uint64_t bt_games_id_of(const baton_relay *relay, bt_span key);
/* If either is false, the visitor has been refused. */
bool bt_games_allow_lobby(baton_relay *relay, bt_span key, const bt_visitor *visitor);
bool bt_games_allow_player(baton_relay *relay, uint64_t id, const bt_visitor *visitor);

#endif
