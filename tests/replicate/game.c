#include "game.h"

#include "base/numbers.h"
#include "world/receiving.h"

#include <string.h>

enum {
    MOST_ENTITIES = 40,
    FIELD_METRES = 30
};

typedef struct declaration {
    const char *type;
    baton_field_config config;
} declaration;

static const char *const MOODS[] = {"calm", "angry", "bored"};

static const baton_type_config TYPES[] = {{.name = "unit"},
                                          {.name = "crate"},
                                          {.name = "beacon", .always_relevant = 1},
                                          {.name = "rule"}};

static const declaration FIELDS[] = {
    {"unit", {.name = "position", .kind = BATON_KIND_VEC3, .precision = 0.01, .position = 1}},
    {"unit", {.name = "yaw", .kind = BATON_KIND_ANGLE, .bits = 10}},
    {"unit", {.name = "spin", .kind = BATON_KIND_QUAT}},
    {"unit", {.name = "health", .kind = BATON_KIND_INT, .int_min = 1, .int_max = 100}},
    {"unit", {.name = "score", .kind = BATON_KIND_INT}},
    {"unit", {.name = "weight", .kind = BATON_KIND_FLOAT}},
    {"unit", {.name = "alive", .kind = BATON_KIND_BOOL}},
    {"unit", {.name = "mood", .kind = BATON_KIND_ENUM, .enum_names = MOODS, .enum_count = 3}},
    {"unit", {.name = "name", .kind = BATON_KIND_STRING}},
    {"unit", {.name = "badge", .kind = BATON_KIND_BYTES}},
    {"unit", {.name = "target", .kind = BATON_KIND_ENTITY}},
    {"unit", {.name = "ally", .kind = BATON_KIND_PLAYER}},
    {"unit", {.name = "bag", .kind = BATON_KIND_LIST, .of = BATON_KIND_INT}},
    {"unit",
     {.name = "skills", .kind = BATON_KIND_MAP, .key = BATON_KIND_INT, .of = BATON_KIND_INT}},
    {"unit", {.name = "secret", .kind = BATON_KIND_STRING, .audience = BATON_AUDIENCE_OWNER}},
    {"unit", {.name = "purse", .kind = BATON_KIND_INT, .audience = BATON_AUDIENCE_OWNER}},
    {"unit",
     {.name = "stash",
      .kind = BATON_KIND_LIST,
      .of = BATON_KIND_INT,
      .audience = BATON_AUDIENCE_OWNER}},
    {"unit", {.name = "orders", .kind = BATON_KIND_STRING, .audience = BATON_AUDIENCE_GROUP}},
    {"unit", {.name = "plan", .kind = BATON_KIND_STRING, .audience = BATON_AUDIENCE_HOST}},
    {"unit", {.name = "luck", .kind = BATON_KIND_INT, .audience = BATON_AUDIENCE_HOST}},
    {"unit", {.name = "gaze", .kind = BATON_KIND_INT, .writer = BATON_WRITER_OWNER}},
    {"unit", {.name = "emote", .kind = BATON_KIND_STRING, .writer = BATON_WRITER_OWNER}},
    {"unit",
     {.name = "pings",
      .kind = BATON_KIND_LIST,
      .of = BATON_KIND_INT,
      .writer = BATON_WRITER_OWNER}},
    {"unit",
     {.name = "wishes",
      .kind = BATON_KIND_MAP,
      .key = BATON_KIND_INT,
      .of = BATON_KIND_INT,
      .writer = BATON_WRITER_OWNER}},
    {"crate", {.name = "position", .kind = BATON_KIND_VEC2, .position = 1}},
    {"crate", {.name = "height", .kind = BATON_KIND_FLOAT, .precision = 0.25}},
    {"beacon", {.name = "position", .kind = BATON_KIND_VEC2, .precision = 0.5, .position = 1}},
    {"shared", {.name = "money", .kind = BATON_KIND_INT}},
    {"player", {.name = "coins", .kind = BATON_KIND_INT, .audience = BATON_AUDIENCE_OWNER}},
    {"player", {.name = "ready", .kind = BATON_KIND_BOOL, .writer = BATON_WRITER_OWNER}},
    {"test.mark", {.name = "count", .kind = BATON_KIND_INT}}};

