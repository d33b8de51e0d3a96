/* A schema as JSON, under the names that a script declares it with. */
#include "cli/schema_report.h"

#include "cli/schema_defaults.h"

#include <math.h>

static void put(json_t *object, const char *key, json_t *value) {
    json_object_set_new(object, key, value);
}

static void put_range(json_t *object, const baton_field_config *field) {
    if (field->int_min || field->int_max) {
        if (field->int_min != INT64_MIN) put(object, "min", json_integer(field->int_min));
        if (field->int_max != INT64_MAX) put(object, "max", json_integer(field->int_max));
    }
    if (field->min != 0 || field->max != 0) {
        if (isfinite(field->min)) put(object, "min", json_real(field->min));
        if (isfinite(field->max)) put(object, "max", json_real(field->max));
    }
}

/* What a field has in common with a member of an element. */
static json_t *describe_value(const baton_field_config *field) {
    json_t *object = json_object();
    if (field->name && field->name[0]) put(object, "name", json_string(field->name));
    put(object, "kind", json_string(baton_kind_name(field->kind)));
    put(object, "precision", field->precision > 0 ? json_real(field->precision) : json_null());
    put(object, "default", bt_json_of_value(field, field->default_value));
    put_range(object, field);
    if (field->bits) put(object, "bits", json_integer(field->bits));
    if (field->position) put(object, "position", json_true());
    if (field->rotation) put(object, "rotation", json_true());
    if (field->group) put(object, "group", json_true());
    if (field->parent) put(object, "parent", json_true());
    if (field->attachment) put(object, "attachment", json_true());
    if (field->teleport) put(object, "teleport", json_true());
    if (field->max_bytes) put(object, "maxBytes", json_integer(field->max_bytes));
    /* Without a capacity there is room for as many elements as bytes. */
    if (field->capacity && field->capacity != field->max_bytes) {
        put(object, "capacity", json_integer(field->capacity));
    }
    if (field->key) put(object, "key", json_string(baton_kind_name(field->key)));
    if (!field->enum_count) return object;
    json_t *values = json_array();
    for (size_t i = 0; i < field->enum_count; i++) {
        json_array_append_new(values, json_string(field->enum_names[i]));
    }
    put(object, "values", values);
    return object;
}

static json_t *describe_field(const baton_schema *schema, const baton_world *world,
                              baton_entity fresh, baton_field id) {
    baton_field_config field = {.size = sizeof field};
    (void)baton_schema_describe_field(schema, id, &field);
    json_t *object = describe_value(&field);
    put(object, "audience", json_string(baton_audience_name(field.audience)));
    put(object, "writer", json_string(baton_writer_name(field.writer)));
    put(object, "lifetime", json_string(baton_lifetime_name(field.lifetime)));
    put(object, "worstBytes", json_integer((json_int_t)baton_schema_worst_bytes(schema, id)));
    if (!baton_schema_member_count(schema, id)) return object;

    json_t *members = json_array();
    for (uint32_t i = 0; i < baton_schema_member_count(schema, id); i++) {
        baton_field_config member = {.size = sizeof member};
        (void)baton_schema_describe_member(schema, id, i, &member);
        json_array_append_new(members, describe_value(&member));
    }
    put(object, "of", members);
    put(object, "default", bt_json_of_elements(schema, world, fresh, id));
    return object;
}

static json_t *describe_type(const baton_schema *schema, baton_world *world, baton_type id) {
    static const char *const on_leave[] = {"despawn", "keep", "free"};
    baton_type_config type = {.size = sizeof type};
    (void)baton_schema_describe_type(schema, id, &type);
    json_t *object = json_pack("{ss}", "name", type.name);
    if (id != BATON_TYPE_SHARED && id != BATON_TYPE_PLAYER) {
        put(object, "lifetime", json_string(baton_lifetime_name(type.lifetime)));
        put(object, "onLeave", json_string(on_leave[type.on_leave]));
        put(object, "alwaysRelevant", json_boolean(type.always_relevant));
        if (type.audience) put(object, "audience", json_string(baton_audience_name(type.audience)));
        if (type.range > 0) put(object, "range", json_real(type.range));
        if (type.priority != 1) put(object, "priority", json_real(type.priority));
        if (type.send_rate_hz) put(object, "sendRate", json_integer(type.send_rate_hz));
    }
    baton_entity fresh = BATON_SHARED;
    if (id != BATON_TYPE_SHARED) (void)baton_spawn(world, id, 0, &fresh);
    json_t *fields = json_array();
    uint64_t worst_bytes = 0;
    for (uint32_t i = 0; i < baton_schema_field_count(schema, id); i++) {
        baton_field field = baton_schema_field_at(schema, id, i);
        json_array_append_new(fields, describe_field(schema, world, fresh, field));
        worst_bytes += baton_schema_worst_bytes(schema, field);
    }
    put(object, "worstBytes", json_integer((json_int_t)worst_bytes));
    put(object, "fields", fields);
    return object;
}

json_t *bt_schema_report(const baton_session_config *settings) {
    json_t *report = json_object();
    put(report, "tickRate", json_integer(settings->tick_rate_hz));
    put(report, "sendRate", json_integer(settings->send_rate_hz));
    put(report, "maxPlayers", json_integer(settings->max_players));
    /* Loading the script has already made one such world, so this cannot be refused. */
    baton_world_config config = {.size = sizeof config, .schema = settings->schema};
    baton_world *world = NULL;
    (void)baton_world_create(&config, &world);
    json_t *types = json_array();
    for (baton_type type = 1; type <= baton_schema_type_count(settings->schema); type++) {
        json_array_append_new(types, describe_type(settings->schema, world, type));
    }
    baton_world_destroy(world);
    put(report, "types", types);
    return report;
}
