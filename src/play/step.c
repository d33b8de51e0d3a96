/* A step lasts from its event to the next poll, and its rights last as long. */
#include "play/step.h"

#include "base/error.h"
#include "base/sized.h"
#include "play/state.h"
#include "session/state.h"

void bt_step_begin(bt_play *play, const bt_step *step, baton_event *event) {
    const bt_row *row = bt_world_row(play->world, step->entity);
    play->step = *step;
    play->step.controller = bt_controller_of(row);
    play->step.owner = row->owner;
    play->session->in_match_step = bt_type_rolls_back(row->type);
    bt_world_set_rights(play->world, step->rights, play);
    event->kind = BATON_EVENT_STEP;
    event->entity = row->id;
    event->type = row->type->id;
    event->player = row->owner;
    event->number = step->number;
}

void bt_step_end(bt_play *play) {
    if (!play->step.entity) return;
    bt_world_keep_groups(play->world);
    bt_world_set_rights(play->world, NULL, NULL);
    play->step.entity = 0;
    play->session->in_match_step = false;
}

static baton_result find_stepping(const baton_session *session, bt_play **play) {
    BT_TRY(bt_play_of(session, play));
    if ((*play)->step.entity) return BATON_OK;
    return BT_FAIL(BATON_ERROR_STATE, "no step is running. Ask while handling BATON_EVENT_STEP.");
}

baton_result baton_describe_step(const baton_session *session, baton_step_info *info) {
    bt_play *play;
    BT_TRY(find_stepping(session, &play));
    baton_step_info ours = {.seconds = 1 / (double)session->rules.tick_rate_hz,
                            .number = play->step.number,
                            .seed = play->step.seed,
                            .again = play->step.again,
                            .controller = play->step.controller};
    return bt_sized_write(info, &ours, sizeof ours, "baton_step_info");
}

baton_result baton_get_input(const baton_session *session, baton_input input, baton_value *value) {
    BT_REQUIRE(value);
    *value = (baton_value){0};
    bt_play *play;
    const bt_input_field *field;
    BT_TRY(find_stepping(session, &play));
    const bt_input_layout *layout = &play->layout->input;
    BT_TRY(bt_find_input(layout, input, &field));
    *value = bt_input_get(field, bt_sample_input(layout, play->step.sample, play->step.controller));
    return BATON_OK;
}
