/* A file is anyone's, so each item is checked as a message would be. One that is not sound ends the
 * replay there. */
#include "base/error.h"
#include "base/sized.h"
#include "play/changes.h"
#include "play/reel.h"
#include "play/state.h"
#include "session/drawn.h"
#include "session/state.h"
#include "world/ids.h"
#include "world/receiving.h"

#include <string.h>

void bt_playback_destroy(bt_play *play) {
    if (!play->playback) return;
    bt_writer_free(&play->playback->unpacked);
    bt_writer_free(&play->playback->workspace);
    bt_free(play->allocator, play->playback);
}

static baton_result play_changes(const bt_play *play, bt_reader *items) {
    bt_reader reader = *items;
    bt_changes_check(items, play->layout, false);
    return items->failed ? BATON_ERROR_DATA : bt_changes_apply(play->world, &reader);
}

static baton_result play_self(const bt_play *play, bt_reader *items) {
    baton_session *session = play->session;
    session->self.seat = bt_read_id(items);
    session->self.player = bt_read_id(items);
    bt_world_become_viewer(play->world, session->self.player);
    return BATON_OK;
}

static baton_result play_match(bt_play *play, bt_reader *items) {
    bt_match_terms terms = bt_match_terms_read(items);
    uint64_t tick = bt_read_at_most(items, BT_NO_TICK / 2);
    bt_span state = bt_read_blob(items, SIZE_MAX);
    if (items->failed) return BATON_ERROR_DATA;
    memset(play->playback->lanes, 0, sizeof play->playback->lanes);
    bt_match_lanes_clear(&play->match->lanes);
    if (!terms.number) bt_match_stop(play);
    BT_TRY(bt_state_apply(&play->match->scope, state, terms.number != 0));
    return terms.number ? bt_match_seat(play, &terms, tick) : BATON_OK;
}

static baton_result play_edit(const bt_play *play, bt_reader *items) {
    const uint8_t *start = items->at;
    bt_match_edit_check(items, play->layout);
    if (items->failed) return BATON_ERROR_DATA;
    bt_span changes = {start, (size_t)(items->at - start)};
    return bt_add_edit(&play->match->lanes, play->allocator, play->match->tick + 1, changes);
}

static void read_lane(const bt_input_layout *layout, bt_reader *items, bt_recorded_lane *lane) {
    unsigned head = bt_read_u8(items);
    if (head & BT_TURN_NAMES_PLAYER) lane->player = bt_read_id(items);
    lane->sample.count = head & ~(unsigned)BT_TURN_NAMES_PLAYER;
    if (lane->sample.count > BATON_MAX_CONTROLLERS) bt_reader_fail(items);
    for (uint32_t i = 0; i < lane->sample.count && !items->failed; i++) {
        uint8_t *input = lane->sample.inputs + ((size_t)i * layout->bytes);
        bt_read_bytes(items, input, layout->bytes);
        if (!bt_input_is_valid(layout, input)) bt_reader_fail(items);
    }
}

/* Each lane is leased for the one tick. */
static baton_result play_turn(bt_play *play, bt_reader *items) {
    bt_match *match = play->match;
    unsigned changed = bt_read_u8(items);
    uint64_t tick = match->tick + 1;
    for (size_t i = 0; i < BATON_MAX_MATCH_PLAYERS; i++) {
        bt_recorded_lane *recorded = &play->playback->lanes[i];
        if (changed >> i & 1) read_lane(&play->layout->input, items, recorded);
        if (items->failed) return BATON_ERROR_DATA;
        bt_player_lane *lane = &match->lanes.of[i];
        lane->lease =
            (bt_lease){recorded->sample.count ? recorded->player : 0, 0, tick, BT_NO_TICK};
        lane->log.newest = tick - 1;
        bt_input_log_add(&lane->log, (bt_sample){recorded->sample.inputs, recorded->sample.count});
    }
    match->goal = match->clock = match->edits_known = match->safe = tick;
    bt_match_begin_passes(play);
    return BATON_OK;
}

