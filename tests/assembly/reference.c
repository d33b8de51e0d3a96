#include "reference.h"

#include <string.h>

model model_scatter(baton_world *world, baton_random *random) {
    static const char *const kinds[] = {"plank", "barrel", "oar"};
    model self = {0};
    for (size_t i = 0; i < MODEL_PARTS; i++) {
        baton_pose pose = random_pose(random);
        assert_ok(baton_spawn_part(world, kinds[i % 3], &pose, &self.parts[i]));
        self.roots[i] = (uint8_t)i;
    }
    return self;
}

static size_t place_of(const model *self, baton_entity part) {
    size_t place = 0;
    while (place < MODEL_PARTS - 1 && self->parts[place] != part) place++;
    return place;
}

model model_read(const baton_world *world, const baton_entity *parts) {
    model self = {0};
    memcpy(self.parts, parts, sizeof self.parts);
    for (size_t i = 0; i < MODEL_PARTS; i++) {
        baton_part_info part = {.size = sizeof part};
        assert_ok(baton_describe_part(world, parts[i], &part));
        self.roots[i] = (uint8_t)place_of(&self, part.root);
        self.carried[i] = part.carrier != 0;
        self.anchored[i] = part.anchored;
        baton_entity joined[MODEL_PARTS];
        for (size_t left = baton_joined_parts(world, parts[i], joined, MODEL_PARTS); left-- > 0;) {
            baton_joint_info joint = {.size = sizeof joint};
            assert_ok(baton_describe_joint(world, parts[i], joined[left], &joint));
            self.joints[i][place_of(&self, joined[left])] = (uint8_t)joint.kind;
        }
    }
    return self;
}

static unsigned reach_of(const model *self, size_t start, bool past_hinges) {
    unsigned reached = 1U << start;
    for (unsigned before = 0; before != reached;) {
        before = reached;
        for (size_t i = 0; i < MODEL_PARTS; i++) {
            for (size_t j = 0; (reached >> i & 1) && j < MODEL_PARTS; j++) {
                if (self->joints[i][j] == BATON_EDIT_WELD || (past_hinges && self->joints[i][j]))
                    reached |= 1U << j;
            }
        }
    }
    return reached;
}

bool model_connects(const model *self, size_t one, size_t other, bool past_hinges) {
    return reach_of(self, one, past_hinges) >> other & 1;
}

baton_edit model_random_edit(const model *self, baton_random *random, baton_edit_kind last) {
    static const baton_edit_kind kinds[] = {
        BATON_EDIT_WELD,     BATON_EDIT_WELD,     BATON_EDIT_WELD,    BATON_EDIT_HINGE,
        BATON_EDIT_CUT,      BATON_EDIT_CUT,      BATON_EDIT_CUT,     BATON_EDIT_DETACH,
        BATON_EDIT_DETACH,   BATON_EDIT_DETACH,   BATON_EDIT_CARRY,   BATON_EDIT_ANCHOR,
        BATON_EDIT_UNANCHOR, BATON_EDIT_UNANCHOR, BATON_EDIT_UNANCHOR};
    baton_edit chosen = {0};
    do {
        chosen.kind = kinds[baton_random_below(random, sizeof kinds / sizeof *kinds)];
    } while (chosen.kind > last);
    chosen.a = self->parts[baton_random_below(random, MODEL_PARTS)];
    if (chosen.kind <= BATON_EDIT_CUT)
        chosen.b = self->parts[baton_random_below(random, MODEL_PARTS)];
    if (chosen.kind == BATON_EDIT_CARRY)
        chosen.b = baton_random_below(random, 4) ? 0 : BATON_SHARED;
    if (chosen.kind == BATON_EDIT_HINGE) chosen.pivot = chosen.axis = random_pose(random).position;
    return chosen;
}

static bool apply(model *self, const baton_edit *given) {
    size_t a = place_of(self, given->a);
    size_t b = place_of(self, given->b);
    if (given->kind <= BATON_EDIT_CUT) {
        uint8_t joint = given->kind == BATON_EDIT_CUT ? 0 : (uint8_t)given->kind;
        if (a == b || (joint && self->joints[a][b] && self->joints[a][b] != joint)) return false;
        self->joints[a][b] = self->joints[b][a] = joint;
    } else if (given->kind == BATON_EDIT_DETACH) {
        for (size_t i = 0; i < MODEL_PARTS; i++) self->joints[a][i] = self->joints[i][a] = 0;
    } else if (given->kind == BATON_EDIT_CARRY) {
        self->carried[a] = given->b != 0;
    } else {
        self->anchored[a] = given->kind == BATON_EDIT_ANCHOR;
    }
    return true;
}

bool model_apply(model *self, const baton_edit *edits, size_t count) {
    model next = *self;
    for (size_t i = 0; i < count; i++) {
        if (!apply(&next, &edits[i])) return false;
    }
    int ranks[MODEL_PARTS];
    for (size_t i = 0; i < MODEL_PARTS; i++) {
        bool leads = self->roots[i] == i && reach_of(self, i, false) != 1U << i;
        ranks[i] = (100 * next.carried[i]) + (10 * leads) + next.anchored[i];
    }
    for (size_t i = 0; i < MODEL_PARTS; i++) {
        unsigned island = reach_of(&next, i, false);
        size_t best = i;
        for (size_t j = MODEL_PARTS; j-- > 0;) {
            if ((island >> j & 1) &&
                (ranks[j] > ranks[best] || (ranks[j] == ranks[best] && j < best)))
                best = j;
        }
        next.roots[i] = (uint8_t)best;
    }
    *self = next;
    return true;
}

bool model_equal(const model *one, const model *other) {
    return memcmp(one->joints, other->joints, sizeof one->joints) == 0 &&
           memcmp(one->roots, other->roots, sizeof one->roots) == 0 &&
           memcmp(one->carried, other->carried, sizeof one->carried) == 0 &&
           memcmp(one->anchored, other->anchored, sizeof one->anchored) == 0;
}
