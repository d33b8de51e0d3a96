/* Carrying and building. A player asks, and the host decides. */
#ifndef RAFT_HANDS_H
#define RAFT_HANDS_H

#include "raft/game/game.h"

/* A free side of a hull part. */
typedef struct berth {
    baton_entity part;
    uint32_t socket;
} berth;

/* Where a part of that kind would lie there. */
place berth_place(const game *self, berth spot, const kind *held);
bool berth_is_free(const game *self, berth spot);
/* The free one nearest to a point, if that is close; its `part` is 0 otherwise. */
berth berth_near(const game *self, cpVect point);

/* Each does nothing while an earlier request is unanswered. */
void hands_ask(game *self, const char *request);
void hands_grab(game *self, baton_entity part);
/* A paddle is hinged. Anything else is welded, to all that it touches. */
void hands_fit(game *self, berth spot);
void hands_detach(game *self, baton_entity part);

/* On the host. Each returns NULL, or why not. */
const char *hands_serve_grab(game *self, const baton_event *request);
const char *hands_serve_drop(game *self, const baton_event *request);
const char *hands_allow(void *context, baton_player player, const baton_edit *edit);

/* Host only. */
bool is_within_reach(const game *self, baton_player player, cpVect point);

#endif
