/* The parts of a world. For this room only. */
#ifndef BT_WORLD_STATE_H
#define BT_WORLD_STATE_H

#include "base/id_map.h"
#include "base/writer.h"
#include "world/journal.h"
#include "world/levels.h"
#include "world/notices.h"
#include "world/rights.h"
#include "world/row_store.h"

typedef enum bt_role {
    BT_ROLE_ALONE,
    BT_ROLE_HOST,
    BT_ROLE_VIEWER
} bt_role;

/* The open groups, innermost last. A game may have some open both beneath and above a handler's. */
typedef struct bt_group_stack {
    bt_journal_mark marks[2 * BATON_MAX_WRITES_DEPTH + 1];
    size_t depth;
    size_t floor; /* The depth that takes in the handler's group, or 0. */
} bt_group_stack;

struct baton_world {
    baton_allocator allocator;
    baton_logger logger;
    baton_schema *schema;
    bt_layout layout;
    bt_writer form;         /* The schema's canonical form, */
    size_t game_form_bytes; /* and how much of it comes before the own types. */
    uint8_t *logged;        /* For each field id, the warnings already given. */

    bt_levels levels;
    bt_catalogue drafted; /* What baton_author has added here. */

    bt_pool pool;
    baton_allocator scratch; /* Over the pool. */
    bt_row_store store;
    bt_journal journal;
    bt_group_stack groups;
    bt_notices notices;

    bt_role role;
    bool read_only; /* While a hook of the game's runs in the middle of a send. */
    baton_player me;
    bt_id_map awaited; /* The entities whose group's fields a viewer has yet to be sent. */
    bool (*may_own)(void *context, baton_player player); /* NULL lets any player own. */
    void *may_own_context;
    const bt_rights *rights; /* NULL outside a step. */
    void *rights_context;
    uint64_t term, next_serial;
    uint64_t revision;
    uint64_t tick_revision; /* What the revision was as this tick began. */
    uint32_t max_entities;
};

#endif
