/* What a match's step may do, which is the same on the host as anywhere. */
#include "base/error.h"
#include "play/state.h"
#include "session/state.h"
#include "world/ids.h"
#include "world/preset.h"
#include "world/receiving.h"
#include "world/ties.h"

enum {
    SPAWN_BITS = 8
};

static baton_result require_rollback(const bt_type *type, const char *act) {
    if (bt_type_rolls_back(type)) return BATON_OK;
    return BT_FAIL(
        BATON_ERROR_DENIED,
        "a rollback step cannot %s a \"%s\", which is not rolled back. Write a field of a "
        "rollback type, and act on that in a tick.",
        act, type->name);
}

static baton_result check_write(void *context, const bt_row *row, const bt_field *field) {
    (void)context, (void)field;
    return require_rollback(row->type, "write");
}

static baton_result spawn(void *context, const bt_type *type, baton_player owner,
                          baton_entity *entity) {
    bt_play *play = context;
    bt_match *match = play->match;
    BT_TRY(require_rollback(type, "spawn"));
    bt_id_block block = {match->terms.ids, BT_MATCH_SERIAL_BITS, SPAWN_BITS};
    baton_entity id =
        bt_block_id(block, play->step.number, match->pass.spawns++, type, play->step.entity);
    if (!bt_id_is_minted(id) || bt_world_row(play->world, id)) {
        return BT_FAIL(BATON_ERROR_LIMIT, "a match's steps can spawn %d entities in a tick.",
                       BATON_MAX_SPAWNS_IN_TICK);
    }
    BT_TRY(bt_world_insert_preset(play->world, type, id, owner));
    *entity = id;
    return BATON_OK;
}

static baton_result despawn(void *context, bt_row *row) {
    const bt_play *play = context;
    BT_TRY(require_rollback(row->type, "despawn"));
    return bt_world_despawn(play->world, row);
}

static baton_result give(void *context, bt_row *row, baton_player owner) {
    const bt_play *play = context;
    BT_TRY(require_rollback(row->type, "give away"));
    return bt_row_set_owner(play->world, row, owner);
}

static void note_read(void *context, const bt_row *row, const bt_field *field) {
    const bt_play *play = context;
    bt_audit *audit = &play->match->audit;
    if (!bt_type_rolls_back(row->type) && bt_field_revision(row, field) > audit->revision) {
        audit->stranger = field;
    }
}

void bt_match_step_begin(bt_play *play, const bt_row *row, baton_event *event) {
    static const bt_rights usual = {check_write, spawn, despawn, give, NULL};
    static const bt_rights audited = {check_write, spawn, despawn, give, note_read};
    const bt_match *match = play->match;
    uint64_t tick = match->pass.at + 1;
    bt_step step = {.entity = row->id,
                    .sample = bt_player_sample(&match->lanes, row->owner, tick),
                    .number = tick,
                    .seed = bt_mix(bt_mix(match->terms.seed + row->id) + tick),
                    .again =
                        tick <= match->first_run || play->session->playback == BT_PLAYBACK_HURRIED,
                    .rights = match->pass.kind == BT_PASS_AUDIT ? &audited : &usual};
    bt_step_begin(play, &step, event);
}
