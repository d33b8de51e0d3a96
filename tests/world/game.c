#include "game.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>

static void remember_line(void *context, baton_log_level level, const char *tag, const char *line) {
    game *play = context;
    assert_int_equal(level, BATON_LOG_WARNING);
    assert_string_equal(tag, "world");
    play->log_lines++;
    (void)snprintf(play->last_line, sizeof play->last_line, "%s", line);
}

static baton_result declare_fields(game *play, baton_schema *schema, bool reversed) {
    static const char *const moods[2][3] = {{"idle", "angry", "calm"}, {"calm", "angry", "idle"}};
    const baton_value calm = {.kind = BATON_KIND_ENUM, .as.integer = reversed ? 0 : 2};
    const baton_field_config *fields[FIELD_COUNT] = {
        FIELD(.name = "open", .kind = BATON_KIND_BOOL),
        FIELD(.name = "health", .kind = BATON_KIND_INT, .int_min = 1, .int_max = 100),
        FIELD(.name = "score", .kind = BATON_KIND_INT),
        FIELD(.name = "mass", .kind = BATON_KIND_FLOAT),
        FIELD(.name = "heat", .kind = BATON_KIND_FLOAT, .min = -10.004, .max = 10.006,
              .precision = 0.01),
        FIELD(.name = "size", .kind = BATON_KIND_VEC2),
        FIELD(.name = "at", .kind = BATON_KIND_VEC3, .precision = 0.01, .position = 1),
        FIELD(.name = "heading", .kind = BATON_KIND_ANGLE),
        FIELD(.name = "spin", .kind = BATON_KIND_QUAT),
        FIELD(.name = "mood", .kind = BATON_KIND_ENUM, .enum_names = moods[reversed],
              .enum_count = 3, .default_value = &calm),
        FIELD(.name = "label", .kind = BATON_KIND_STRING, .max_bytes = 100,
              .default_value = TEXT("new")),
        FIELD(.name = "blob", .kind = BATON_KIND_BYTES),
        FIELD(.name = "target", .kind = BATON_KIND_ENTITY),
        FIELD(.name = "carrier", .kind = BATON_KIND_PLAYER),
        FIELD(.name = "path", .kind = BATON_KIND_LIST, .of = BATON_KIND_INT, .capacity = 40),
        FIELD(.name = "stock", .kind = BATON_KIND_MAP, .key = BATON_KIND_STRING,
              .of = BATON_KIND_INT, .max_bytes = 400),
        FIELD(.name = "marks", .kind = BATON_KIND_MAP, .key = BATON_KIND_INT),
        FIELD(.name = "code", .kind = BATON_KIND_INT, .audience = BATON_AUDIENCE_OWNER),
        FIELD(.name = "orders", .kind = BATON_KIND_INT, .audience = BATON_AUDIENCE_GROUP),
        FIELD(.name = "loot", .kind = BATON_KIND_INT, .audience = BATON_AUDIENCE_HOST),
        FIELD(.name = "gaze", .kind = BATON_KIND_FLOAT, .precision = 0.25,
              .writer = BATON_WRITER_OWNER),
        FIELD(.name = "vote", .kind = BATON_KIND_INT, .audience = BATON_AUDIENCE_HOST,
              .writer = BATON_WRITER_OWNER),
        FIELD(.name = "friends", .kind = BATON_KIND_LIST, .of = BATON_KIND_PLAYER,
              .writer = BATON_WRITER_OWNER),
        FIELD(.name = "money", .kind = BATON_KIND_INT),
        FIELD(.name = "coins", .kind = BATON_KIND_INT),
    };
    for (int step = 0; step < FIELD_COUNT; step++) {
        int i = reversed ? FIELD_COUNT - 1 - step : step;
        baton_type record = i == MONEY ? BATON_TYPE_SHARED : BATON_TYPE_PLAYER;
        BT_TRY(baton_schema_add_field(schema, i < MONEY ? play->crate : record, fields[i],
                                      &play->field[i]));
    }
    return BATON_OK;
}

static baton_result declare(game *play, baton_schema *schema, unsigned options) {
    bool reversed = (options & REVERSED) != 0;
    if (options & WITH_ROSTER) {
        BT_TRY(bt_schema_add_own_type(schema, "a.roster", &play->roster));
        BT_TRY(baton_schema_add_field(schema, play->roster,
                                      FIELD(.name = "seat", .kind = BATON_KIND_INT), &play->seat));
    }
    if (reversed) BT_TRY(baton_schema_add_type(schema, TYPE(.name = "barrel"), &play->barrel));
    BT_TRY(baton_schema_add_type(schema, TYPE(.name = "crate"), &play->crate));
    if (!reversed) BT_TRY(baton_schema_add_type(schema, TYPE(.name = "barrel"), &play->barrel));
    BT_TRY(declare_fields(play, schema, reversed));
    const baton_field_config *members[] = {
        FIELD(.name = "weight", .kind = BATON_KIND_FLOAT, .precision = 0.5),
        FIELD(.name = "note", .kind = BATON_KIND_STRING)};
    BT_TRY(baton_schema_add_member(schema, play->field[MARKS], members[reversed], NULL));
    return baton_schema_add_member(schema, play->field[MARKS], members[!reversed], NULL);
}