static void note_divergence(bt_playback *playback) {
    if (!playback->status.diverged_tick) playback->status.diverged_tick = playback->status.tick + 1;
}

static baton_result play_check(const bt_play *play, bt_reader *items) {
    bt_match *match = play->match;
    if (bt_read_uint(items, sizeof(uint32_t)) ==
        bt_match_hash(match, bt_saved_tick(match, match->tick))) {
        play->playback->status.checksums++;
    } else {
        note_divergence(play->playback);
    }
    return BATON_OK;
}

static void play_tick(const bt_play *play, bt_reader *items) {
    baton_session *session = play->session;
    uint64_t tick = session->shown.tick + (uint64_t)bt_unzigzag(bt_read_varint(items));
    session->shown.term += tick < session->shown.tick;
    session->shown.tick = tick & INT64_MAX;
    session->shown.time_us = session->now_us;
    session->ticker.tick = ++play->playback->status.tick;
    if (play->playback->status.tick == 1) {
        session->news.run = bt_record_number(&session->books, BT_RECORD_RUN);
    }
    bt_drawn_note_state(session);
}

static baton_result play_item(bt_play *play, bt_item item, bt_reader *items) {
    bool in_match = play->match && play->match->terms.number;
    switch (item) {
    case BT_ITEM_CHANGES: return play_changes(play, items);
    case BT_ITEM_SELF: return play_self(play, items);
    case BT_ITEM_MATCH: return play->match ? play_match(play, items) : BATON_ERROR_DATA;
    case BT_ITEM_EDIT: return in_match ? play_edit(play, items) : BATON_ERROR_DATA;
    case BT_ITEM_TURN: return in_match ? play_turn(play, items) : BATON_ERROR_DATA;
    case BT_ITEM_CHECK: return in_match ? play_check(play, items) : BATON_ERROR_DATA;
    default: return BATON_ERROR_DATA;
    }
}

static baton_result fetch_items(bt_playback *playback) {
    while (!playback->items.left) {
        bt_chunk chunk;
        if (!bt_reel_read_chunk(&playback->file, &chunk)) return BATON_ERROR_DATA;
        BT_TRY(bt_chunk_unpack(&chunk, &playback->workspace, &playback->unpacked));
        playback->items = bt_reader_over(playback->unpacked.data, playback->unpacked.length);
    }
    return BATON_OK;
}

bool bt_playback_take_step(bt_play *play, baton_event *event) {
    bt_playback *playback = play->playback;
    bt_reader *items = &playback->items;
    while (playback->status.tick < playback->status.ticks) {
        if (play->match && bt_match_take_step(play, event)) return true;
        baton_result result = fetch_items(playback);
        bt_item item = (bt_item)bt_read_u8(items);
        if (result == BATON_OK && item == BT_ITEM_TICK) {
            play_tick(play, items);
            return false;
        }
        if (result == BATON_OK) result = play_item(play, item, items);
        if (bt_match_succeeds(play, result) && !items->failed) continue;
        note_divergence(playback);
        playback->status.ticks = playback->status.tick;
    }
    return false;
}

bool bt_playback_end_tick(bt_play *play) {
    bt_playback *playback = play->playback;
    baton_session *session = play->session;
    playback->ends = playback->status.tick >= playback->status.ticks;
    if (playback->status.tick < playback->wanted_tick && !playback->ends) return false;
    session->playback = playback->ends ? BT_PLAYBACK_STOPPED : BT_PLAYBACK_TIMED;
    return true;
}

bool bt_playback_take_news(bt_play *play, baton_event *event) {
    if (!play->playback->ends) return false;
    play->playback->ends = false;
    event->kind = BATON_EVENT_REPLAY_ENDED;
    event->number = play->playback->status.tick;
    return true;
}

