/* Attaching to a session, and passing each of its hooks on to the parts that need it. */
#include "base/error.h"
#include "base/sized.h"
#include "play/state.h"
#include "session/state.h"

static void destroy(bt_play *play) {
    bt_step_end(play);
    bt_free(play->allocator, play);
}

static bool on_message(bt_play *play, bt_member *member, bt_message_kind kind, bt_reader *reader) {
    (void)play, (void)member, (void)kind, (void)reader;
    return false;
}

static void received(bt_play *play) {
    (void)play;
}

static void send_messages(bt_play *play) {
    (void)play;
}

static void begin_tick(bt_play *play) {
    bt_controllers_begin_tick(play);
    play->phase = BT_PLAY_SAMPLING;
}

static bool take_first(bt_play *play, baton_event *event) {
    if (play->phase == BT_PLAY_SAMPLING) {
        if (bt_controllers_take_event(play, event)) return true;
        play->phase = BT_PLAY_STEPPING;
    }
    if (play->phase == BT_PLAY_STEPPING) play->phase = BT_PLAY_TICK_DUE;
    return false;
}

/* The game has heard of what the steps spawned by the time of its tick. */
static bool take_later(bt_play *play, baton_event *event) {
    if (play->phase != BT_PLAY_TICK_DUE) return false;
    play->phase = BT_PLAY_IDLE;
    event->kind = BATON_EVENT_TICK;
    event->number = play->session->ticker.tick;
    return true;
}

static void finish_event(bt_play *play) {
    bt_step_end(play);
}

static void cut_short(bt_play *play) {
    play->phase = BT_PLAY_IDLE;
}

static void end_tick(bt_play *play) {
    (void)play;
}

baton_result bt_play_of(const baton_session *session, bt_play **play) {
    if (!session) return BT_FAIL(BATON_ERROR_ARGUMENT, "the session is NULL.");
    *play = session->play;
    if (*play) return BATON_OK;
    return BT_FAIL(BATON_ERROR_STATE,
                   "this session has no input or steps. Call baton_attach_play first.");
}

baton_result baton_attach_play(baton_session *session, const baton_play_config *config) {
    BT_REQUIRE(session);
    baton_play_config given = {0};
    if (config) BT_TRY(bt_sized_read(&given, sizeof given, config, "baton_play_config"));
    if (session->play) return BT_FAIL(BATON_ERROR_STATE, "this session has play already.");
    bt_play *play = bt_allocate(&session->allocator, 1, sizeof *play);
    if (!play) return BATON_ERROR_MEMORY;
    play->hooks = (bt_play_hooks){.destroy = destroy,
                                  .on_message = on_message,
                                  .received = received,
                                  .send = send_messages,
                                  .begin_tick = begin_tick,
                                  .take_first = take_first,
                                  .take_later = take_later,
                                  .finish_event = finish_event,
                                  .cut_short = cut_short,
                                  .end_tick = end_tick};
    play->session = session;
    play->world = session->world;
    play->allocator = &session->allocator;
    play->layout = bt_world_layout(session->world);
    play->config = given;
    bt_controllers_start(play);
    session->play = play;
    return BATON_OK;
}
