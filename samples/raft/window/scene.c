#include "raft/window/scene.h"

#include "raft/game/choice.h"
#include "raft/game/walker.h"
#include "raft/window/scenery.h"

static const uint32_t SHIRTS[MAX_CREW] = {0xE8503FFF, 0x3F6FE8FF, 0x9B4FD1FF, 0x22A862FF};
static const uint32_t SKIN = 0xF0C29AFF;
static const cpVect SUN = {0.1, 0.14};

static place place_drawn(const game *play, baton_entity entity) {
    baton_pose pose;
    baton_get_drawn_pose(play->session, entity, &pose);
    return place_of(pose);
}

static void draw_part(const canvas *view, const kind *part, place at) {
    uint32_t colour = part->colour << 8 | 0xFF;
    if (part->category == PADDLE) {
        paint_box(view, at, cpv(0.3, 0), cpv(PADDLE_LENGTH - 0.5, 0.14), shade(colour, -0.3));
        paint_box(view, at, cpv(-0.5, 0), cpv(0.8, 0.42), colour);
    } else if (part->category == BUMPER) {
        paint_box(view, at, cpvzero, cpv(1, 1), 0x6B4A2BFF);
        paint_disc(view, at.at, 0.48, shade(colour, -0.3));
        paint_disc(view, at.at, 0.4, colour);
        paint_disc(view, at.at, 0.18, shade(colour, -0.3));
    } else {
        paint_box(view, at, cpvzero, cpv(1, 1), shade(colour, -0.4));
        for (int board = -1; board <= 1; board++) {
            paint_box(view, at, cpv(0, 0.32 * board), cpv(0.94, 0.28), shade(colour, 0.06 * board));
        }
    }
}

/* What is welded has a frame round it, which tells a raft from the parts that drift against it. */
static void draw_parts(const canvas *view, const game *play) {
    for (int layer = 0; layer < 3; layer++) {
        for (const island *each = play->islands; each < play->islands + play->island_count;
             each++) {
            for (size_t i = 0; each->body && i < each->info.part_count; i++) {
                place at = place_drawn(play, each->parts[i]);
                const kind *what = kind_of(play, each->parts[i]);
                if (layer == 0)
                    paint_box(view, (place){cpvadd(at.at, cpvmult(SUN, 1.5)), at.angle}, cpvzero,
                              size_of(what), SHADOW);
                if (layer == 1 && each->info.part_count > 1)
                    paint_box(view, at, cpvzero, cpv(1.2, 1.2), 0x3D2814FF);
                if (layer == 2) draw_part(view, what, at);
            }
        }
    }
}

static void draw_hat(const canvas *view, place head, hat worn) {
    static const uint32_t colours[HATS] = {0x5A3A22FF, 0xFFD21FFF, 0xEBD596FF, 0x23252BFF};
    if (worn == STRAW_HAT) paint_disc(view, head.at, 0.57, shade(colours[worn], -0.1));
    if (worn == HARD_HAT)
        paint_box(view, head, cpv(0.3, 0), cpv(0.32, 0.49), shade(colours[worn], -0.15));
    if (worn == PIRATE_HAT) paint_box(view, head, cpvzero, cpv(0.3, 0.86), colours[worn]);
    paint_disc(view, out_of(head, cpv(-0.05, 0)), 0.32, colours[worn]);
    if (worn == PIRATE_HAT) paint_disc(view, head.at, 0.11, WHITE);
}

