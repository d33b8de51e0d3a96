/* One entity, field by field. */
#include "inspect/reports.h"
#include "inspect/value_text.h"
#include "inspect/viewing.h"
#include "kit/refuse.h"

#include <baton/audience.h>
#include <baton/tree.h>

#include <inttypes.h>

enum {
    FIELD_TEXT_BYTES = 1024,
    MOST_GROUPS = 64
};

static json_t *describe_field(baton_inspector *inspector, const bt_slot *slot,
                              baton_player viewer) {
    baton_view_reason reason = {.size = sizeof reason};
    if (!viewer || baton_explain_field(slot->session, viewer, slot->entity, slot->field, &reason)) {
        reason.size = 0;
    }
    bt_prose_clear(&inspector->scratch);
    bool seen = bt_print_slot(&inspector->scratch, slot, FIELD_TEXT_BYTES);
    return json_pack(
        "{ss ss ss so so}", "name", slot->config.name, "kind", baton_kind_name(slot->config.kind),
        "audience", baton_audience_name(slot->config.audience), "value",
        seen ? bt_page_prose(&inspector->scratch) : json_null(), "reason", bt_page_reason(&reason));
}

static json_t *list_groups(const baton_world *world, baton_player player) {
    json_t *groups = json_array();
    const char *name;
    for (size_t i = 0; player && i < MOST_GROUPS && (name = baton_group_at(world, player, i));
         i++) {
        json_array_append_new(groups, json_string(name));
    }
    return groups;
}

baton_result bt_report_entity(baton_inspector *inspector, const bt_call_in *call, json_t **report) {
    baton_session *session = inspector->session;
    const baton_world *world = baton_session_world(session);
    baton_entity entity;
    baton_player viewer = 0;
    baton_result result = bt_call_number(call, "id", &entity);
    if (result == BATON_OK) result = bt_read_viewer(session, call, &viewer);
    if (result != BATON_OK) return result;
    baton_type_config type = {.size = sizeof type};
    if (!baton_exists(world, entity) ||
        baton_schema_describe_type(baton_session_schema(session), baton_type_of(world, entity),
                                   &type)) {
        return bt_refuse(BATON_ERROR_STALE,
                         "entity #%" PRIu64 " is gone, or out of this machine's view.", entity);
    }
    baton_view_reason reason = {.size = sizeof reason};
    if (!viewer || baton_explain_entity(session, viewer, entity, &reason)) reason.size = 0;
    json_t *fields = json_array();
    bt_slot slot;
    for (uint32_t i = 0; bt_slot_at(session, entity, i, &slot); i++) {
        json_array_append_new(fields, describe_field(inspector, &slot, viewer));
    }
    *report =
        json_pack("{so ss so so so so so}", "id", bt_page_id(entity), "type", type.name, "owner",
                  bt_page_player_name(session, baton_owner_of(world, entity)), "parent",
                  bt_page_id(baton_parent_of(world, entity)), "reason", bt_page_reason(&reason),
                  "fields", fields, "viewersGroups", list_groups(world, viewer));
    return BATON_OK;
}
