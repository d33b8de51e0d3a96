#include "party.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    RELAY_STEP_US = 4000
};

static void append(char *text, size_t capacity, const char *more) {
    size_t length = strlen(text);
    if (length + strlen(more) >= capacity) length = 0;
    (void)snprintf(text + length, capacity - length, "%s", more);
}

static void trace(const peer *self, const char *line) {
    if (!self->party->traced) return;
    printf("%8.3f %s: %s\n", (double)baton_sim_now_us(self->party->sim) / 1e6, self->name, line);
}

static void keep_log(void *context, baton_log_level level, const char *tag, const char *line) {
    peer *self = context;
    (void)level;
    (void)tag;
    trace(self, line);
    append(self->log, sizeof self->log, line);
    append(self->log, sizeof self->log, "\n");
}

void set_network(party *self, uint32_t delay_ms, double loss) {
    baton_conditions conditions = {
        .size = sizeof conditions, .delay_us = delay_ms * 1000, .loss = loss};
    assert_ok(
        baton_sim_set_conditions(self->sim, BATON_ANY_MACHINE, BATON_ANY_MACHINE, &conditions));
}

party *party_empty(network conditions) {
    party *self = calloc(1, sizeof *self);
    assert_non_null(self);
    baton_sim_config config = {.size = sizeof config, .seed = conditions.seed};
    assert_ok(baton_sim_create(&config, &self->sim));
    set_network(self, conditions.delay_ms, conditions.loss);
    market_open(&self->market, conditions.seed);
    self->rules = (baton_session_config){.size = sizeof self->rules, .schema = self->market.schema};
    self->frame_us = PARTY_FRAME_US;
    self->traced = getenv("BATON_TRACE") != NULL;
    return self;
}

void party_fill(party *self, size_t players) {
    if (self->count == 0) host(party_add(self));
    while (self->count < players) join(party_add(self), host_of(self));
    run_until(self, is_in_order(self), 10000);
    run_for_ms(self, 800);
    forget_stories(self);
}

party *party_of(size_t players, network conditions) {
    party *self = party_empty(conditions);
    party_fill(self, players);
    return self;
}

static void end_process(peer *self) {
    market *game = &self->party->market;
    for (size_t i = 0; self->session && i < game->order_count; i++) {
        if (game->orders[i].buyer == self->session) game->orders[i].buyer = NULL;
    }
    baton_session_destroy(self->session);
    baton_transport_close(self->transport);
    market_view_clear(&self->view);
    free(self->played);
    self->played = NULL;
    self->session = NULL;
    self->transport = NULL;
}

void party_destroy(party *self) {
    for (size_t i = 0; i < self->count; i++) end_process(&self->peers[i]);
    baton_relay_destroy(self->relay);
    baton_transport_close(self->relay_config.transport);
    baton_sim_destroy(self->sim);
    market_close(&self->market);
    free(self->arena);
    free(self);
}

peer *party_add(party *self) {
    assert_true(self->count < PARTY_MAX);
    peer *added = &self->peers[self->count];
    *added = (peer){.party = self, .name = {(char)('A' + self->count)}, .config = self->rules};
    assert_ok(baton_sim_add_machine(self->sim, &added->machine));
    for (size_t i = 0; i < sizeof added->secret; i++) {
        added->secret[i] = (uint8_t)baton_random_next(&self->market.random);
    }
    added->logger = (baton_logger){added, keep_log};
    added->config.logger = &added->logger;
    added->config.secret = added->secret;
    added->config.name = added->name;
    self->count++;
    return added;
}

static void begin_process(peer *self) {
    party *all = self->party;
    end_process(self);
    if (!baton_sim_is_running(all->sim, self->machine))
        assert_ok(baton_sim_restart(all->sim, self->machine));
    assert_ok(baton_sim_open(all->sim, self->machine, PARTY_PORT, &self->transport));
    self->config.transport = self->transport;
    self->frame_due_us =
        baton_sim_now_us(all->sim) + baton_random_below(&all->market.random, all->frame_us);
    unsigned process = self->process + 1;
    memset(&self->process, 0, sizeof *self - offsetof(peer, process));
    self->process = process;
    if (all->arena) assert_non_null(self->played = calloc(1, sizeof *self->played));
}

void host(peer *self) {
    begin_process(self);
    assert_ok(baton_host(&self->config, &self->session));
}

void join_address(peer *self, const char *address) {
    begin_process(self);
    trace(self, "starts to join");
    assert_ok(baton_join(&self->config, address, &self->session));
}

void join(peer *self, const peer *at) {
    char address[BATON_ADDRESS_TEXT_BYTES];
    assert_non_null(at);
    join_address(self, baton_sim_address_text(self->party->sim, at->machine, PARTY_PORT, address,
                                              sizeof address));
}

