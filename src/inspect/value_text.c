#include "inspect/value_text.h"

#include <baton/containers.h>
#include <baton/fields.h>
#include <baton/players.h>

#include <inttypes.h>

bool bt_slot_at(baton_session *session, baton_entity entity, uint32_t index, bt_slot *slot) {
    const baton_schema *schema = baton_session_schema(session);
    baton_type type = baton_type_of(baton_session_world(session), entity);
    *slot = (bt_slot){session, entity, baton_schema_field_at(schema, type, index),
                      .config.size = sizeof slot->config};
    return slot->field &&
           baton_schema_describe_field(schema, slot->field, &slot->config) == BATON_OK;
}

static void print_numbers(bt_prose *prose, const baton_value *value, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bt_prose_print(prose, "%s%.6g", i ? ", " : "(", value->as.numbers[i]);
    }
    bt_prose_print(prose, ")");
}

static void print_string(bt_prose *prose, const baton_value *value, size_t most_bytes) {
    size_t length = bt_whole_characters(value->as.data, value->length, most_bytes);
    bt_prose_print(prose, "\"");
    bt_prose_add(prose, value->as.data, length);
    bt_prose_print(prose, length < value->length ? "...\"" : "\"");
}

static void print_bytes(bt_prose *prose, const baton_value *value, size_t most_bytes) {
    const uint8_t *bytes = value->as.data;
    bool is_cut = value->length > most_bytes / 2;
    size_t length = is_cut ? most_bytes / 2 : value->length;
    bt_prose_print(prose, "<");
    for (size_t i = 0; i < length; i++) bt_prose_print(prose, "%02x", bytes[i]);
    bt_prose_print(prose, is_cut ? "...>" : ">");
}

static void print_reference(bt_prose *prose, baton_session *session, const baton_value *value) {
    baton_player_info player = {.size = sizeof player};
    if (!value->as.id) {
        bt_prose_print(prose, "none");
    } else if (value->kind == BATON_KIND_PLAYER &&
               baton_describe_player(session, value->as.id, &player) == BATON_OK) {
        bt_prose_print(prose, "%s", player.name);
    } else {
        bt_prose_print(prose, "#%" PRIu64, value->as.id);
    }
}

static void print_value(bt_prose *prose, baton_session *session, const baton_field_config *config,
                        const baton_value *value, size_t most_bytes) {
    switch (value->kind) {
    case BATON_KIND_BOOL: bt_prose_print(prose, value->as.integer ? "true" : "false"); break;
    case BATON_KIND_INT: bt_prose_print(prose, "%" PRId64, value->as.integer); break;
    case BATON_KIND_ENUM: bt_prose_print(prose, "%s", config->enum_names[value->as.integer]); break;
    case BATON_KIND_FLOAT:
    case BATON_KIND_ANGLE: bt_prose_print(prose, "%.6g", value->as.numbers[0]); break;
    case BATON_KIND_VEC2: print_numbers(prose, value, 2); break;
    case BATON_KIND_VEC3: print_numbers(prose, value, 3); break;
    case BATON_KIND_QUAT: print_numbers(prose, value, 4); break;
    case BATON_KIND_STRING: print_string(prose, value, most_bytes); break;
    case BATON_KIND_BYTES: print_bytes(prose, value, most_bytes); break;
    default: print_reference(prose, session, value); break;
    }
}

static void print_element(bt_prose *prose, const bt_slot *slot, size_t index, size_t end) {
    const baton_schema *schema = baton_session_schema(slot->session);
    const baton_world *world = baton_session_world(slot->session);
    uint32_t count = baton_schema_member_count(schema, slot->field);
    baton_value key = {0};
    baton_value values[BATON_MAX_ELEMENT_MEMBERS] = {0};
    if (slot->config.kind == BATON_KIND_MAP) {
        (void)baton_map_key_at(world, slot->entity, slot->field, index, &key);
        (void)baton_map_get(world, slot->entity, slot->field, &key, values, count);
        print_value(prose, slot->session, &slot->config, &key, end - prose->length);
        bt_prose_print(prose, ": ");
    } else {
        (void)baton_list_get(world, slot->entity, slot->field, index, values, count);
    }
    baton_field_config member = {.size = sizeof member, .name = ""};
    for (uint32_t i = 0; i < count; i++) {
        if (baton_schema_describe_member(schema, slot->field, i, &member) != BATON_OK) return;
        if (*member.name) bt_prose_print(prose, "%s%s=", i ? " " : "{", member.name);
        print_value(prose, slot->session, &member, &values[i],
                    end > prose->length ? end - prose->length : 0);
    }
    if (*member.name) bt_prose_print(prose, "}");
}

static bool print_container(bt_prose *prose, const bt_slot *slot, size_t most_bytes) {
    size_t length;
    if (baton_length(baton_session_world(slot->session), slot->entity, slot->field, &length)) {
        return false;
    }
    size_t end = prose->length + most_bytes;
    size_t i = 0;
    bt_prose_print(prose, "[");
    for (; i < length && prose->length + 2 < end && !prose->failed; i++) {
        if (i) bt_prose_print(prose, ", ");
        print_element(prose, slot, i, end);
    }
    if (i < length) bt_prose_print(prose, "%s... %zu more", i ? ", " : "", length - i);
    bt_prose_print(prose, "]");
    return true;
}

bool bt_print_slot(bt_prose *prose, const bt_slot *slot, size_t most_bytes) {
    if (slot->config.kind == BATON_KIND_LIST || slot->config.kind == BATON_KIND_MAP) {
        return print_container(prose, slot, most_bytes);
    }
    baton_value value;
    if (baton_get(baton_session_world(slot->session), slot->entity, slot->field, &value)) {
        return false;
    }
    print_value(prose, slot->session, &slot->config, &value, most_bytes);
    return true;
}
