#include "raft/game/choice.h"

#include "raft/game/physics.h"

choice choice_now(const game *self) {
    choice now = {.lever = LEVERS};
    baton_entity walker = walker_of(self, baton_me(self->session));
    if (!walker || self->holding) return now;
    place stand = place_now(self, walker);
    cpVect aim = out_of(stand, cpv(1, 0));
    now.held = held_by(self, walker);
    if (now.held) {
        now.spot = berth_near(self, aim);
        return now;
    }
    for (lever each = SAVE_LEVER; each < LEVERS; each++) {
        if (cpvnear(lever_position(self, each, stand.at.x), stand.at, 1.8)) now.lever = each;
    }
    if (now.lever == LEVERS) now.loose = physics_part_near(self, aim, 1, LOOSE);
    now.fixed = physics_part_near(self, aim, 0.3, HULL);
    return now;
}

void choice_use(game *self) {
    choice now = choice_now(self);
    if (now.spot.part) hands_fit(self, now.spot);
    if (now.loose) hands_grab(self, now.loose);
    if (now.lever != LEVERS) hands_ask(self, now.lever == SAVE_LEVER ? "save" : "rebuild");
}

void choice_undo(game *self) {
    choice now = choice_now(self);
    if (now.held) hands_ask(self, "drop");
    if (now.fixed) hands_detach(self, now.fixed);
}