void crash(peer *self) {
    trace(self, "crashes");
    assert_ok(baton_sim_crash(self->party->sim, self->machine));
    end_process(self);
}

void cut_off(peer *self) {
    trace(self, "is cut off");
    assert_ok(baton_sim_partition(self->party->sim, &self->machine, 1));
}

static const char *const words[EVENT_KINDS] = {[BATON_EVENT_CREATED] = "created",
                                               [BATON_EVENT_JOINED] = "joined",
                                               [BATON_EVENT_REFUSED] = "refused",
                                               [BATON_EVENT_KICKED] = "kicked",
                                               [BATON_EVENT_ENDED] = "ended",
                                               [BATON_EVENT_LEFT] = "gone",
                                               [BATON_EVENT_PLAYER_JOINED] = "in:",
                                               [BATON_EVENT_PLAYER_LEFT] = "left:",
                                               [BATON_EVENT_HOLD] = "hold",
                                               [BATON_EVENT_RESUME] = "resume",
                                               [BATON_EVENT_HOST_CHANGED] = "host:",
                                               [BATON_EVENT_ADRIFT] = "adrift",
                                               [BATON_EVENT_SETTLED] = "settled",
                                               [BATON_EVENT_YIELDED] = "yielded",
                                               [BATON_EVENT_RUN] = "run",
                                               [BATON_EVENT_SCENE] = "scene",
                                               [BATON_EVENT_CLEARING] = "clearing",
                                               [BATON_EVENT_TIMER] = "timer",
                                               [BATON_EVENT_ARRIVED] = "arrived",
                                               [BATON_EVENT_MATCH_STARTED] = "match",
                                               [BATON_EVENT_MATCH_ENDED] = "over",
                                               [BATON_EVENT_OTHER_LINEAGE] = "apart"};

static void record(peer *self, const baton_event *event) {
    self->events[event->kind]++;
    if (!words[event->kind]) return;
    baton_player_info info = {.size = sizeof info, .name = "-"};
    bool named = strchr(words[event->kind], ':') != NULL;
    if (named && event->player) baton_describe_player(self->session, event->player, &info);
    char word[96];
    (void)snprintf(word, sizeof word, "%s%s ", words[event->kind], named ? info.name : "");
    trace(self, word);
    append(self->story, sizeof self->story, word);
    if (*event->text)
        (void)snprintf(self->last_reason, sizeof self->last_reason, "%s", event->text);
    self->over = event->kind >= BATON_EVENT_REFUSED && event->kind <= BATON_EVENT_LEFT;
    if (self->over) trace(self, event->text);
}

static void time_pause(peer *self) {
    baton_status status = status_of(self);
    if (self->state_term && status.term != self->state_term &&
        status.state_time_us - self->state_us > self->longest_pause_us) {
        self->longest_pause_us = status.state_time_us - self->state_us;
    }
    self->state_term = status.term;
    self->state_us = status.state_time_us;
}

static void run_frame(peer *self) {
    party *all = self->party;
    if (all->arena) arena_attach(all->arena, self->played, self->session);
    baton_result received = baton_receive(self->session);
    for (baton_event event; baton_poll(self->session, &event);) {
        record(self, &event);
        market_watch(&all->market, &self->view, self->session, &event);
        if (self->hook && self->hook(self, &event)) continue;
        market_play(&all->market, self->session, &event);
        if (all->arena) arena_play(all->arena, self->played, self->session, &event);
    }
    baton_result sent = baton_send(self->session);
    if (!self->config.allocator) {
        assert_ok(received);
        assert_ok(sent);
    }
    time_pause(self);
    if (all->arena) arena_compare(all->arena, self->played, self->session);
    if (all->after_frame) all->after_frame(self);
}

uint64_t now_ms(const party *self) {
    return baton_sim_now_us(self->sim) / 1000;
}

void run_for_ms(party *self, uint64_t ms) {
    uint64_t until_us = baton_sim_now_us(self->sim) + ms * 1000;
    for (;;) {
        uint64_t now_us = baton_sim_now_us(self->sim);
        uint64_t next_us = until_us;
        if (self->relay && baton_sim_is_running(self->sim, self->relay_machine)) {
            baton_relay_step(self->relay);
        }
        for (peer *each = self->peers; each < self->peers + self->count; each++) {
            if (!each->session || each->over || !baton_sim_is_running(self->sim, each->machine))
                continue;
            if (each->frame_due_us <= now_us) {
                each->frame_due_us = now_us + self->frame_us;
                run_frame(each);
            }
            if (each->frame_due_us < next_us) next_us = each->frame_due_us;
        }
        if (now_us == until_us) return;
        if (self->relay && next_us > now_us + RELAY_STEP_US) next_us = now_us + RELAY_STEP_US;
        baton_sim_advance(self->sim, next_us - now_us);
    }
}
