/* Two players in a match: the bytes of a frame, and Baton's own time for one that is rolled back.
 */
#include <stdio.h>
#include <stdlib.h>

#include "benchmarks.h"
#include "measure.h"
#include "must.h"
#include "party.h"
#include "results.h"

enum {
    FRAMES = 3600,
    SETTLING_FRAMES = 180,
    FRAME_US = 16667,
    STATE_WORDS = 128, /* 1 KiB. */
    FIELDS = 8,
    EMPTY_BYTES = 28
};

typedef struct setting {
    const char *name;
    party_network network;
    uint32_t input_delay;
    uint64_t frames_a_change; /* Of each player's input, on average. */
    bool in_fields;           /* Otherwise the state is a registered struct. */
} setting;

typedef struct bout {
    const setting *setting;
    party group;
    baton_type body;
    baton_field fields[FIELDS];
    baton_input buttons;
    baton_random random;
    uint64_t states[2][STATE_WORDS];
    uint64_t bytes[2], datagrams[2];
    uint64_t empties; /* The keep-alives of the spare link that a host has to its heir. */
    double frame_us[2][FRAMES];
} bout;

static baton_schema *declare(bout *self) {
    baton_schema *schema;
    must(baton_schema_create(NULL, &schema));
    baton_type_config body = {sizeof body, "Body", .mode = BATON_MODE_ROLLBACK};
    must(baton_schema_add_type(schema, &body, &self->body));
    for (size_t i = 0; i < FIELDS; i++) {
        char name[] = {(char)('a' + i), 0};
        baton_field_config field = {sizeof field, name, .kind = BATON_KIND_INT};
        must(baton_schema_add_field(schema, self->body, &field, &self->fields[i]));
    }
    baton_field_config buttons = {sizeof buttons, "buttons", BATON_KIND_INT, .int_max = UINT16_MAX};
    must(baton_schema_add_input(schema, &buttons, &self->buttons));
    return schema;
}

static void play(bout *self, size_t side, const baton_event *event) {
    baton_session *session = self->group.members[side].session;
    baton_value buttons = {BATON_KIND_INT, .as.integer = 0};
    if (event->kind == BATON_EVENT_DESYNC || event->kind == BATON_EVENT_ENDED) give_up(event->text);
    if (event->kind == BATON_EVENT_INPUT &&
        baton_random_below(&self->random, self->setting->frames_a_change) == 0) {
        buttons.as.integer = (int64_t)baton_random_below(&self->random, UINT16_MAX + 1);
        must(baton_set_input(session, 1, self->buttons, &buttons));
    }
    if (event->kind != BATON_EVENT_STEP) return;
    must(baton_get_input(session, self->buttons, &buttons));
    if (self->setting->in_fields) {
        must(baton_set_int(baton_session_world(session), event->entity,
                           self->fields[event->number % FIELDS],
                           buttons.as.integer + (int64_t)event->number));
    } else {
        self->states[side][event->number % STATE_WORDS] += (uint64_t)buttons.as.integer;
    }
}

static void run_frames(bout *self, size_t frames) {
    for (size_t frame = 0; frame < frames; frame++) {
        for (size_t side = 0; side < 2; side++) {
            baton_session *session = self->group.members[side].session;
            double start_us = thread_cpu_us();
            must(baton_receive(session));
            for (baton_event event; baton_poll(session, &event);) play(self, side, &event);
            must(baton_send(session));
            self->frame_us[side][frame] = thread_cpu_us() - start_us;
            baton_sim_advance(self->group.sim, (FRAME_US + side) / 2);
        }
    }
}

static bool count(void *context, baton_machine from, baton_machine to,
                  const baton_datagram *datagram) {
    (void)to;
    bout *self = context;
    size_t side = from != self->group.members[0].machine;
    self->bytes[side] += datagram->length;
    ++*(datagram->length > EMPTY_BYTES ? &self->datagrams[side] : &self->empties);
    return true;
}

