/* Playing a replay: each of the session's ticks takes the items up to the next of the recorder's.
 */
#ifndef BT_PLAY_PLAYBACK_H
#define BT_PLAY_PLAYBACK_H

#include "base/reader.h"
#include "base/writer.h"
#include "play/recorder.h"

#include <baton/events.h>
#include <baton/replay.h>

typedef struct bt_playback {
    bt_reader start, file; /* At the first chunk, and at the next. */
    bt_writer unpacked, workspace;
    bt_reader items;
    bt_recorded_lane lanes[BATON_MAX_MATCH_PLAYERS];
    uint64_t wanted_tick; /* Of a seek. */
    bool ends;            /* The game has yet to be told. */
    baton_replay_status status;
} bt_playback;

struct bt_play;

void bt_playback_destroy(struct bt_play *play);
/* The next step that this tick needs. False once the tick is in the world. */
bool bt_playback_take_step(struct bt_play *play, baton_event *event);
/* Whether the game is to have this tick's event. */
bool bt_playback_end_tick(struct bt_play *play);
bool bt_playback_take_news(struct bt_play *play, baton_event *event);

#endif
