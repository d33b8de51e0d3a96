#include "plaza.h"

#include "relay/words.h"

#include <stdlib.h>
#include <string.h>

static const uint8_t relay_secret[BT_KEY_BYTES] = {0xEE, 1};

plaza *plaza_open(baton_relay_config config, double loss) {
    plaza *p = calloc(1, sizeof *p);
    assert_non_null(p);
    baton_conditions conditions = {.size = sizeof conditions, .delay_us = 25000, .loss = loss};
    baton_sim_config sim = {.size = sizeof sim, .conditions = &conditions, .seed = 1};
    assert_ok(baton_sim_create(&sim, &p->sim));
    assert_ok(baton_sim_add_machine(p->sim, &p->machine));
    baton_sim_address_text(p->sim, p->machine, BATON_RELAY_PORT, p->tether.relay.address,
                           sizeof p->tether.relay.address);
    p->config = config;
    p->config.size = sizeof config;
    p->config.secret = relay_secret;
    plaza_start_relay(p);
    return p;
}

void plaza_start_relay(plaza *p) {
    assert_ok(baton_sim_open(p->sim, p->machine, BATON_RELAY_PORT, &p->transport));
    p->config.transport = p->transport;
    assert_ok(baton_relay_create(&p->config, &p->relay));
}

void plaza_stop_relay(plaza *p) {
    baton_relay_destroy(p->relay);
    baton_transport_close(p->transport);
    p->relay = NULL;
    p->transport = NULL;
}

void plaza_close(plaza *p) {
    for (caller *c = p->callers; c < p->callers + p->count; c++) {
        bt_tether_destroy(c->tether);
        bt_endpoint_destroy(c->endpoint);
        bt_sieve_close(&c->sieve);
        baton_transport_close(c->transport);
    }
    plaza_stop_relay(p);
    baton_sim_destroy(p->sim);
    free(p);
}

static void run_frame(caller *c) {
    uint64_t now_us = baton_transport_now_us(c->transport);
    bt_endpoint_receive(c->endpoint, now_us);
    for (bt_link_event event; bt_endpoint_poll(c->endpoint, &event);) {
        bt_tether_news news = c->tether ? bt_tether_take(c->tether, &event) : (bt_tether_news){0};
        if (news.kind != BT_TETHER_PAGE) continue;
        c->page = *news.page;
        c->pages++;
    }
    /* Keeping to the deadlines shows that they are right. */
    if (c->tether && now_us >= bt_tether_deadline_us(c->tether)) bt_tether_step(c->tether, now_us);
    bt_endpoint_flush(c->endpoint, now_us);
}

void plaza_run_ms(plaza *p, unsigned ms) {
    for (unsigned passed = 0; passed < ms; passed += PLAZA_STEP_MS) {
        for (caller *c = p->callers; c < p->callers + p->count; c++) {
            if (baton_sim_is_running(p->sim, c->machine)) run_frame(c);
        }
        baton_relay_step(p->relay);
        baton_sim_advance(p->sim, (uint64_t)PLAZA_STEP_MS * 1000);
    }
}

uint64_t plaza_count(const plaza *p, const char *name) {
    uint64_t value = 0;
    for (size_t i = 0;; i++) {
        const char *found = baton_relay_count_at(p->relay, i, &value);
        assert_non_null(found);
        if (strcmp(found, name) == 0) return value;
    }
}

baton_result plaza_reserve(const plaza *p, const char *code, size_t member) {
    char text[BATON_KEY_TEXT_BYTES];
    bt_identity identity = dynasty_identity(member);
    const char *key = bt_format_key(&identity.key, text);
    return baton_relay_set_reservations(p->relay, &code, &key, 1, NULL);
}

static bool take_forwarded(void *context, baton_datagram *datagram) {
    caller *c = context;
    bt_forwarded header = bt_read_forwarded(datagram);
    if (!c->tether || header.pass != c->status->pass) return false;
    bt_tether_nudge(c->tether, header.kind);
    if (header.kind != BT_FORWARDED) return false;
    c->received++;
    c->sender = header.alias;
    return false;
}

