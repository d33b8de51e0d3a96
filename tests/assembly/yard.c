#include "yard.h"

void check_near(baton_vec3 got, baton_vec3 wanted, double slack, const char *file, int line) {
    if (hypot(got.x - wanted.x, hypot(got.y - wanted.y, got.z - wanted.z)) <= slack) return;
    print_error("(%.9g, %.9g, %.9g) is not (%.9g, %.9g, %.9g)\n", got.x, got.y, got.z, wanted.x,
                wanted.y, wanted.z);
    _fail(file, line);
}

baton_quat about_z(double angle) {
    return (baton_quat){0, 0, sin(angle / 2), cos(angle / 2)};
}

yard yard_declare(baton_schema *schema) {
    const double quarter = acos(0);
    const baton_pose sides[] = {{{0.5, 0, 0}, about_z(0)},
                                {{0, 0.5, 0}, about_z(quarter)},
                                {{-0.5, 0, 0}, about_z(2 * quarter)},
                                {{0, -0.5, 0}, about_z(3 * quarter)}};
    const baton_part_config kinds[] = {{sizeof *kinds, "plank", 2, {1, 2, 3}, sides, 4},
                                       {sizeof *kinds, "barrel", .mass = 6}};
    yard self = {0};
    baton_type_config type = {sizeof type, "Piece", .lifetime = BATON_LIFETIME_PERMANENT};
    assert_ok(baton_schema_add_type(schema, &type, &self.piece));
    assert_ok(baton_schema_add_parts(schema, self.piece, kinds, 2));
    type = (baton_type_config){sizeof type, "oar", .send_rate_hz = 2};
    assert_ok(baton_schema_add_type(schema, &type, &self.oar));
    assert_ok(baton_schema_add_parts(schema, self.oar, NULL, 0));

    type = (baton_type_config){sizeof type, .name = "Hand"};
    assert_ok(baton_schema_add_type(schema, &type, &self.hand));
    baton_field_config field = {sizeof field, "at", BATON_KIND_VEC3, .position = 1};
    assert_ok(baton_schema_add_field(schema, self.hand, &field, &self.hand_position));
    field = (baton_field_config){sizeof field, "on", BATON_KIND_ENTITY, .attachment = 1};
    assert_ok(baton_schema_add_field(schema, self.hand, &field, NULL));
    return self;
}

yard yard_open(const baton_allocator *allocator) {
    baton_schema *schema;
    assert_ok(baton_schema_create(NULL, &schema));
    yard self = yard_declare(schema);
    baton_world_config config = {sizeof config, schema, .allocator = allocator};
    assert_ok(baton_world_create(&config, &self.world));
    baton_schema_destroy(schema);
    return self;
}

baton_entity put(baton_world *world, const char *kind, double x, double y) {
    baton_entity part;
    assert_ok(baton_spawn_part(world, kind, &(baton_pose){.position = {x, y, 0}}, &part));
    return part;
}

baton_motion motion_of(const baton_world *world, baton_entity part) {
    baton_motion motion;
    assert_ok(baton_get_motion(world, part, &motion));
    return motion;
}

baton_island_info island_of(const baton_world *world, baton_entity part) {
    baton_island_info info = {.size = sizeof info};
    assert_ok(baton_describe_island(world, part, &info));
    return info;
}

baton_pose random_pose(baton_random *random) {
    double numbers[7];
    for (size_t i = 0; i < 7; i++) numbers[i] = (4 * baton_random_unit(random)) - 2;
    double length = hypot(hypot(numbers[3], numbers[4]), hypot(numbers[5], numbers[6]));
    return (baton_pose){
        {numbers[0], numbers[1], numbers[2]},
        {numbers[3] / length, numbers[4] / length, numbers[5] / length, numbers[6] / length}};
}

void capture(baton_world *world, baton_entity part, blueprint *kept) {
    assert_ok(baton_capture_blueprint(world, part, kept->bytes, sizeof kept->bytes, &kept->length,
                                      &kept->pose));
}

void assert_same_bytes(const blueprint *one, const blueprint *other) {
    assert_int_equal(one->length, other->length);
    assert_memory_equal(one->bytes, other->bytes, one->length);
}
