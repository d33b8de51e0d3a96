#include "takeover_game.h"

#include <math.h>
#include <string.h>

#include "must.h"

enum {
    PROPS_IN_A_ROW = 100,
    PROPS_PER_WALKER = 10
};

static const double precision_m = 0.01;

static baton_field add_count(baton_schema *schema, baton_type type, const char *name) {
    const baton_field_config count = {.size = sizeof count, .name = name, .kind = BATON_KIND_INT};
    baton_field field;
    must(baton_schema_add_field(schema, type, &count, &field));
    return field;
}

yard yard_create(size_t props) {
    const baton_type_config prop = {.size = sizeof prop, .name = "prop"};
    const baton_field_config position = {.size = sizeof position,
                                         .name = "position",
                                         .kind = BATON_KIND_VEC2,
                                         .precision = precision_m,
                                         .position = 1};
    yard game = {.props = props};
    must(baton_schema_create(NULL, &game.schema));
    must(baton_schema_add_type(game.schema, &prop, &game.prop));
    must(baton_schema_add_field(game.schema, game.prop, &position, &game.position));
    game.played = add_count(game.schema, BATON_TYPE_SHARED, "played");
    game.requests_run = add_count(game.schema, BATON_TYPE_PLAYER, "requests_run");
    return game;
}

void yard_destroy(yard *game) {
    baton_schema_destroy(game->schema);
    *game = (yard){0};
}

int64_t yard_ticks_played(const yard *game, const baton_world *world) {
    int64_t played;
    must(baton_get_int(world, BATON_SHARED, game->played, &played));
    return played;
}

int64_t yard_requests_run(const yard *game, const baton_world *world, baton_player sender) {
    int64_t run;
    must(baton_get_int(world, sender, game->requests_run, &run));
    return run;
}

static bool walks(size_t index) {
    return index % PROPS_PER_WALKER == 0;
}

/* At 60 ticks a second, a walker makes 3 m/s. */
static baton_vec2 place_of(size_t index, int64_t played) {
    const double spacing_m = 5;
    const double radius_m = 2;
    const double radians_per_tick = 0.025;
    size_t row = index / PROPS_IN_A_ROW;
    baton_vec2 place = {spacing_m * (double)(index % PROPS_IN_A_ROW), spacing_m * (double)row};
    if (!walks(index)) return place;
    double angle = (double)index + radians_per_tick * (double)played;
    return (baton_vec2){place.x + radius_m * cos(angle), place.y + radius_m * sin(angle)};
}

static void lay_out(const yard *game, baton_world *world) {
    for (size_t index = 0; index < game->props; index++) {
        baton_entity prop;
        baton_vec2 place = place_of(index, 0);
        must(baton_spawn(world, game->prop, 0, &prop));
        must(baton_set_vec2(world, prop, game->position, &place));
    }
}

static void play_tick(const yard *game, baton_world *world) {
    int64_t played = yard_ticks_played(game, world) + 1;
    must(baton_set_int(world, BATON_SHARED, game->played, played));
    size_t index = 0;
    for (baton_entity prop = 0; (prop = baton_next(world, game->prop, prop)); index++) {
        if (!walks(index)) continue;
        baton_vec2 place = place_of(index, played);
        must(baton_set_vec2(world, prop, game->position, &place));
    }
}

static void run_request(const yard *game, baton_session *session, const baton_event *request) {
    baton_world *world = baton_session_world(session);
    int64_t run = yard_requests_run(game, world, request->player);
    if (request->length == sizeof run && memcmp(request->data, &run, sizeof run) == 0) {
        must(baton_set_int(world, request->player, game->requests_run, run + 1));
    } else {
        must(baton_refuse(session, "a request came twice, or the one before it was lost"));
    }
}

void yard_play(const yard *game, baton_session *session, const baton_event *event) {
    baton_world *world = baton_session_world(session);
    if (event->kind == BATON_EVENT_CREATED) lay_out(game, world);
    if (event->kind == BATON_EVENT_TICK && baton_is_host(session)) play_tick(game, world);
    if (event->kind == BATON_EVENT_REQUEST) run_request(game, session, event);
}

bool yard_is_whole(const yard *game, baton_world *world) {
    /* A value is rounded by up to half a step, and a hair more in floating point. */
    const double tolerance_m = 0.5001 * precision_m;
    if (baton_count(world, game->prop) != game->props) return false;
    int64_t played = yard_ticks_played(game, world);
    size_t index = 0;
    for (baton_entity prop = 0; (prop = baton_next(world, game->prop, prop)); index++) {
        baton_vec2 sent = place_of(index, played);
        baton_vec2 shown;
        must(baton_get_vec2(world, prop, game->position, &shown));
        if (fabs(shown.x - sent.x) > tolerance_m || fabs(shown.y - sent.y) > tolerance_m)
            return false;
    }
    return true;
}
