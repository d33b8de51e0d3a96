/* What a predicted step may do. On the host that is anything; but what it spawns for its own player
 * gets the id that the player's machine gave it. */
#include "base/error.h"
#include "play/state.h"
#include "session/state.h"
#include "world/access.h"
#include "world/ids.h"
#include "world/preset.h"
#include "world/receiving.h"
#include "world/ties.h"

enum {
    SPAWN_BITS = 5
};

static bool is_mine(const bt_play *play, const bt_type *type, baton_player owner) {
    return type->mode == BATON_MODE_PREDICTED && owner && owner == play->session->self.player;
}

static baton_result check_write(void *context, const bt_row *row, const bt_field *field) {
    const bt_play *play = context;
    bool predicts = is_mine(play, row->type, row->owner) && bt_may_read(play->world, row, field);
    return predicts ? BATON_OK : BATON_PENDING;
}

/* 0 if it is to have an ordinary one. */
static baton_entity draw_id(bt_play *play, const bt_type *type, baton_player owner) {
    bt_prediction *prediction = play->prediction;
    const baton_session *session = play->session;
    bt_feed *feed = bt_feeds_find(&prediction->feeds, owner);
    if (type->mode != BATON_MODE_PREDICTED || owner != play->step.owner ||
        !play->step.sample.count) {
        return 0;
    }
    bt_id_block block = {
        bt_books_number(&session->books, feed ? feed->seat : session->self.seat, BT_SEAT_IDS),
        BT_SEAT_SERIAL_BITS, SPAWN_BITS};
    uint32_t *count = feed ? &feed->spawns : &prediction->spawns;
    baton_entity id = bt_block_id(block, play->step.number, (*count)++, type, play->step.entity);
    return bt_id_is_minted(id) ? id : 0;
}

static baton_result spawn_on_host(void *context, const bt_type *type, baton_player owner,
                                  baton_entity *entity) {
    bt_play *play = context;
    baton_entity id = draw_id(play, type, owner);
    if (!id || bt_world_row(play->world, id) ||
        bt_world_entity_count(play->world) >= bt_world_max_entities(play->world)) {
        return BATON_PENDING;
    }
    BT_TRY(bt_world_insert_preset(play->world, type, id, owner));
    *entity = id;
    return BATON_OK;
}

/* The host's copy is here already if it came ahead of the entity that spawned it. */
static baton_result spawn_on_owner(void *context, const bt_type *type, baton_player owner,
                                   baton_entity *entity) {
    bt_play *play = context;
    if (!is_mine(play, type, owner)) {
        return BT_FAIL(BATON_ERROR_DENIED,
                       "away from the host, a step can spawn only predicted entities of its own "
                       "owner's, and this \"%s\" is not one. Ask baton_is_host first.",
                       type->name);
    }
    baton_entity id = draw_id(play, type, owner);
    bt_row *early = id ? bt_world_row(play->world, id) : NULL;
    if (!id || (early && !is_mine(play, early->type, early->owner))) {
        return BT_FAIL(BATON_ERROR_LIMIT, "one player's steps can predict %d spawns in a tick.",
                       1 << SPAWN_BITS);
    }
    if (early) BT_TRY(bt_world_remove(play->world, early));
    BT_TRY(bt_world_insert_preset(play->world, type, id, owner));
    *entity = id;
    return BATON_OK;
}

/* What hangs from it and is not this machine's to predict waits for the host's word. */
static baton_result despawn_on_owner(void *context, bt_row *row) {
    const bt_play *play = context;
    return is_mine(play, row->type, row->owner) ? bt_world_remove(play->world, row) : BATON_PENDING;
}

void bt_predicted_step_begin(bt_play *play, const bt_row *row, const bt_input_log *log,
                             uint64_t number, baton_event *event) {
    static const bt_rights on_host = {.spawn = spawn_on_host};
    static const bt_rights on_owner = {check_write, spawn_on_owner, despawn_on_owner, NULL, NULL};
    const bt_prediction *prediction = play->prediction;
    bt_step step = {.entity = row->id,
                    .number = number ? number : play->session->ticker.tick,
                    .again = log == &prediction->log && number <= prediction->first_run,
                    .rights = play->session->host ? &on_host : &on_owner};
    if (number) step.sample = bt_input_log_at(log, number);
    step.seed = bt_mix(bt_mix(row->id) + step.number);
    bt_step_begin(play, &step, event);
}
