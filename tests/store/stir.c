/* Random play for a homestead. */
#include "homestead.h"

static uint64_t below(homestead *home, uint64_t bound) {
    return baton_random_below(&home->random, bound);
}

/* 0 if there is none. */
static baton_entity any_chest(const settler *self) {
    size_t count = baton_count(world_at(self), self->home->chest);
    baton_entity chest = 0;
    for (uint64_t left = count ? below(self->home, count) + 1 : 0; left > 0; left--) {
        chest = baton_next(world_at(self), self->home->chest, chest);
    }
    return chest;
}

static void write_scalar(const settler *self, baton_entity chest) {
    homestead *home = self->home;
    const baton_field fields[] = {home->open,  home->coins,  home->weight, home->spot,
                                  home->yaw,   home->tilt,   home->wood,   home->position,
                                  home->label, home->scroll, home->next,   home->maker};
    baton_field field = fields[below(home, sizeof fields / sizeof *fields)];
    baton_value value;
    assert_ok(baton_get(world_at(self), chest, field, &value));
    switch (value.kind) {
    case BATON_KIND_BOOL:
    case BATON_KIND_ENUM: value.as.integer = (int64_t)below(home, 2); break;
    case BATON_KIND_INT: value.as.integer = (int64_t)baton_random_next(&home->random); break;
    case BATON_KIND_STRING:
    case BATON_KIND_BYTES:
        value.as.data = "a rusty key";
        value.length = (uint32_t)below(home, 12);
        break;
    case BATON_KIND_ENTITY: value.as.id = any_chest(self); break;
    case BATON_KIND_PLAYER: value.as.id = baton_me(self->session); break;
    default:
        for (size_t i = 0; i < 4; i++)
            value.as.numbers[i] = (double)below(home, 99999) / 777 - 60.1;
    }
    assert_ok(baton_set(world_at(self), chest, field, &value));
}

static void write_container(const settler *self, baton_entity chest) {
    homestead *home = self->home;
    baton_value key = {.kind = BATON_KIND_STRING, .length = 1, .as.data = &"abc"[below(home, 3)]};
    const baton_value element[] = {
        {.kind = BATON_KIND_INT, .as.integer = (int64_t)below(home, 100)},
        {.kind = BATON_KIND_FLOAT, .as.numbers = {(double)below(home, 100) / 7}}};
    if (below(home, 4) == 0) {
        assert_ok(baton_clear(world_at(self), chest, below(home, 2) ? home->items : home->shelves));
    } else if (below(home, 2)) {
        assert_ok(baton_list_insert(world_at(self), chest, home->items, 0, element, 1));
    } else {
        assert_ok(baton_map_set(world_at(self), chest, home->shelves, &key, element, 2));
    }
}

void stir(settler *self) {
    homestead *home = self->home;
    baton_world *world = world_at(self);
    baton_entity chest = any_chest(self);
    uint64_t draw = chest ? below(home, 24) : 0;
    assert_ok(baton_begin_writes(world));
    if (draw < 3) {
        assert_ok(baton_spawn(world, home->chest, 0, NULL));
    } else if (draw < 5) {
        assert_ok(baton_despawn(world, chest));
    } else if (draw == 5) {
        assert_ok(baton_set_owner(world, chest, below(home, 2) ? baton_me(self->session) : 0));
    } else if (draw == 6) {
        set_int_at(self, BATON_SHARED, home->days, (int64_t)below(home, 1000));
    } else {
        (draw < 12 ? write_container : write_scalar)(self, chest);
    }
    assert_ok(below(home, 8) ? baton_keep_writes(world) : baton_undo_writes(world));
}
