#include "fair.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_NOTES = 4096
};

typedef struct diary {
    unsigned process;
    size_t count;
    note *notes;
} diary;

typedef struct fair {
    wares wares;
    peer_hook game;
    diary diaries[PARTY_MAX];
} fair;

static baton_type declare_type(baton_schema *schema, baton_type_config config) {
    baton_type type;
    config.size = sizeof config;
    assert_ok(baton_schema_add_type(schema, &config, &type));
    return type;
}

static baton_field declare_field(baton_schema *schema, baton_type type, baton_field_config config) {
    baton_field field;
    config.size = sizeof config;
    if (!config.kind) config.kind = BATON_KIND_INT;
    assert_ok(baton_schema_add_field(schema, type, &config, &field));
    return field;
}

static void declare_wares(wares *self, baton_schema *schema) {
    typedef baton_type_config type;
    typedef baton_field_config field;
    const baton_lifetime session = BATON_LIFETIME_SESSION;
    self->stone = declare_type(schema, (type){.name = "Stone"});
    self->relic = declare_type(schema, (type){.name = "Relic", .lifetime = BATON_LIFETIME_RUN});
    self->boat = declare_type(
        schema, (type){.name = "Boat", .lifetime = session, .on_leave = BATON_ON_LEAVE_KEEP});
    self->tool = declare_type(
        schema, (type){.name = "Tool", .lifetime = session, .on_leave = BATON_ON_LEAVE_FREE});
    self->stone_weight = declare_field(schema, self->stone, (field){.name = "weight"});
    self->boat_sail =
        declare_field(schema, self->boat, (field){.name = "sail", .writer = BATON_WRITER_OWNER});
    self->weather = declare_field(schema, BATON_TYPE_SHARED,
                                  (field){.name = "weather", .lifetime = BATON_LIFETIME_SCENE});
    self->fame = declare_field(schema, BATON_TYPE_SHARED,
                               (field){.name = "fame", .lifetime = BATON_LIFETIME_PERMANENT});
    self->motto =
        declare_field(schema, BATON_TYPE_SHARED,
                      (field){.name = "motto", .kind = BATON_KIND_STRING, .max_bytes = 16});
    self->plot = declare_field(
        schema, BATON_TYPE_SHARED,
        (field){.name = "plot", .kind = BATON_KIND_STRING, .audience = BATON_AUDIENCE_HOST});
}

party *fair_empty(network conditions) {
    party *all = party_empty(conditions);
    fair *self = calloc(1, sizeof *self);
    assert_non_null(self);
    declare_wares(&self->wares, all->market.schema);
    all->context = self;
    return all;
}

void fair_fill(party *all, size_t players) {
    if (all->count == 0) host(fair_add(all, BATON_MEMBER_PLAYER));
    while (all->count < players) {
        /* One at a time, so that the ids are in the order of the names. */
        peer *added = fair_add(all, BATON_MEMBER_PLAYER);
        join(added, host_of(all));
        run_until(all, is_playing(added), 20000);
    }
    party_fill(all, players);
    clear_diaries(all);
}

party *fair_of(size_t players, network conditions) {
    party *all = fair_empty(conditions);
    fair_fill(all, players);
    return all;
}

void fair_close(party *all) {
    fair *self = all->context;
    party_destroy(all);
    for (size_t i = 0; i < PARTY_MAX; i++) free(self->diaries[i].notes);
    free(self);
}

const wares *wares_of(const party *all) {
    return &((const fair *)all->context)->wares;
}

void fair_play(party *all, peer_hook game) {
    ((fair *)all->context)->game = game;
}

static diary *diary_of(const peer *self) {
    diary *own = &((fair *)self->party->context)->diaries[self - self->party->peers];
    if (own->process != self->process) own->count = 0;
    own->process = self->process;
    return own;
}

static void write_note(peer *self, const baton_event *event) {
    diary *own = diary_of(self);
    assert_true(own->count < MAX_NOTES);
    note *entry = &own->notes[own->count++];
    *entry = (note){.event = *event, .at_ms = now_ms(self->party)};
    (void)snprintf(entry->text, sizeof entry->text, "%s", event->text);
    size_t kept = event->length < sizeof entry->data ? event->length : sizeof entry->data - 1;
    if (kept) memcpy(entry->data, event->data, kept);
    entry->event.text = entry->text;
    entry->event.data = entry->data;
}

