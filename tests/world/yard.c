#include "yard.h"

static void declare(yard *self, yard_type type) {
    static const char *const names[] = {"cart", "sack", "token", "note"};
    baton_schema *schema = self->schema;
    baton_type_config *config = TYPE(.name = names[type]);
    if (type == NOTE) {
        config->lifetime = BATON_LIFETIME_PERMANENT;
        config->audience = BATON_AUDIENCE_GROUP;
    }
    assert_ok(baton_schema_add_type(schema, config, &self->types[type]));
    const baton_field_config *fields[] = {
        FIELD(.name = "at", .kind = type == TOKEN ? BATON_KIND_VEC2 : BATON_KIND_VEC3, .min = -1000,
              .max = 1000, .precision = 0.01, .position = 1),
        FIELD(.name = "turn", .kind = type == CART ? BATON_KIND_QUAT : BATON_KIND_ANGLE,
              .rotation = 1),
        FIELD(.name = "link", .kind = BATON_KIND_ENTITY, .parent = type == CART || type == NOTE,
              .attachment = type != NOTE),
        FIELD(.name = "group", .kind = BATON_KIND_STRING, .group = 1)};
    baton_field *ids[] = {self->at, self->turn, self->link, self->group};
    for (size_t i = 0; i < 4; i++) {
        assert_ok(baton_schema_add_field(schema, self->types[type], fields[i], &ids[i][type]));
    }
}

static baton_result create_world(yard *self, baton_world **world) {
    baton_world_config config = {
        .size = sizeof config, .schema = self->schema, .allocator = &self->memory.allocator};
    return baton_world_create(&config, world);
}

void yard_start(yard *self) {
    *self = (yard){0};
    counting_allocator_start(&self->memory);
    assert_ok(baton_schema_create(&self->memory.allocator, &self->schema));
    for (yard_type type = 0; type < YARD_TYPES; type++) declare(self, type);
    assert_ok(create_world(self, &self->world));
}

baton_result yard_adopt_levels(yard *self) {
    baton_world *world;
    baton_result result = baton_schema_set_levels(self->schema, self->world);
    if (result == BATON_OK) result = create_world(self, &world);
    if (result != BATON_OK) return result;
    baton_world_destroy(self->world);
    self->world = world;
    return BATON_OK;
}

void yard_end(yard *self) {
    baton_world_destroy(self->world);
    baton_schema_destroy(self->schema);
    assert_int_equal(self->memory.live, 0);
}

baton_entity yard_spawn(const yard *self, yard_type type, baton_entity parent) {
    baton_entity entity;
    assert_ok(baton_spawn(self->world, self->types[type], 0, &entity));
    assert_ok(baton_set_id(self->world, entity, self->link[type], parent));
    return entity;
}

baton_player yard_player(const yard *self) {
    baton_player player;
    assert_ok(baton_spawn(self->world, BATON_TYPE_PLAYER, 0, &player));
    return player;
}
