/* What the game has been told, and what it has yet to be told. Most events are not queued: they
 * are found by comparing this with the world, so a host and a member raise them by the same code.
 */
#ifndef BT_SESSION_NEWS_H
#define BT_SESSION_NEWS_H

#include "base/id_map.h"
#include "session/messages.h"
#include "session/roster.h"
#include "session/tallies.h"
#include "world/hosting.h"

enum {
    BT_MAX_BULLETINS = 64
};

/* An event that the world cannot show. */
typedef struct bt_bulletin {
    baton_event_kind kind;
    baton_player player;
    uint64_t number;
} bt_bulletin;

typedef struct bt_news {
    bt_bulletin bulletins[BT_MAX_BULLETINS];
    size_t first_bulletin, bulletin_count;

    bool started; /* The game has been shown the world. */
    bool holding, adrift, regrouping;
    baton_entity seat; /* These two are as of the last BATON_EVENT_JOINED. */
    uint64_t visits;
    bt_roster roster;
    bt_tallies tallies;

    uint64_t record_revision, run, travels;
    char scene[BATON_MAX_SCENE_BYTES + 1];
    size_t notices_before_boundary; /* From frames before the one that brought it. */
    bt_notice held;                 /* A spawn that waits behind a boundary's event. */
    bool after_load;
    bt_id_map unseen; /* Entities that came and went during a load. */

    bt_reason text;
} bt_news;

void bt_news_free(baton_session *session);
/* The game is shown the world from here on. */
void bt_news_start(baton_session *session);
void bt_news_post(baton_session *session, baton_event_kind kind, baton_player player,
                  uint64_t number);
/* Each posts its event unless the game already knows. */
void bt_news_post_hold(baton_session *session);
void bt_news_post_side(baton_session *session);

/* False before the join, and while a load holds such news back. */
bool bt_news_tells_of_entities(const baton_session *session);

/* The sources of events, in the order in which a poll tries them. */
bool bt_news_take_bulletin(baton_session *session, baton_event *event);
bool bt_news_take_roster(baton_session *session, baton_event *event);
bool bt_news_take_world(baton_session *session, baton_event *event);
bool bt_news_take_resumption(baton_session *session, baton_event *event);

/* Whether the game has been told of every change to the roster, the scene and the run. */
bool bt_news_is_current(const baton_session *session);

#endif
