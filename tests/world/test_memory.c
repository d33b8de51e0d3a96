/* What happens when memory runs out, and that steady play needs none. */
#include "game.h"

TEST(making_a_schema_and_a_world_survives_each_refusal) {
    baton_result result = BATON_ERROR_MEMORY;
    for (size_t refused = 1; result != BATON_OK; refused++) {
        game play;
        result = game_try_start(&play, WITH_ROSTER, refused);
        assert_int_equal(result, play.memory.calls < refused ? BATON_OK : BATON_ERROR_MEMORY);
        game_end(&play);
    }
}

enum {
    ACTS = 14
};

typedef struct story {
    game play, other;
    baton_entity crate;
    uint8_t *encoded;
    size_t encoded_length;
} story;

static baton_result act(story *s, int number) {
    static const char large[5000];
    static uint8_t room[8000];
    baton_world *world = s->play.world;
    const baton_field *field = s->play.field;
    const baton_value keys[] = {*TEXT("one"), *TEXT("a key that needs a larger block"),
                                *TEXT("two")};
    const baton_value numbers[] = {*INT(1), *INT(2), *INT(3)};
    size_t length;
    switch (number) {
    case 0: return baton_spawn(world, s->play.crate, 0, &s->crate);
    case 1: return baton_set_bytes(world, s->crate, field[BLOB], large, sizeof large);
    case 2: return baton_list_assign(world, s->crate, field[PATH], 3, numbers, 1);
    case 3: return baton_list_insert(world, s->crate, field[PATH], 1, numbers, 1);
    case 4: return baton_map_assign(world, s->crate, field[STOCK], 3, keys, numbers, 1);
    case 5: return baton_map_remove(world, s->crate, field[STOCK], &keys[1]);
    case 6: return set_mark(&s->play, s->crate, 1, 1, "note");
    case 7: return set_mark(&s->play, s->crate, 1, 1, "a note that needs a larger block");
    case 8: return baton_clear(world, s->crate, field[MARKS]);
    case 9: return baton_world_encode(world, room, sizeof room, &length);
    case 10: return baton_despawn(world, s->crate);
    case 11: return baton_world_decode(world, s->encoded, s->encoded_length);
    case 12: return bt_world_clear(world, BATON_LIFETIME_RUN);
    default: return bt_world_assign(world, s->other.world);
    }
}

/* Returns whether the refusal came. The last two acts may stop halfway, and be called again. */
static bool tell_story(story *s, size_t refused, bool grouped) {
    game_start(&s->play, 0);
    baton_world *world = s->play.world;
    bt_world_keep_notices(world);
    bt_world_keep_despawns(world);
    uint64_t empty = baton_world_checksum(world);
    s->play.memory.refuse_at = s->play.memory.calls + refused;
    if (grouped) assert_ok(baton_begin_writes(world));
    bool came = false;
    for (int number = 0; number < ACTS; number++) {
        uint64_t checksum = baton_world_checksum(world);
        uint64_t revision = baton_world_revision(world);
        baton_result result = act(s, number);
        if (result == BATON_OK) continue;
        assert_fails(result, BATON_ERROR_MEMORY, "memory");
        assert_true(number >= ACTS - 2 || (baton_world_checksum(world) == checksum &&
                                           baton_world_revision(world) == revision));
        assert_ok(act(s, number));
        came = true;
    }
    assert_int_equal(baton_world_checksum(world), baton_world_checksum(s->other.world));
    if (grouped) {
        size_t calls = s->play.memory.calls;
        assert_ok(baton_undo_writes(world));
        assert_int_equal(s->play.memory.calls, calls);
        assert_int_equal(baton_world_checksum(world), empty);
    }
    assert_int_equal(came, s->play.memory.calls >= s->play.memory.refuse_at);
    game_end(&s->play);
    return came;
}

TEST(each_refusal_in_play_changes_nothing_and_can_be_retried) {
    story s;
    game_start(&s.other, 0);
    furnish(&s.other);
    s.encoded = encode(&s.other, &s.encoded_length);
    for (int grouped = 0; grouped < 2; grouped++) {
        size_t refused = 1;
        while (tell_story(&s, refused, grouped)) refused++;
        assert_true(refused > 30);
    }
    test_free(s.encoded);
    game_end(&s.other);
}

static void play_tick(game *play, baton_entity crate, int tick) {
    baton_world *world = play->world;
    const baton_value path[] = {*INT(tick), *INT(1), *INT(2)};
    if (tick % 3) assert_ok(baton_begin_writes(world));
    assert_ok(baton_set_vec3(world, crate, play->field[AT], &(baton_vec3){tick, 0, 0}));
    assert_ok(baton_set_string(world, crate, play->field[LABEL],
                               &"a label that keeps changing"[tick % 20]));
    assert_ok(baton_list_assign(world, crate, play->field[PATH], (size_t)tick % 4, path, 1));
    baton_entity shot = add_crate(play, 0);
    assert_ok(set_mark(play, shot, 0, 0, "brief"));
    assert_ok(baton_despawn(world, shot));
    if (tick % 3 == 1) assert_ok(baton_undo_writes(world));

    assert_ok(set_mark(play, crate, 100 + tick, 0, "a reply"));
    if (tick >= 50) assert_ok(baton_map_remove(world, crate, play->field[MARKS], INT(50 + tick)));
    bt_world_end_tick(world);
    bt_notice notice;
    while (bt_world_take_notice(world, &notice)) bt_world_end_notice(world);
    bt_world_forget_despawns(world);
}

TEST(a_steady_tick_allocates_nothing) {
    game play;
    game_start(&play, 0);
    bt_world_keep_notices(play.world);
    bt_world_keep_despawns(play.world);
    baton_entity crate = furnish(&play);
    for (int tick = 0; tick < 300; tick++) play_tick(&play, crate, tick);
    size_t calls = play.memory.calls;
    for (int tick = 300; tick < 3000; tick++) play_tick(&play, crate, tick);
    assert_int_equal(play.memory.calls, calls);
    game_end(&play);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(making_a_schema_and_a_world_survives_each_refusal),
        cmocka_unit_test(each_refusal_in_play_changes_nothing_and_can_be_retried),
        cmocka_unit_test(a_steady_tick_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