static baton_world *create_world(bool reversed, const baton_allocator *allocator) {
    baton_schema *schema;
    assert_ok(baton_schema_create(NULL, &schema));
    baton_type mark;
    if (reversed) assert_ok(bt_schema_add_own_type(schema, "test.mark", &mark));
    for (size_t i = 0; i < BT_COUNT_OF(TYPES); i++) {
        baton_type_config config = TYPES[reversed ? BT_COUNT_OF(TYPES) - 1 - i : i];
        config.size = sizeof config;
        assert_ok(baton_schema_add_type(schema, &config, NULL));
    }
    if (!reversed) assert_ok(bt_schema_add_own_type(schema, "test.mark", &mark));
    for (size_t i = 0; i < BT_COUNT_OF(FIELDS); i++) {
        declaration field = FIELDS[reversed ? BT_COUNT_OF(FIELDS) - 1 - i : i];
        field.config.size = sizeof field.config;
        baton_type type = mark;
        if (!strchr(field.type, '.')) assert_ok(baton_schema_find_type(schema, field.type, &type));
        assert_ok(baton_schema_add_field(schema, type, &field.config, NULL));
    }
    baton_world_config config = {.size = sizeof config, .schema = schema, .allocator = allocator};
    baton_world *world;
    assert_ok(baton_world_create(&config, &world));
    baton_schema_destroy(schema);
    return world;
}

game game_start(uint64_t seed) {
    game played = {.world = create_world(false, NULL), .term = 0xABCDEF};
    baton_random_seed(&played.random, seed);
    bt_world_become_host(played.world, 0, played.term);
    for (size_t i = 0; i < PLAYERS; i++) played.players[i] = spawn(&played, "player", 0);
    return played;
}

void game_end(game *played) {
    baton_world_destroy(played->world);
}

baton_world *viewer_world(baton_player viewer, bool reversed, const baton_allocator *allocator) {
    baton_world *world = create_world(reversed, allocator);
    bt_world_become_viewer(world, viewer);
    return world;
}

const bt_type *type_named(const baton_world *world, const char *name) {
    const bt_type *type = bt_world_layout(world)->types;
    while (strcmp(type->name, name) != 0) type++;
    return type;
}

baton_field field_of(const baton_world *world, baton_entity entity, const char *name) {
    assert_non_null(bt_world_row(world, entity));
    const bt_field *field = bt_world_row(world, entity)->type->fields;
    while (strcmp(field->name, name) != 0) field++;
    return field->id;
}

baton_entity spawn(game *played, const char *type, baton_player owner) {
    baton_entity entity;
    assert_ok(bt_world_spawn(played->world, type_named(played->world, type)->id, owner, &entity));
    return entity;
}

baton_entity spawn_unit_at(game *played, baton_player owner, double x) {
    baton_entity unit = spawn(played, "unit", owner);
    move_to(played->world, unit, x);
    return unit;
}

void move_to(baton_world *world, baton_entity unit, double x) {
    assert_ok(
        baton_set_vec3(world, unit, field_of(world, unit, "position"), &(baton_vec3){.x = x}));
}

double x_of(const baton_world *world, baton_entity unit) {
    baton_vec3 position;
    assert_ok(baton_get_vec3(world, unit, field_of(world, unit, "position"), &position));
    return position.x;
}

void set_int(baton_world *world, baton_entity entity, const char *field, int64_t value) {
    assert_ok(baton_set_int(world, entity, field_of(world, entity, field), value));
}

int64_t int_of(const baton_world *world, baton_entity entity, const char *field) {
    int64_t value;
    assert_ok(baton_get_int(world, entity, field_of(world, entity, field), &value));
    return value;
}

void set_text(baton_world *world, baton_entity entity, const char *field, const char *text) {
    assert_ok(baton_set_string(world, entity, field_of(world, entity, field), text));
}

const char *text_of(const baton_world *world, baton_entity entity, const char *field) {
    const char *text;
    assert_ok(baton_get_string(world, entity, field_of(world, entity, field), &text));
    return text;
}