baton_result baton_describe_replay(const void *data, size_t length, baton_replay_label *label) {
    BT_REQUIRE(data);
    bt_reader file = bt_reader_over(data, length);
    bt_reel_label read;
    BT_TRY(bt_reel_read_label(&file, &read));
    return bt_sized_write(label, &read.given, sizeof read.given, "baton_replay_label");
}

static baton_result load(baton_session *session, const bt_reel_label *label, bt_reader file,
                         const char *build) {
    BT_TRY(bt_world_compare_schema(session->world, label->schema, "this build", "the replay"));
    if (build && strcmp(build, label->given.build) != 0) {
        return BT_FAIL(BATON_ERROR_SCHEMA,
                       "it was recorded by the build \"%s\", and this is \"%.63s\".",
                       label->given.build, build);
    }
    BT_TRY(baton_attach_play(session, NULL));
    bt_playback *playback = session->play->playback =
        bt_allocate(&session->allocator, 1, sizeof *playback);
    if (!playback) return BATON_ERROR_MEMORY;
    playback->start = playback->file = file;
    playback->unpacked = playback->workspace = bt_writer_growing(&session->allocator);
    for (bt_chunk chunk; bt_reel_read_chunk(&file, &chunk);) {
        playback->status.ticks += chunk.ticks;
        playback->status.finished = chunk.last;
    }
    playback->status.lost_bytes = file.left;
    session->rules.tick_rate_hz = label->tick_rate_hz;
    session->rules.send_rate_hz = label->send_rate_hz;
    session->shown.term = 1;
    session->playback = BT_PLAYBACK_TIMED;
    bt_news_start(session);
    return BATON_OK;
}

baton_result baton_play_replay(const baton_session_config *config, const void *data, size_t length,
                               const char *build, baton_session **session) {
    BT_REQUIRE(session);
    *session = NULL;
    BT_REQUIRE(data);
    bt_reader file = bt_reader_over(data, length);
    bt_reel_label label;
    baton_session *made;
    BT_TRY(bt_reel_read_label(&file, &label));
    BT_TRY(bt_session_create_empty(config, &made));
    baton_result result = load(made, &label, file, build);
    if (result == BATON_OK) {
        *session = made;
    } else {
        baton_session_destroy(made);
    }
    return result;
}

static baton_result find_playback(const baton_session *session, bt_playback **playback) {
    BT_REQUIRE(session);
    *playback = session->play ? session->play->playback : NULL;
    return *playback ? BATON_OK : BT_FAIL(BATON_ERROR_STATE, "this session is not a replay.");
}

static baton_result go_to_start(bt_play *play) {
    bt_playback *playback = play->playback;
    if (play->match) bt_match_stop(play);
    for (bt_row *row = bt_world_newest_row(play->world), *older; row; row = older) {
        older = row->older;
        if (row->id != BATON_SHARED) BT_TRY(bt_world_remove(play->world, row));
    }
    playback->file = playback->start;
    playback->items = bt_reader_over("", 0);
    playback->status.tick = playback->status.checksums = play->session->shown.tick = 0;
    play->session->shown.term++;
    play->session->news.run = 0; /* As the empty books have it, so that it is no news. */
    return BATON_OK;
}

baton_result baton_seek_replay(baton_session *session, uint64_t tick) {
    bt_playback *playback;
    BT_TRY(find_playback(session, &playback));
    if (session->play->step.entity) return BT_FAIL(BATON_ERROR_STATE, "a step cannot seek.");
    if (tick <= playback->status.tick) BT_TRY(go_to_start(session->play));
    playback->wanted_tick = tick;
    session->playback = BT_PLAYBACK_HURRIED;
    return BATON_OK;
}

baton_result baton_get_replay_status(const baton_session *session, baton_replay_status *status) {
    bt_playback *playback;
    BT_TRY(find_playback(session, &playback));
    return bt_sized_write(status, &playback->status, sizeof playback->status,
                          "baton_replay_status");
}
