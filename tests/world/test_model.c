/* Random changes in nested groups, against a plain model that undoes by copying itself. */
#include "game.h"

#include <string.h>

enum {
    CRATES = 6,
    MOST = 12, /* Elements of a list, and keys of a map. */
    STEPS = 1500
};

typedef struct model_crate {
    baton_entity id; /* 0 in a free place. */
    baton_player owner;
    double heat;
    const char *label;
    int64_t path[MOST];
    size_t path_length;
    const char *marks[MOST]; /* Each key's note, or NULL. */
    uint64_t changed, changes[FIELD_COUNT];
} model_crate;

typedef struct model {
    model_crate crates[CRATES];
    bt_notice notices[STEPS];
    size_t notice_count;
    uint64_t type_revision;
} model;

typedef struct trial {
    game play;
    baton_random random;
    baton_player players[3]; /* The first is none. */
    baton_entity newest;
    model now, saved[BATON_MAX_WRITES_DEPTH];
    size_t depth;
} trial;

static size_t below(trial *t, size_t bound) {
    return (size_t)baton_random_below(&t->random, bound);
}

static const char *any_text(trial *t) {
    return &"a text long enough for two sizes"[below(t, 5) * 8];
}

static void change_list(trial *t, model_crate *crate) {
    baton_world *world = t->play.world;
    baton_field path = t->play.field[PATH];
    size_t at = below(t, crate->path_length + 1);
    size_t after = crate->path_length - at;
    int64_t number = (int64_t)below(t, 3) * 1000;
    size_t choice = below(t, 8);
    if (choice < 3 && crate->path_length < MOST) {
        assert_ok(baton_list_insert(world, crate->id, path, at, INT(number), 1));
        memmove(crate->path + at + 1, crate->path + at, after * sizeof number);
        crate->path[at] = number;
        crate->path_length++;
    } else if (choice < 5 && after > 0) {
        assert_ok(baton_list_remove(world, crate->id, path, at));
        memmove(crate->path + at, crate->path + at + 1, (after - 1) * sizeof number);
        crate->path[--crate->path_length] = 0;
    } else if (choice < 7 && after > 0) {
        assert_ok(baton_list_set(world, crate->id, path, at, INT(number), 1));
        crate->path[at] = number;
    } else {
        baton_value values[MOST];
        crate->path_length = below(t, MOST);
        for (size_t i = 0; i < MOST; i++) {
            crate->path[i] = i < crate->path_length ? (int64_t)below(t, 2) : 0;
            values[i] = *INT(crate->path[i]);
        }
        assert_ok(baton_list_assign(world, crate->id, path, crate->path_length, values, 1));
    }
}

static void assign_map(trial *t, model_crate *crate) {
    baton_value keys[MOST];
    baton_value records[2 * MOST];
    size_t count = 0;
    for (size_t i = 0; i < MOST; i++) {
        size_t key = i * 5 % MOST;
        crate->marks[key] = below(t, 2) ? any_text(t) : NULL;
        if (!crate->marks[key]) continue;
        keys[count] = *INT((int64_t)key);
        records[2 * count] = (baton_value){.kind = BATON_KIND_FLOAT};
        records[2 * count + 1] = text_value(crate->marks[key]);
        count++;
    }
    assert_ok(
        baton_map_assign(t->play.world, crate->id, t->play.field[MARKS], count, keys, records, 2));
}

static void change_map(trial *t, model_crate *crate) {
    size_t key = below(t, MOST);
    size_t choice = below(t, 10);
    if (choice < 5) {
        crate->marks[key] = any_text(t);
        assert_ok(
            set_mark(&t->play, crate->id, (int64_t)key, 0.01 * (double)choice, crate->marks[key]));
    } else if (choice < 8) {
        assert_int_equal(
            baton_map_remove(t->play.world, crate->id, t->play.field[MARKS], INT((int64_t)key)),
            crate->marks[key] ? BATON_OK : BATON_ERROR_NOT_FOUND);
        crate->marks[key] = NULL;
    } else if (choice < 9) {
        assign_map(t, crate);
    } else {
        assert_ok(baton_clear(t->play.world, crate->id, t->play.field[MARKS]));
        memset(crate->marks, 0, sizeof crate->marks);
    }
}

/* Returns the field that others could see change, or -1. */
static int change_field(trial *t, model_crate *crate) {
    const model_crate old = *crate;
    switch (below(t, 6)) {
    case 0:
        crate->heat = (double)below(t, 3) + 0.001 * (double)below(t, 4);
        assert_ok(baton_set_float(t->play.world, crate->id, t->play.field[HEAT], crate->heat));
        return (int)crate->heat != (int)old.heat ? HEAT : -1;
    case 1:
        crate->label = any_text(t);
        assert_ok(baton_set_string(t->play.world, crate->id, t->play.field[LABEL], crate->label));
        return strcmp(crate->label, old.label) != 0 ? LABEL : -1;
    case 2:
    case 3:
        change_list(t, crate);
        return crate->path_length != old.path_length ||
                       memcmp(crate->path, old.path, sizeof old.path) != 0
                   ? PATH
                   : -1;
    default:
        change_map(t, crate);
        return memcmp(crate->marks, old.marks, sizeof old.marks) != 0 ? MARKS : -1;
    }
}

