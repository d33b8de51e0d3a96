#include "raft/window/scenery.h"

static const uint32_t SAND = 0xE6D3A0FF;
static const uint32_t SHALLOWS = 0x6CC9C6FF;
static const uint32_t DEEPS = 0x2A7FB0FF;
static const double SLICE = 0.5;

static cpVect across(const river *water, double x, double side, double inset) {
    return cpv(x, river_middle(water, x) + (side * (river_half_width(water, x) - inset)));
}

static uint32_t water_colour(double x, double light) {
    return shade(blend(DEEPS, SHALLOWS, river_calm(x)), light);
}

static void draw_slice(const canvas *view, const river *water, double x, double inset,
                       double light) {
    const cpVect corners[] = {across(water, x, 1, inset), across(water, x, -1, inset),
                              across(water, x + SLICE, -1, inset),
                              across(water, x + SLICE, 1, inset)};
    if (inset < 0) paint_polygon(view, corners, 4, SAND);
    if (inset >= 0)
        paint_fade(view, corners, 4, water_colour(x, light), water_colour(x + SLICE, light));
}

/* The same numbers for the same metre of river, in every frame. */
static baton_random dice_at(const river *water, int metre, uint64_t what) {
    baton_random random;
    baton_random_seed(&random, water->seed + ((uint64_t)metre * 4) + what);
    return random;
}

static void draw_ripple(const canvas *view, const river *water, int metre, uint64_t which) {
    baton_random dice = dice_at(water, metre, which);
    double age = fmod((view->time_s / 2.5) + baton_random_unit(&dice), 1);
    cpVect current = river_current(water, metre);
    double x = metre + (2.5 * age * current.x);
    cpVect at = across(water, x, (2 * baton_random_unit(&dice)) - 1, 1);
    uint32_t colour = 0xFFFFFF00 | (uint32_t)(70 * sin(age * CP_PI));
    if (x > 1)
        paint_line(view, at, cpvadd(at, cpvadd(cpv(0.5, 0), cpvmult(current, 0.4))), 0.07, colour);
}

static void draw_tree(const canvas *view, const river *water, int metre, uint64_t which) {
    baton_random dice = dice_at(water, metre, which);
    double radius = 0.7 + (0.9 * baton_random_unit(&dice));
    cpVect at = across(water, metre, which % 2 ? 1 : -1, -2.6 - (16 * baton_random_unit(&dice)));
    uint32_t leaves = blend(0x2F6B3CFF, 0x58923FFF, baton_random_unit(&dice));
    paint_disc(view, cpvadd(at, cpv(0.3, 0.4)), radius, SHADOW);
    paint_disc(view, at, radius, leaves);
    paint_disc(view, cpvsub(at, cpv(0.2 * radius, 0.25 * radius)), 0.62 * radius,
               shade(leaves, 0.12));
}

static void draw_rock(const canvas *view, const rock *stone) {
    cpVect corners[7];
    for (int i = 0; i < 3; i++) {
        double age = fmod(view->time_s + (i / 3.0), 1);
        paint_disc(view, cpvadd(stone->at, cpv(2.2 * age, 0)), stone->radius * (1.25 - (0.6 * age)),
                   0xFFFFFF00 | (uint32_t)(90 * (1 - age)));
    }
    for (int layer = 0; layer < 2; layer++) {
        for (int i = 0; i < 7; i++) {
            double radius =
                stone->radius * (layer ? 0.65 : 1.06) * (1 + (0.1 * sin(stone->at.x + (5 * i))));
            cpVect corner = cpvmult(cpvforangle(stone->at.y + (2 * CP_PI * i / 7)), radius);
            corners[i] = cpvadd(cpvsub(stone->at, cpv(0.12 * layer, 0.15 * layer)), corner);
        }
        paint_polygon(view, corners, 7, layer ? 0x8D949CFF : 0x5E666FFF);
    }
}

void draw_scenery(const canvas *view, const river *water) {
    int reach = (int)(view->width / view->scale / 2) + 7;
    int first = (int)view->camera.x - reach;
    int last = (int)view->camera.x + reach;
    for (int slice = 2 * (first > -1 ? first : -1); slice < 2 * last; slice++) {
        double x = slice * SLICE;
        draw_slice(view, water, x, -0.9, 0);
        if (x < 0) continue;
        draw_slice(view, water, x, 0, 0.45);
        draw_slice(view, water, x, 0.18, 0.14);
        draw_slice(view, water, x, 1.2, 0);
    }
    for (int metre = first; metre < last; metre++) {
        for (uint64_t which = 0; which < 2; which++) {
            draw_ripple(view, water, metre, which);
            draw_tree(view, water, metre, 2 + which);
        }
    }
    for (const chunk *piece = water->chunks; piece < water->chunks + CHUNKS_KEPT; piece++) {
        for (size_t i = 0; i < piece->rock_count; i++) draw_rock(view, &piece->rocks[i]);
    }
}

void draw_backdrop(canvas *view) {
    static const river backdrop = {.seed = 0x5EED};
    double x = 110 + (20 * sin(view->time_s / 12));
    view->camera = cpv(x, river_middle(&backdrop, x));
    draw_scenery(view, &backdrop);
}