static bout *fight(const setting *chosen) {
    bout *self = must_allocate(1, sizeof *self);
    self->setting = chosen;
    baton_random_seed(&self->random, 1);
    baton_schema *schema = declare(self);
    baton_session_config config = {.size = sizeof config, .schema = schema};
    self->group = party_gather(&config, 2, BATON_MEMBER_PLAYER, &chosen->network, 1);
    baton_schema_destroy(schema);
    baton_session *host = self->group.members[0].session;
    for (size_t side = 0; side < 2; side++) {
        baton_session *session = self->group.members[side].session;
        baton_play_config rules = {sizeof rules, chosen->input_delay, .no_audit = true};
        must(baton_attach_play(session, &rules));
        if (!chosen->in_fields) {
            must(baton_register_state(session, BATON_MODE_ROLLBACK, "state", self->states[side],
                                      sizeof self->states[side]));
        }
        for (size_t i = 0; i < (chosen->in_fields ? STATE_WORDS / FIELDS / 2 : 1); i++)
            must(baton_spawn(baton_session_world(host), self->body, baton_me(session), NULL));
    }
    run_frames(self, SETTLING_FRAMES);
    must(baton_start_match(host));
    run_frames(self, SETTLING_FRAMES);
    baton_sim_set_tap(self->group.sim, count, self);
    run_frames(self, FRAMES);
    baton_match_status status = {.size = sizeof status};
    must(baton_get_match_status(host, &status));
    if (status.checked_tick < FRAMES * 9 / 10) give_up("the match did not keep up.");
    return self;
}

static bool print_bytes(const setting *chosen) {
    bout *self = fight(chosen);
    double bytes = (double)(self->bytes[0] > self->bytes[1] ? self->bytes[0] : self->bytes[1]);
    double datagrams = fmax((double)self->datagrams[0], (double)self->datagrams[1]);
    bool clean = chosen->network.loss == 0;
    const result rows[] = {
        {"bytes", chosen->name, bytes / FRAMES, clean ? 44 : NO_TARGET, "GekkoNet 78 to 96"},
        {"datagrams", chosen->name, datagrams / FRAMES, clean ? 1 : NO_TARGET, "GekkoNet 4"},
        {"keep-alive", chosen->name, (double)self->empties / 2 / FRAMES, NO_TARGET, NULL}};
    bool met = true;
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) met = results_print(&rows[i]) && met;
    party_disband(&self->group);
    free(self);
    return met;
}

static bool print_time(const setting *chosen) {
    bout *self = fight(chosen);
    bool met = true;
    for (size_t side = 0; side < 2; side++) {
        baton_match_status status = {.size = sizeof status};
        must(baton_get_match_status(self->group.members[side].session, &status));
        double total_us = 0;
        for (size_t frame = 0; frame < FRAMES; frame++) total_us += self->frame_us[side][frame];
        char name[64];
        (void)snprintf(name, sizeof name, "%s, %.1f deep", chosen->name, status.mean_depth);
        met = results_print(&(result){side ? "member, us" : "host, us", name, total_us / FRAMES,
                                      chosen->in_fields ? NO_TARGET : 65.0 / 4, "GekkoNet 65"}) &&
              met;
    }
    party_disband(&self->group);
    free(self);
    return met;
}

bool bench_rollback(void) {
    static const setting traffic[] = {{"held for 8", {100, 0}, 0, 8, false},
                                      {"new each frame", {100, 0}, 0, 1, false},
                                      {"held, 5% loss", {100, 0.05}, 0, 8, false}};
    static const setting work[] = {{"struct", {270, 0}, BATON_NO_INPUT_DELAY, 1, false},
                                   {"fields", {270, 0}, BATON_NO_INPUT_DELAY, 1, true}};
    results_print_heading();
    bool met = true;
    for (size_t i = 0; i < sizeof traffic / sizeof *traffic; i++)
        met = print_bytes(&traffic[i]) && met;
    for (size_t i = 0; i < sizeof work / sizeof *work; i++) met = print_time(&work[i]) && met;
    return met;
}