baton_result game_try_start(game *play, unsigned options, size_t refuse_at) {
    *play = (game){0};
    counting_allocator_start(&play->memory);
    play->memory.refuse_at = refuse_at;
    baton_schema *schema;
    BT_TRY(baton_schema_create(&play->memory.allocator, &schema));
    baton_result result = declare(play, schema, options);
    baton_world_config config = {.size = sizeof config,
                                 .schema = schema,
                                 .allocator = &play->memory.allocator,
                                 .logger = &(baton_logger){play, remember_line}};
    if (result == BATON_OK) result = baton_world_create(&config, &play->world);
    baton_schema_destroy(schema);
    return result;
}

void game_start(game *play, unsigned options) {
    assert_ok(game_try_start(play, options, 0));
}

void game_end(game *play) {
    baton_world_destroy(play->world);
    assert_int_equal(play->memory.live, 0);
}

baton_value text_value(const char *text) {
    return (baton_value){BATON_KIND_STRING, (uint32_t)strlen(text), .as.data = text};
}

baton_player add_player(game *play) {
    baton_player player;
    assert_ok(bt_world_spawn(play->world, BATON_TYPE_PLAYER, 0, &player));
    return player;
}

baton_entity add_crate(game *play, baton_player owner) {
    baton_entity crate;
    assert_ok(baton_spawn(play->world, play->crate, owner, &crate));
    return crate;
}

int64_t int_of(const game *play, baton_entity entity, int field) {
    int64_t value;
    assert_ok(baton_get_int(play->world, entity, play->field[field], &value));
    return value;
}

double float_of(const game *play, baton_entity entity, int field) {
    double value;
    assert_ok(baton_get_float(play->world, entity, play->field[field], &value));
    return value;
}

size_t length_of(const game *play, baton_entity entity, int field) {
    size_t length;
    assert_ok(baton_length(play->world, entity, play->field[field], &length));
    return length;
}

baton_result set_mark(game *play, baton_entity crate, int64_t key, double weight,
                      const char *note) {
    baton_value record[2];
    const bt_element_member *members = field_of(play, MARKS)->members;
    record[members[0].place] = text_value(note);
    record[members[1].place] = (baton_value){BATON_KIND_FLOAT, .as.numbers = {weight}};
    return baton_map_set(play->world, crate, play->field[MARKS], INT(key), record, 2);
}

baton_entity furnish(game *play) {
    baton_world *world = play->world;
    const baton_field *field = play->field;
    baton_player first = add_player(play);
    baton_player second = add_player(play);
    baton_entity plain = add_crate(play, 0);
    baton_entity crate = add_crate(play, first);
    assert_ok(baton_spawn(world, play->barrel, second, NULL));
    assert_ok(baton_set_bool(world, crate, field[OPEN], true));
    assert_ok(baton_set_int(world, crate, field[HEALTH], 70));
    assert_ok(baton_set_int(world, crate, field[SCORE], INT64_MIN));
    assert_ok(baton_set_float(world, crate, field[MASS], 0.1));
    assert_ok(baton_set_float(world, crate, field[HEAT], 0.0712));
    assert_ok(baton_set_vec2(world, crate, field[SIZE], &(baton_vec2){1.5, -1e300}));
    assert_ok(baton_set_vec3(world, crate, field[AT], &(baton_vec3){1.234, -5.678, 9000}));
    assert_ok(baton_set_float(world, crate, field[HEADING], 4));
    assert_ok(baton_set_quat(world, crate, field[SPIN], &(baton_quat){1, -2, 3, -4}));
    assert_ok(
        baton_set_int(world, crate, field[MOOD], field_of(play, MOOD)->shape.enum_at_rank[2]));
    assert_ok(baton_set_string(world, crate, field[LABEL], "caf\xC3\xA9"));
    assert_ok(baton_set_bytes(world, crate, field[BLOB], "\0\xFF\0", 3));
    assert_ok(baton_set_id(world, crate, field[TARGET], plain));
    assert_ok(baton_set_id(world, crate, field[CARRIER], second));
    for (int i = 0; i < 3; i++) {
        assert_ok(baton_list_insert(world, crate, field[PATH], 0, INT(i), 1));
        assert_ok(set_mark(play, crate, 1 - i, i + 0.3, "seen"));
    }
    assert_ok(baton_map_set(world, crate, field[STOCK], TEXT("nails"), INT(12), 1));
    for (int i = CODE; i <= LOOT; i++) assert_ok(baton_set_int(world, crate, field[i], i));
    assert_ok(baton_set_float(world, crate, field[GAZE], 1.1));
    assert_ok(baton_set_int(world, crate, field[VOTE], 3));
    assert_ok(baton_set_int(world, BATON_SHARED, field[MONEY], 500));
    assert_ok(baton_set_int(world, first, field[COINS], 5));
    return crate;
}

const bt_field *field_of(const game *play, int field) {
    return bt_world_layout(play->world)->field_by_id[play->field[field]];
}

uint8_t *encode(const game *play, size_t *length) {
    assert_fails(baton_world_encode(play->world, NULL, 0, length), BATON_ERROR_LIMIT, "buffer");
    uint8_t *bytes = test_malloc(*length);
    assert_ok(baton_world_encode(play->world, bytes, *length, length));
    return bytes;
}