caller *plaza_call(plaza *p, size_t member) {
    assert_true(p->count < PLAZA_CALLERS);
    caller *c = &p->callers[p->count++];
    c->identity = dynasty_identity(member);
    c->machine = p->shared_machine;
    if (!c->machine) assert_ok(baton_sim_add_machine(p->sim, &c->machine));
    assert_ok(baton_sim_open(p->sim, c->machine, 0, &c->transport));
    c->sieve = (bt_sieve){.transport = c->transport, .take = take_forwarded, .context = c};
    assert_ok(bt_sieve_open(&c->sieve, NULL));
    bt_endpoint_config endpoint = {.transport = c->sieve.rest,
                                   .allocator = p->tether.allocator,
                                   .identity = &c->identity,
                                   .max_links = 8,
                                   .timeout_us = 10000000};
    assert_ok(bt_endpoint_create(&endpoint, &c->endpoint));
    p->tether.endpoint = c->endpoint;
    p->tether.transport = c->transport;
    assert_ok(bt_tether_create(&p->tether, &c->tether));
    c->status = bt_tether_status_of(c->tether);
    return c;
}

void plaza_await(plaza *p, const caller *c) {
    for (unsigned ms = 0; ms < 20000 && c->status->state == BT_TETHER_CONNECTING; ms += 50) {
        plaza_run_ms(p, 50);
    }
}

bt_proof plaza_new_session(const caller *host) {
    bt_proof proof = {.line = dynasty_line(1, 0)};
    baton_transport_random(host->transport, &proof.line.session_id, sizeof proof.line.session_id);
    proof.line.voters[0].key = host->identity.key;
    bt_line_sign(&proof.line, &host->identity);
    baton_allocator allocator = bt_allocator_or_default(NULL);
    bt_deed deed = {.base = proof.line, .side = proof.line.side, .round = 1};
    assert_true(bt_proof_extend(&allocator, &proof, &deed));
    return proof;
}

caller *plaza_host_with(plaza *p, size_t member, const bt_code *code, const bt_proof *proof) {
    caller *c = plaza_call(p, member);
    bt_proof fresh = plaza_new_session(c);
    assert_ok(bt_tether_host(c->tether, code, proof ? proof : &fresh));
    dynasty_free(&fresh);
    plaza_await(p, c);
    return c;
}

caller *plaza_host(plaza *p, size_t member) {
    return plaza_host_with(p, member, NULL, NULL);
}

caller *plaza_join(plaza *p, size_t member, const char *code) {
    bt_code parsed;
    assert_ok(bt_parse_code(code, strlen(code), &parsed));
    caller *c = plaza_call(p, member);
    bt_tether_join(c->tether, &parsed, NULL);
    plaza_await(p, c);
    return c;
}

void caller_send(const caller *from, const caller *to, size_t bytes) {
    baton_datagram datagram = {.peer = from->status->relay_address, .length = (uint32_t)bytes};
    bt_forwarded header = {BT_FORWARDED, from->status->pass, bt_alias_of(&to->identity.key)};
    bt_write_forwarded(datagram.data, &header);
    baton_transport_send(from->transport, &datagram, 1);
}

void caller_leave(caller *c) {
    bt_tether_destroy(c->tether);
    c->tether = NULL;
    c->status = NULL;
}

bool plaza_reaches(plaza *p, const caller *from, const caller *to) {
    size_t before = to->received;
    for (int i = 0; i < 4; i++) caller_send(from, to, 100);
    plaza_run_ms(p, 100);
    return to->received > before && to->sender == bt_alias_of(&from->identity.key);
}

void check_refused(const caller *c, const char *words, const char *file, int line) {
    check_contains(c->status->sentence, words, file, line);
    assert_int_equal(c->status->state, BT_TETHER_REFUSED);
}