static void draw_walker(const canvas *view, const game *play, baton_entity walker) {
    baton_player player = baton_owner_of(play->world, walker);
    uint32_t shirt = SHIRTS[shirt_of(play, player)];
    place at = place_drawn(play, walker);
    baton_entity held = held_by(play, walker);
    if (!baton_parent_of(play->world, walker))
        paint_disc(view, at.at, 0.88 + (0.06 * sin(6 * view->time_s)), 0xFFFFFF60);
    paint_disc(view, at.at, 0.7, player == baton_me(play->session) ? WHITE : SHADOW);
    paint_disc(view, at.at, 0.6, shade(shirt, 0.35));
    if (held) draw_part(view, kind_of(play, held), place_drawn(play, held));

    /* The arms go out at once; the part comes when the host has agreed. */
    bool reaches =
        player == baton_me(play->session) && baton_exists(play->world, play->reaching_for);
    for (int side = -1; side <= 1; side += 2) {
        cpVect shoulder = out_of(at, cpv(0, 0.43 * side));
        cpVect hand = out_of(at, cpv(held ? 0.7 : 0.3, 0.54 * side));
        if (reaches) hand = cpvlerpconst(hand, place_drawn(play, play->reaching_for).at, 0.9);
        paint_line(view, shoulder, hand, 0.23, shirt);
        paint_disc(view, shoulder, 0.27, shirt);
        paint_disc(view, hand, 0.15, SKIN);
    }
    paint_box(view, at, cpvzero, cpv(0.62, 0.86), shirt);
    paint_disc(view, out_of(at, cpv(0.09, 0)), 0.3, SKIN);
    int64_t worn;
    baton_get_int(play->world, player, play->ids->hat, &worn);
    draw_hat(view, at, (hat)((uint64_t)worn % HATS));

    double air = 1 - (walker_breath_spent(play, walker) / BREATH_S);
    if (air < 1)
        paint_box(view, (place){at.at, 0}, cpv(0, 0.9), cpv(1.4 * fmax(air, 0), 0.16),
                  blend(0xFF4030FF, WHITE, air));
    baton_player_info info = {.size = sizeof info};
    if (player == baton_me(play->session) ||
        baton_describe_player(play->session, player, &info) != BATON_OK)
        return;
    paint_text(view, SMALL, to_screen(view, cpvadd(at.at, cpv(0, -1.8))), 0.5, WHITE,
               shirt & 0xFFFFFFC0, info.name);
}

static void draw_pit_stop(const canvas *view, const game *play) {
    place slipway = {slipway_position(play, view->camera.x), 0};
    paint_box(view, slipway, cpvzero, cpv(9, 9), 0xFFFFFF1C);
    char rebuild[32] = "Rebuild";
    int64_t price = levers_price(play);
    if (price) (void)snprintf(rebuild, sizeof rebuild, "Rebuild $%lld", (long long)price);
    for (lever each = SAVE_LEVER; each < LEVERS; each++) {
        place post = {lever_position(play, each, view->camera.x), 0};
        paint_box(view, post, cpv(0, -1.2), cpv(1.4, 3.2), 0x7A5533FF);
        paint_line(view, post.at, cpvadd(post.at, cpv(0.45, -0.45)), 0.16, 0x30343AFF);
        paint_disc(view, cpvadd(post.at, cpv(0.45, -0.45)), 0.24,
                   each == SAVE_LEVER ? 0x52D273FF : GOLD);
        paint_text(view, SMALL, to_screen(view, cpvadd(post.at, cpv(0, -2.1))), 0.5, WHITE, PANEL,
                   each == SAVE_LEVER ? "Save" : rebuild);
    }
}

static void draw_choice(const canvas *view, const game *play) {
    choice now = choice_now(play);
    uint32_t glow = 0xFFFFFF00 | (uint32_t)(110 + (40 * sin(5 * view->time_s)));
    if (now.loose)
        paint_box(view, place_drawn(play, now.loose), cpvzero, size_of(kind_of(play, now.loose)),
                  glow);
    if (!now.spot.part) return;
    /* The berth is worked out from the newest state, and must be drawn beside the drawn raft. */
    place newest = place_now(play, now.spot.part);
    place drawn = place_drawn(play, now.spot.part);
    place ghost = berth_place(play, now.spot, kind_of(play, now.held));
    ghost =
        (place){out_of(drawn, into(newest, ghost.at)), ghost.angle + drawn.angle - newest.angle};
    paint_box(view, ghost, cpvzero, size_of(kind_of(play, now.held)), glow);
}

void draw_scene(canvas *view, const game *play, double elapsed_s) {
    baton_entity me = walker_of(play, baton_me(play->session));
    if (me) {
        cpVect at = place_drawn(play, me).at;
        cpVect wanted = cpv(at.x + 3 + (6 * (1 - river_calm(at.x))),
                            cpflerp(river_middle(&play->river, at.x), at.y, 0.25));
        view->camera = cpvlerp(wanted, view->camera,
                               cpvnear(wanted, view->camera, 20) ? exp(-4 * elapsed_s) : 0);
    }
    draw_scenery(view, &play->river);
    draw_pit_stop(view, play);
    draw_parts(view, play);
    draw_choice(view, play);
    for (baton_entity walker = 0; (walker = baton_next(play->world, play->ids->walker, walker));) {
        draw_walker(view, play, walker);
    }
}