bool one_in(baton_random *random, uint64_t count) {
    return baton_random_below(random, count) == 0;
}

/* Mostly from a handful, so that a value often changes back. */
static int64_t random_int(baton_random *random) {
    static const int64_t extremes[] = {INT64_MIN, INT64_MAX, -1, INT32_MAX};
    if (one_in(random, 8)) return extremes[baton_random_below(random, BT_COUNT_OF(extremes))];
    return (int64_t)baton_random_below(random, 4);
}

static baton_value random_value(baton_random *random, const bt_row *row, const bt_field *field) {
    static const char text[] = "a string that is cut at some length or other";
    baton_value value = {.kind = field->shape.kind};
    switch (value.kind) {
    case BATON_KIND_BOOL:
    case BATON_KIND_ENUM: value.as.integer = one_in(random, 2); break;
    case BATON_KIND_INT:
        value.as.integer = random_int(random);
        value.as.integer =
            BT_MIN(BT_MAX(value.as.integer, field->shape.lowest), field->shape.highest);
        break;
    case BATON_KIND_STRING:
    case BATON_KIND_BYTES:
        value.as.data = text;
        value.length = (uint32_t)baton_random_below(random, one_in(random, 4) ? sizeof text : 2);
        break;
    case BATON_KIND_ENTITY: value.as.id = one_in(random, 2) ? row->id : 0; break;
    case BATON_KIND_PLAYER: value.as.id = row->owner; break;
    default:
        for (uint32_t part = 0; part < field->shape.part_count; part++) {
            value.as.numbers[part] = (baton_random_unit(random) - 0.5) * FIELD_METRES;
        }
    }
    return value;
}

static void change_container(baton_world *world, baton_random *random, baton_entity entity,
                             const bt_field *field) {
    size_t length;
    assert_ok(baton_length(world, entity, field->id, &length));
    size_t index = (size_t)baton_random_below(random, length);
    baton_value element = {.kind = BATON_KIND_INT, .as.integer = random_int(random)};
    baton_value key = {.kind = BATON_KIND_INT, .as.integer = random_int(random)};
    bool removes = length > 0 && one_in(random, 3);
    if (one_in(random, 12)) {
        assert_ok(baton_clear(world, entity, field->id));
    } else if (field->shape.kind == BATON_KIND_MAP && removes) {
        assert_ok(baton_map_key_at(world, entity, field->id, index, &key));
        assert_ok(baton_map_remove(world, entity, field->id, &key));
    } else if (field->shape.kind == BATON_KIND_MAP) {
        assert_ok(baton_map_set(world, entity, field->id, &key, &element, 1));
    } else if (removes) {
        assert_ok(baton_list_remove(world, entity, field->id, index));
    } else if (length > 0 && one_in(random, 2)) {
        assert_ok(baton_list_set(world, entity, field->id, index, &element, 1));
    } else {
        assert_ok(baton_list_insert(world, entity, field->id, index, &element, 1));
    }
}

static void write_one_of(baton_world *world, baton_random *random, const bt_row *row,
                         uint64_t fields) {
    if (!fields) return;
    uint64_t rank = baton_random_below(random, row->type->field_count);
    while (!((fields >> rank) & 1)) rank = (rank + 1) % row->type->field_count;
    const bt_field *field = &row->type->fields[rank];
    if (bt_field_is_own(field)) return;
    if (field->shape.kind == BATON_KIND_LIST || field->shape.kind == BATON_KIND_MAP) {
        change_container(world, random, row->id, field);
        return;
    }
    baton_value value = random_value(random, row, field);
    assert_ok(baton_set(world, row->id, field->id, &value));
}

/* Favours what changed lately, so that changes pile up while frames are in flight. */
static bt_row *random_row(const baton_world *world, baton_random *random) {
    bt_row *row = bt_world_newest_row(world);
    uint64_t steps = baton_random_below(random, one_in(random, 2) ? 4 : MOST_ENTITIES);
    for (; steps > 0 && row->older; steps--) row = row->older;
    return row;
}

