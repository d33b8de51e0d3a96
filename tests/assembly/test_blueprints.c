/* Canonical bytes, what they need, and bytes that are no blueprint. */
#include "yard.h"

enum {
    SIDE = 8,
    DECK = SIDE * SIDE
};

static blueprint first, second;

static void shuffle(size_t *order, size_t count, baton_random *random) {
    for (size_t i = 0; i < count; i++) {
        size_t other = baton_random_below(random, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
}

/* Every plank is welded to each of its neighbours, in any order and from either side. */
static baton_entity lay_deck(baton_world *world, baton_random *random, size_t oar_at) {
    size_t order[2 * DECK] = {0};
    baton_entity planks[DECK];
    shuffle(order, DECK, random);
    for (size_t i = 0; i < DECK; i++) {
        baton_pose pose = random_pose(random);
        assert_ok(baton_spawn_part(world, "plank", &pose, &planks[order[i]]));
    }
    shuffle(order, (size_t)2 * DECK, random);
    for (size_t i = 0; i < (size_t)2 * DECK; i++) {
        size_t at = order[i] / 2;
        bool north = order[i] % 2;
        if ((north ? at / SIDE : at % SIDE) == SIDE - 1) continue;
        baton_entity next = planks[at + (north ? SIDE : 1)];
        const baton_edit ways[] = {SNAP(planks[at], EAST + north, next, WEST + north),
                                   SNAP(next, WEST + north, planks[at], EAST + north)};
        assert_ok(baton_edit_parts(world, &ways[baton_random_below(random, 2)], 1));
    }
    baton_entity oar = put(world, "oar", 0, 0);
    edit(world,
         {BATON_EDIT_HINGE, .placed = 1, .a = planks[oar_at], .b = oar, .place.position.z = 1});
    assert_ok(baton_set_motions(world, &(baton_motion){oar, .pose = random_pose(random)}, 1));
    return planks[baton_random_below(random, DECK)];
}

TEST(the_same_raft_gives_the_same_bytes_however_it_was_built) {
    baton_random random = {3};
    baton_world *world = yard_open(NULL).world;
    capture(world, lay_deck(world, &random, 9), &first);
    for (int i = 0; i < 3; i++) {
        capture(world, lay_deck(world, &random, 9), &second);
        assert_same_bytes(&first, &second);
    }
    capture(world, lay_deck(world, &random, 10), &second);
    assert_memory_not_equal(first.bytes, second.bytes, first.length);
    baton_world_destroy(world);
}

static baton_entity make_wheel(baton_world *world, baton_random *random, size_t count) {
    baton_entity rim[200];
    size_t order[200] = {0};
    shuffle(order, count, random);
    for (size_t i = 0; i < count; i++) {
        double angle = 4 * acos(0) * (double)order[i] / (double)count;
        baton_pose pose = {{9 * cos(angle), 9 * sin(angle), 0}, about_z(angle)};
        assert_ok(baton_spawn_part(world, "barrel", &pose, &rim[order[i]]));
    }
    baton_edit welds[200];
    for (size_t i = 0; i < count; i++) welds[i] = (baton_edit)WELD(rim[i], rim[(i + 1) % count]);
    assert_ok(baton_edit_parts(world, welds, count));
    return rim[0];
}

TEST(so_do_a_symmetric_wheel_and_parts_in_one_place) {
    baton_random random = {4};
    baton_world *world = yard_open(NULL).world;
    capture(world, make_wheel(world, &random, 200), &first);
    capture(world, make_wheel(world, &random, 200), &second);
    assert_same_bytes(&first, &second);
    for (int twin = 1; twin <= 2; twin++) {
        baton_entity part[4];
        for (int i = 0; i < 4; i++) part[i] = put(world, "plank", (i + 1) >> 1, 0);
        edit(world, WELD(part[0], part[1]), WELD(part[0], part[2]), WELD(part[twin], part[3]));
        capture(world, part[0], twin == 1 ? &first : &second);
    }
    assert_same_bytes(&first, &second);
    baton_world_destroy(world);
}

/* A barrel with a plank welded a metre east of it, and another hinged to that by sockets. */
static const uint8_t VERSION_1[] =
    "BTBP\1\1\6barrel\5plank"
    "\2\0\x9F\x9C\1\0\0\0\0\0\3"
    "\5\3\0\x90\x4E\0\0\0\x80\x80\x10\0\x8F\x4E\0\0\0\x80\x80\x10\0\xA0\x9C\1\0\0\0\0\3"
    "\2\0\1\0\0\1\1\0\0\2";
static const size_t LENGTH = sizeof VERSION_1 - 1;

TEST(the_format_is_pinned) {
    baton_world *world = yard_open(NULL).world;
    baton_entity part[] = {put(world, "barrel", 0, 0), put(world, "plank", 1, 0),
                           put(world, "plank", 9, 9)};
    edit(world, WELD(part[0], part[1]),
         {BATON_EDIT_HINGE, NORTH, SOUTH, .a = part[1], .b = part[2]});
    capture(world, part[2], &first);
    assert_int_equal(first.length, LENGTH);
    assert_memory_equal(first.bytes, VERSION_1, LENGTH);
    baton_world_destroy(world);
}

TEST(needs_are_what_the_stock_does_not_cover) {
    baton_part_count needs[2];
    size_t count;
    assert_fails(baton_blueprint_needs(VERSION_1, LENGTH, NULL, 0, needs, 1, &count),
                 BATON_ERROR_LIMIT, "2 kinds");
    assert_int_equal(count, 2);
    const baton_part_count stock[] = {{"barrel", 5}, {"mast", 9}, {"plank", 1}, {"plank", 1}};
    assert_ok(baton_blueprint_needs(VERSION_1, LENGTH, stock, 3, needs, 2, &count));
    assert_true(count == 1 && needs[0].count == 1);
    assert_string_equal(needs[0].kind, "plank");
    assert_ok(baton_blueprint_needs(VERSION_1, LENGTH, stock, 4, NULL, 0, &count));
    assert_int_equal(count, 0);
}

#define BYTES(text) text, sizeof(text) - 1
#define PLANKS "BTBP\1\0\5plank"
#define ONE_WELD "\1\0\2\0\0\0\0\0\3"

TEST(a_malformed_blueprint_is_refused_whole) {
    baton_world *world = yard_open(NULL).world;
    assert_ok(baton_build_blueprint(world, BYTES(PLANKS ONE_WELD "\1\0\0\0\0\0"), NULL, NULL));
    const struct {
        const char *bytes;
        size_t length;
        baton_result result;
        const char *words;
    } cases[] = {
        {BYTES("{}"), BATON_ERROR_DATA, "not a blueprint"},
        {BYTES("BTBP\2"), BATON_ERROR_TOO_NEW, "version 2"},
        {BYTES(PLANKS ONE_WELD "\1\0\0\0\1\0"), BATON_ERROR_DATA, "part 2"},
        {BYTES(PLANKS ONE_WELD "\1\0\0\1\0\0\0\0"), BATON_ERROR_DATA, "part 2"},
        {BYTES(PLANKS ONE_WELD "\1\0\0\0\0\2"), BATON_ERROR_DATA, "part 2"},
        {BYTES(PLANKS ONE_WELD "\1\0\1\0\0\0"), BATON_ERROR_DATA, "part 2"},
        {BYTES(PLANKS ONE_WELD "\1\0\0\0\0\0\0"), BATON_ERROR_DATA, "1 bytes follow"},
        {BYTES("BTBP\1\1\5plank\4sail" ONE_WELD "\1\0\1\0\0\0"), BATON_ERROR_NOT_FOUND, "\"sail\""},
        {BYTES(PLANKS "\1\2\2\2\0\0\0\0\0\3\2\0\0\0\0\0\0\0\1\0"), BATON_ERROR_DATA, "is taken"}};
    uint64_t checksum = baton_world_checksum(world);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_fails(baton_build_blueprint(world, cases[i].bytes, cases[i].length, NULL, NULL),
                     cases[i].result, cases[i].words);
    }
    for (size_t length = 0; length < LENGTH; length++) {
        assert_fails(baton_build_blueprint(world, VERSION_1, length, NULL, NULL), BATON_ERROR_DATA,
                     "blueprint");
    }
    assert_int_equal(baton_world_checksum(world), checksum);
    baton_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_raft_gives_the_same_bytes_however_it_was_built),
        cmocka_unit_test(so_do_a_symmetric_wheel_and_parts_in_one_place),
        cmocka_unit_test(the_format_is_pinned),
        cmocka_unit_test(needs_are_what_the_stock_does_not_cover),
        cmocka_unit_test(a_malformed_blueprint_is_refused_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