static bool attend(peer *self, const baton_event *event) {
    const fair *common = self->party->context;
    if (event->kind != BATON_EVENT_TICK && event->type != common->wares.stone) {
        write_note(self, event);
    }
    return common->game && common->game(self, event);
}

peer *fair_add(party *all, baton_member_kind kind) {
    peer *added = party_add(all);
    added->config.kind = kind;
    added->hook = attend;
    diary_of(added)->notes = malloc(MAX_NOTES * sizeof(note));
    assert_non_null(diary_of(added)->notes);
    return added;
}

void await_order(party *all) {
    run_until(all, is_in_order(all), 8000);
    /* Long enough for the host to learn that everyone has the newest line. */
    run_for_ms(all, 400);
}

peer *latecomer(party *all) {
    peer *added = fair_add(all, BATON_MEMBER_PLAYER);
    join(added, host_of(all));
    await_order(all);
    return added;
}

peer *lose_host(party *all) {
    crash(host_of(all));
    await_order(all);
    return host_of(all);
}

void leave(peer *self) {
    assert_ok(baton_leave(self->session));
    run_until(self->party, self->over, 3000);
    assert_int_equal(self->events[BATON_EVENT_LEFT], 1);
}

void clear_diaries(party *all) {
    forget_stories(all);
    for (size_t i = 0; i < all->count; i++) diary_of(&all->peers[i])->count = 0;
}

const note *next_note(const peer *self, const note *after) {
    const diary *own = diary_of(self);
    const note *next = after ? after + 1 : own->notes;
    return next < own->notes + own->count ? next : NULL;
}

size_t count_notes(const peer *self, baton_event_kind kind) {
    size_t count = 0;
    for (const note *each = NULL; (each = next_note(self, each));) {
        count += each->event.kind == kind;
    }
    return count;
}

const note *nth_note(const peer *self, baton_event_kind kind, size_t place) {
    size_t count = 0;
    for (const note *each = NULL; (each = next_note(self, each));) {
        if (each->event.kind == kind && count++ == place) return each;
    }
    fail_msg("%s had %zu events of kind %d. Its story: %s", self->name, count, kind, self->story);
    abort();
}

const note *last_note(const peer *self, baton_event_kind kind) {
    return nth_note(self, kind, count_notes(self, kind) - 1);
}

const note *entity_note(const peer *self, baton_event_kind kind, baton_entity entity) {
    for (const note *each = NULL; (each = next_note(self, each));) {
        if (each->event.kind == kind && each->event.entity == entity) return each;
    }
    return NULL;
}

const note *reply_to(const peer *self, uint64_t request) {
    const note *reply = NULL;
    for (const note *each = NULL; (each = next_note(self, each));) {
        if (each->event.kind != BATON_EVENT_REPLY || each->event.request != request) continue;
        assert_null(reply);
        reply = each;
    }
    return reply;
}

const note *await_reply(peer *self, uint64_t request) {
    run_until(self->party, reply_to(self, request), 12000);
    return reply_to(self, request);
}

uint64_t ask(peer *self, const char *name) {
    uint64_t request;
    assert_ok(baton_request(self->session, name, NULL, 0, &request));
    return request;
}

baton_outcome await_outcome(party *all, size_t order) {
    run_until(all, all->market.orders[order].outcome != BATON_OUTCOME_NONE, 8000);
    return all->market.orders[order].outcome;
}

size_t assert_purchase(peer *self, baton_outcome outcome) {
    market *stalls = &self->party->market;
    size_t order = buy(stalls, self->session);
    assert_int_equal(await_outcome(self->party, order), outcome);
    assert_int_equal(times_run(stalls, self->session, order), 1);
    return order;
}

baton_entity spawn(peer *self, baton_type type, baton_player owner) {
    baton_entity entity;
    assert_ok(baton_spawn(world_of(self), type, owner, &entity));
    return entity;
}

int64_t read_int(const peer *self, baton_entity entity, baton_field field) {
    int64_t value;
    assert_ok(baton_get_int(world_of(self), entity, field, &value));
    return value;
}