static baton_player random_owner(game *played) {
    if (one_in(&played->random, 2)) return 0;
    return played->players[baton_random_below(&played->random, PLAYERS)];
}

static void spawn_at_random(game *played) {
    static const char *const types[] = {"unit", "unit", "unit", "crate", "beacon", "rule"};
    if (bt_world_entity_count(played->world) >= MOST_ENTITIES) return;
    const char *type = types[baton_random_below(&played->random, BT_COUNT_OF(types))];
    const bt_row *row = bt_world_row(played->world, spawn(played, type, random_owner(played)));
    if (row->type->position) {
        write_one_of(played->world, &played->random, row, bt_field_bit(row->type->position));
    }
    write_one_of(played->world, &played->random, row, row->type->all_fields);
}

static void act_at_random(game *played) {
    bt_row *row = random_row(played->world, &played->random);
    uint64_t action = baton_random_below(&played->random, 40);
    if (action < 5) {
        spawn_at_random(played);
    } else if (action == 5) {
        if (bt_world_row_count(played->world, type_named(played->world, "test.mark")) < 3) {
            spawn(played, "test.mark", 0);
        }
    } else if (action < 9 && !row->type->record) {
        assert_ok(bt_world_remove(played->world, row));
    } else if (action < 14 && !row->type->record && !row->type->own) {
        assert_ok(baton_set_owner(played->world, row->id, random_owner(played)));
    } else if (action < 18 && row->type->position) {
        write_one_of(played->world, &played->random, row, bt_field_bit(row->type->position));
    } else {
        uint64_t barred = row->owner ? row->type->owner_written : 0;
        write_one_of(played->world, &played->random, row, row->type->all_fields & ~barred);
    }
}

/* A third of the units walk, for spells. */
static void walk(game *played) {
    const bt_type *unit = type_named(played->world, "unit");
    for (const bt_row *row = bt_world_first_row(played->world, unit); row; row = row->next) {
        uint64_t phase = (row->id >> 24) + (played->tick / 16);
        if (phase % 3 != 0) continue;
        baton_vec3 position;
        assert_ok(baton_get_vec3(played->world, row->id, unit->position->id, &position));
        position.x += phase % 2 ? 0.237 : -0.237;
        assert_ok(baton_set_vec3(played->world, row->id, unit->position->id, &position));
    }
}

void play_at_random(game *played) {
    for (uint64_t left = baton_random_below(&played->random, 7); left > 0; left--) {
        act_at_random(played);
    }
    if (one_in(&played->random, 5)) {
        assert_ok(baton_begin_writes(played->world));
        for (int i = 0; i < 4; i++) act_at_random(played);
        assert_ok(baton_undo_writes(played->world));
    }
    if (one_in(&played->random, 50)) bt_world_become_host(played->world, 0, ++played->term);
    walk(played);
}

void play_steadily(game *played) {
    static const char *const counters[] = {"score", "purse", "luck"};
    baton_random *random = &played->random;
    if (one_in(random, 2)) act_at_random(played);
    const bt_type *unit = type_named(played->world, "unit");
    for (const bt_row *row = bt_world_first_row(played->world, unit); row; row = row->next) {
        if (one_in(random, 50)) continue;
        baton_vec3 position;
        assert_ok(baton_get_vec3(played->world, row->id, unit->position->id, &position));
        position.x += ((row->id >> 24) + (played->tick / 32)) % 2 ? 0.237 : -0.237;
        assert_ok(baton_set_vec3(played->world, row->id, unit->position->id, &position));
        set_int(played->world, row->id, counters[baton_random_below(random, BT_COUNT_OF(counters))],
                (int64_t)baton_random_below(random, 200));
        if (one_in(random, 3))
            write_one_of(played->world, random, row,
                         unit->motion & ~unit->owner_written & ~bt_field_bit(unit->position) &
                             unit->for_everyone);
    }
}

void write_as_owner(baton_world *world, baton_player viewer, baton_random *random) {
    const bt_row *row = random_row(world, random);
    while (row && row->owner != viewer) row = row->older;
    if (row) write_one_of(world, random, row, row->type->owner_written);
}
