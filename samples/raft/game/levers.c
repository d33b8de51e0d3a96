#include "raft/game/levers.h"

#include <string.h>

#include "raft/game/hands.h"
#include "raft/game/physics.h"

enum {
    BLUEPRINT_BYTES = 8192
};

typedef struct bill {
    baton_part_count kinds[MAX_KINDS];
    size_t count;
} bill;

cpVect lever_position(const game *self, lever which, double x) {
    return river_in_stop(&self->river, river_stop_near(x), which == SAVE_LEVER ? 20 : 25, -9.6);
}

cpVect slipway_position(const game *self, double x) {
    return river_in_stop(&self->river, river_stop_near(x), 24, 0);
}

/* False if nothing is saved. */
static bool find_needs(const game *self, const bill *stock, bill *needs) {
    const void *bytes;
    size_t length;
    must(baton_get_bytes(self->world, BATON_SHARED, self->ids->blueprint, &bytes, &length));
    return baton_blueprint_needs(bytes, length, stock->kinds, stock->count, needs->kinds, MAX_KINDS,
                                 &needs->count) == BATON_OK;
}

int64_t levers_price(const game *self) {
    bill stock = {.count = self->parts->count};
    for (size_t i = 0; i < stock.count; i++)
        memcpy(stock.kinds[i].kind, self->parts->kinds[i].name, sizeof stock.kinds->kind);
    for (baton_entity part = 0; (part = baton_next(self->world, self->ids->part, part));) {
        stock.kinds[part_info(self, part).kind_index].count += is_loose(self, part);
    }
    bill needs;
    if (!find_needs(self, &stock, &needs)) return 0;
    int64_t price = BASE_PRICE;
    for (size_t i = 0; i < needs.count; i++) price += PART_PRICE * (int64_t)needs.kinds[i].count;
    return price;
}

static void use_up_stock(const game *self) {
    bill all;
    find_needs(self, &(bill){0}, &all);
    for (baton_entity part = 0; (part = baton_next(self->world, self->ids->part, part));) {
        for (baton_part_count *need = all.kinds; need < all.kinds + all.count; need++) {
            if (!need->count || strcmp(need->kind, kind_of(self, part)->name) != 0 ||
                !is_loose(self, part))
                continue;
            need->count--;
            must(baton_despawn(self->world, part));
            break;
        }
    }
}

static const char *save(const game *self) {
    baton_entity raft = team_raft(self);
    if (!raft) return "Build a raft first";
    uint8_t bytes[BLUEPRINT_BYTES];
    size_t length;
    if (baton_capture_blueprint(self->world, raft, bytes, sizeof bytes, &length, NULL) != BATON_OK)
        return "The raft is too large to save";
    must(baton_set_bytes(self->world, BATON_SHARED, self->ids->blueprint, bytes, length));
    must(baton_message(self->session, 0, "The raft is saved", NULL, 0));
    return NULL;
}

/* A refusal undoes whatever was written, so there is no need to check everything first. */
static const char *rebuild(const game *self, cpVect slipway) {
    int64_t price = levers_price(self);
    int64_t money = team_int(self, self->ids->money);
    if (!price) return "Save a raft first";
    if (price > money) return "The team cannot afford it";
    if (physics_part_near(self, slipway, 4, HULL)) return "The slipway is not clear";
    must(baton_set_int(self->world, BATON_SHARED, self->ids->money, money - price));
    use_up_stock(self);

    const void *bytes;
    size_t length;
    must(baton_get_bytes(self->world, BATON_SHARED, self->ids->blueprint, &bytes, &length));
    baton_pose pose = pose_of((place){slipway, 0});
    must(baton_build_blueprint(self->world, bytes, length, &pose, NULL));
    if (baton_count(self->world, self->ids->part) > MAX_PARTS) return "The river is too full";
    must(baton_message(self->session, 0, "The raft is rebuilt", NULL, 0));
    return NULL;
}

const char *levers_serve(game *self, baton_player player, lever which) {
    double x = place_now(self, walker_of(self, player)).at.x;
    if (!is_within_reach(self, player, lever_position(self, which, x)))
        return "That is out of reach";
    return which == SAVE_LEVER ? save(self) : rebuild(self, slipway_position(self, x));
}
