#include "realm.h"

static void declare_breed(realm *self, breed kind, baton_type_config type) {
    baton_schema *schema = self->all->market.schema;
    baton_field_config fields[TRAITS] = {
        {.name = "health", .kind = BATON_KIND_INT, .lifetime = BATON_LIFETIME_SCENE},
        {.name = "orders", .kind = BATON_KIND_INT, .audience = BATON_AUDIENCE_GROUP},
        {.name = "purse", .kind = BATON_KIND_INT, .audience = BATON_AUDIENCE_OWNER},
        {.name = "trap", .kind = BATON_KIND_INT, .audience = BATON_AUDIENCE_HOST},
        {.name = "place", .kind = BATON_KIND_VEC2, .precision = 0.01, .position = 1},
        {.name = "squad", .kind = BATON_KIND_STRING, .audience = BATON_AUDIENCE_GROUP, .group = 1},
        {.name = "link",
         .kind = BATON_KIND_ENTITY,
         .parent = kind != RIDER,
         .attachment = kind == RIDER || kind == TURRET},
        {.name = "label", .kind = BATON_KIND_STRING},
        {.name = "cipher", .kind = BATON_KIND_STRING, .audience = BATON_AUDIENCE_GROUP}};
    type.size = sizeof type;
    assert_ok(baton_schema_add_type(schema, &type, &self->types[kind]));
    for (trait each = 0; each < TRAITS; each++) {
        fields[each].size = sizeof *fields;
        assert_ok(baton_schema_add_field(schema, self->types[kind], &fields[each],
                                         &self->fields[kind][each]));
    }
}

realm realm_empty(network conditions) {
    static const baton_type_config types[BREEDS] = {
        {.name = "Unit", .on_leave = BATON_ON_LEAVE_FREE},
        {.name = "Ping", .audience = BATON_AUDIENCE_GROUP},
        {.name = "Turret"},
        {.name = "Rider"},
        {.name = "Beacon", .always_relevant = 1},
        {.name = "Chest", .lifetime = BATON_LIFETIME_PERMANENT}};
    realm self = {.all = fair_empty(conditions)};
    for (breed kind = 0; kind < BREEDS; kind++) declare_breed(&self, kind, types[kind]);
    return self;
}

baton_entity realm_author(realm *self, const char *level, const char *key, breed kind,
                          uint32_t avatar) {
    baton_world_config config = {.size = sizeof config, .schema = self->all->market.schema};
    if (!self->draft) assert_ok(baton_world_create(&config, &self->draft));
    baton_authored authored = {sizeof authored, level, key, self->types[kind], avatar};
    baton_entity entity;
    assert_ok(baton_author(self->draft, &authored, &entity));
    return entity;
}

void realm_set_levels(realm *self) {
    assert_ok(baton_schema_set_levels(self->all->market.schema, self->draft));
    baton_world_destroy(self->draft);
    self->draft = NULL;
}

baton_world *hosts_world(const realm *self) {
    return self->draft ? self->draft : world_of(host_of(self->all));
}

baton_entity realm_spawn(const realm *self, breed kind, baton_player owner, double x) {
    baton_entity entity = spawn(host_of(self->all), self->types[kind], owner);
    put_at(self, entity, x);
    return entity;
}

breed breed_of(const realm *self, const baton_world *world, baton_entity entity) {
    breed kind = 0;
    while (kind < BREEDS && self->types[kind] != baton_type_of(world, entity)) kind++;
    return kind;
}

baton_field field_for(const realm *self, const baton_world *world, baton_entity entity,
                      trait which) {
    breed kind = breed_of(self, world, entity);
    return kind < BREEDS ? self->fields[kind][which] : 0;
}

void put_at(const realm *self, baton_entity entity, double x) {
    baton_world *world = hosts_world(self);
    baton_field field = field_for(self, world, entity, PLACE);
    assert_ok(baton_set_vec2(world, entity, field, &(baton_vec2){x, 0}));
}

void put_int(const realm *self, baton_entity entity, trait which, int64_t value) {
    baton_world *world = hosts_world(self);
    assert_ok(baton_set_int(world, entity, field_for(self, world, entity, which), value));
}

void put_text(const realm *self, baton_entity entity, trait which, const char *text) {
    baton_world *world = hosts_world(self);
    assert_ok(baton_set_string(world, entity, field_for(self, world, entity, which), text));
}

void put_link(const realm *self, baton_entity entity, baton_entity parent) {
    baton_world *world = hosts_world(self);
    assert_ok(baton_set_id(world, entity, field_for(self, world, entity, LINK), parent));
}

int64_t seen_by(const realm *self, const peer *viewer, baton_entity entity, trait which) {
    const baton_world *world = world_of(viewer);
    int64_t value;
    baton_result result =
        baton_get_int(world, entity, field_for(self, world, entity, which), &value);
    return result == BATON_OK ? value : UNREADABLE;
}

bool has(const peer *viewer, baton_entity entity) {
    return baton_exists(world_of(viewer), entity);
}