static void change_crate(trial *t, model_crate *crate) {
    baton_world *world = t->play.world;
    uint64_t before = baton_world_revision(world);
    baton_player owner = t->players[below(t, 3)];
    size_t choice = below(t, 20);
    bool changed = true;
    if (!crate->id) {
        *crate = (model_crate){.id = add_crate(&t->play, owner), .owner = owner, .label = "new"};
        assert_true(crate->id > t->newest);
        t->newest = crate->id;
        t->now.notices[t->now.notice_count++] = (bt_notice){crate->id, t->play.crate, true};
        for (int field = 0; field < MONEY; field++) crate->changes[field] = before + 1;
    } else if (choice == 0) {
        assert_ok(baton_despawn(world, crate->id));
        t->now.notices[t->now.notice_count++] = (bt_notice){crate->id, t->play.crate, false};
        crate->id = 0;
    } else if (choice == 1) {
        assert_ok(baton_set_owner(world, crate->id, owner));
        changed = crate->owner != owner;
        crate->owner = owner;
    } else {
        int field = change_field(t, crate);
        changed = field >= 0;
        if (changed) crate->changes[field] = baton_world_revision(world);
    }
    assert_int_equal(baton_world_revision(world) > before, changed);
    if (changed) crate->changed = t->now.type_revision = baton_world_revision(world);
}

static void step(trial *t) {
    size_t choice = below(t, 24);
    if (choice < 2 && t->depth < BATON_MAX_WRITES_DEPTH) {
        assert_ok(baton_begin_writes(t->play.world));
        t->saved[t->depth++] = t->now;
    } else if (choice == 2 && t->depth > 0) {
        assert_ok(baton_keep_writes(t->play.world));
        t->depth--;
    } else if (choice == 3 && t->depth > 0) {
        assert_ok(baton_undo_writes(t->play.world));
        t->now = t->saved[--t->depth];
    } else {
        change_crate(t, &t->now.crates[below(t, CRATES)]);
    }
}

static void check_crate(const game *play, const model_crate *crate) {
    baton_value got[2];
    assert_int_equal(baton_owner_of(play->world, crate->id), crate->owner);
    assert_true(float_of(play, crate->id, HEAT) == crate->heat);
    assert_ok(baton_get(play->world, crate->id, play->field[LABEL], got));
    assert_string_equal(got[0].as.data, crate->label);
    assert_int_equal(length_of(play, crate->id, PATH), crate->path_length);
    for (size_t i = 0; i < crate->path_length; i++) {
        assert_ok(baton_list_get(play->world, crate->id, play->field[PATH], i, got, 1));
        assert_int_equal(got[0].as.integer, crate->path[i]);
    }
    size_t entries = 0;
    for (int key = 0; key < MOST; key++) {
        if (!crate->marks[key]) continue;
        assert_ok(baton_map_key_at(play->world, crate->id, play->field[MARKS], entries++, got));
        assert_int_equal(got[0].as.integer, key);
        assert_ok(baton_map_get(play->world, crate->id, play->field[MARKS], got, got, 2));
        assert_string_equal(got[1].as.data, crate->marks[key]);
    }
    assert_int_equal(length_of(play, crate->id, MARKS), entries);

    const bt_row *row = bt_world_row(play->world, crate->id);
    assert_int_equal(row->changed, crate->changed);
    for (int field = 0; field < MONEY; field++) {
        assert_int_equal(bt_field_revision(row, field_of(play, field)), crate->changes[field]);
    }
}

static void check_world(const trial *t) {
    baton_world *world = t->play.world;
    size_t count = 0;
    for (const model_crate *crate = t->now.crates; crate < t->now.crates + CRATES; crate++) {
        if (crate->id) check_crate(&t->play, crate);
        count += crate->id != 0;
    }
    assert_int_equal(baton_count(world, t->play.crate), count);
    assert_int_equal(bt_world_type_revision(world, t->play.crate), t->now.type_revision);
    size_t walked = 0;
    for (baton_entity each = 0; (each = baton_next(world, t->play.crate, each));) walked++;
    assert_int_equal(walked, count);
    walked = 0;
    for (const bt_row *row = bt_world_newest_row(world); row; row = row->older, walked++) {
        assert_true(!row->older || row->older->changed < row->changed);
    }
    assert_int_equal(walked, count + 3);
}

static void check_notices_and_despawns(const trial *t) {
    size_t count;
    const bt_despawn *despawns = bt_world_despawns(t->play.world, 0, &count);
    assert_int_equal(bt_world_notice_count(t->play.world), t->now.notice_count);
    size_t seen = 0;
    bt_notice notice;
    for (size_t i = 0; bt_world_take_notice(t->play.world, &notice); i++) {
        assert_int_equal(notice.entity, t->now.notices[i].entity);
        assert_int_equal(notice.spawned, t->now.notices[i].spawned);
        if (notice.spawned) continue;
        size_t later;
        assert_int_equal(despawns[seen].id, notice.entity);
        (void)bt_world_despawns(t->play.world, despawns[seen++].revision, &later);
        assert_int_equal(later, count - seen);
    }
    assert_int_equal(seen, count);
}

TEST(the_world_follows_the_model_through_nested_undoing) {
    trial *t = test_malloc(sizeof *t);
    for (uint64_t seed = 1; seed <= 12; seed++) {
        memset(t, 0, sizeof *t);
        baton_random_seed(&t->random, seed);
        game_start(&t->play, 0);
        bt_world_keep_notices(t->play.world);
        bt_world_keep_despawns(t->play.world);
        for (int i = 1; i < 3; i++) t->players[i] = add_player(&t->play);
        for (int i = 0; i < STEPS; i++) {
            step(t);
            check_world(t);
        }
        bt_world_end_tick(t->play.world);
        check_notices_and_despawns(t);
        game_end(&t->play);
    }
    test_free(t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_world_follows_the_model_through_nested_undoing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
