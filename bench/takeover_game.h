/* The game that is played through a takeover. All of it follows from two counts in the world, so
 * any host can carry it on, and any machine can check it.
 *
 * One count is of the ticks played, which says where each prop is: they stand on a grid, and a
 * tenth of them walk in circles. The other is of each player's requests that have run. */
#ifndef BENCH_TAKEOVER_GAME_H
#define BENCH_TAKEOVER_GAME_H

#include <baton/baton.h>

typedef struct yard {
    size_t props;
    baton_schema *schema;
    baton_type prop;
    baton_field position, played, requests_run;
} yard;

yard yard_create(size_t props);
void yard_destroy(yard *game);

/* Takes any event of any machine. A request's bytes are an int64_t: how many its sender made before
 * it. One that comes twice, or after a gap, is refused. */
void yard_play(const yard *game, baton_session *session, const baton_event *event);

int64_t yard_ticks_played(const yard *game, const baton_world *world);
int64_t yard_requests_run(const yard *game, const baton_world *world, baton_player sender);
/* Whether `world` has every prop, each where its count of ticks says, to within the rounding. */
bool yard_is_whole(const yard *game, baton_world *world);

#endif
