/* The game may set its input at any time, so steps read a copy that is taken once a tick. */
#include "play/controllers.h"

#include "base/error.h"
#include "play/state.h"
#include "session/state.h"

#include <inttypes.h>
#include <string.h>

static uint8_t *held_by(bt_play *play, uint32_t controller) {
    return play->controllers.held + ((size_t)(controller - 1) * play->layout->input.bytes);
}

static void clear(bt_play *play, uint32_t controller) {
    memcpy(held_by(play, controller), play->layout->input.defaults, play->layout->input.bytes);
}

void bt_controllers_start(bt_play *play) {
    play->controllers.wanted = 1;
    for (uint32_t controller = 1; controller <= BATON_MAX_CONTROLLERS; controller++)
        clear(play, controller);
}

void bt_controllers_begin_tick(bt_play *play) {
    bool playing = play->session->self.player && bt_is_seated(play->session);
    play->controllers.count = playing ? play->controllers.wanted : 0;
    play->controllers.asked = 0;
}

bool bt_controllers_take_event(bt_play *play, baton_event *event) {
    bt_controllers *controllers = &play->controllers;
    const bt_input_layout *layout = &play->layout->input;
    if (controllers->asked == controllers->count || layout->field_count == 0) {
        memcpy(controllers->taken, controllers->held, (size_t)controllers->count * layout->bytes);
        return false;
    }
    event->kind = BATON_EVENT_INPUT;
    event->player = play->session->self.player;
    event->number = ++controllers->asked;
    return true;
}

uint32_t bt_controller_of(const bt_row *row) {
    int64_t named = row->type->controller ? bt_row_lane(row, row->type->controller, 0) : 0;
    return (uint32_t)BT_MIN(BT_MAX(named, 1), BATON_MAX_CONTROLLERS + 1);
}

const uint8_t *bt_sample_input(const bt_input_layout *layout, bt_sample sample,
                               uint32_t controller) {
    if (controller > sample.count) return layout->defaults;
    return sample.inputs + ((size_t)(controller - 1) * layout->bytes);
}

baton_result bt_find_input(const bt_input_layout *layout, baton_input input,
                           const bt_input_field **field) {
    if (input == 0 || input > layout->field_count) {
        return BT_FAIL(
            BATON_ERROR_ARGUMENT,
            "the schema has no input %" PRIu32 ". Use an id from baton_schema_add_input.", input);
    }
    *field = &layout->fields[input - 1];
    return BATON_OK;
}

baton_result baton_set_controllers(baton_session *session, uint32_t count) {
    bt_play *play;
    BT_TRY(bt_play_of(session, &play));
    if (count == 0 || count > BATON_MAX_CONTROLLERS) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "a machine has 1 to %d controllers, not %" PRIu32 ".",
                       BATON_MAX_CONTROLLERS, count);
    }
    play->controllers.wanted = count;
    return BATON_OK;
}

static baton_result find_controller(const baton_session *session, uint32_t controller,
                                    bt_play **play) {
    BT_TRY(bt_play_of(session, play));
    uint32_t count = BT_MAX((*play)->controllers.wanted, (*play)->controllers.count);
    if (controller > 0 && controller <= count) return BATON_OK;
    return BT_FAIL(BATON_ERROR_ARGUMENT,
                   "this machine's controllers are 1 to %" PRIu32 ", not %" PRIu32
                   ". Call baton_set_controllers for more.",
                   count, controller);
}

baton_result baton_set_input(baton_session *session, uint32_t controller, baton_input input,
                             const baton_value *value) {
    bt_play *play;
    const bt_input_field *field;
    BT_TRY(find_controller(session, controller, &play));
    BT_REQUIRE(value);
    BT_TRY(bt_find_input(&play->layout->input, input, &field));
    return bt_input_put(field, value, held_by(play, controller));
}

baton_result baton_clear_input(baton_session *session, uint32_t controller) {
    bt_play *play;
    BT_TRY(find_controller(session, controller, &play));
    clear(play, controller);
    return BATON_OK;
}
