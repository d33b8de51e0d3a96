/* Announcing and browsing. The simulator has no multicast, so a tap hands beacons to the browser.
 */
#include "base/numbers.h"
#include "lobbies.h"
#include "relay/control.h"
#include "session/beacon.h"
#include "support/counting_allocator.h"

#include <baton/discovery.h>

#include <string.h>

typedef struct onlooker {
    party *party;
    baton_browser_config config;
    baton_lobby_config lobby;
    baton_browser *browser;
    baton_address address;
    size_t sent[3];         /* By kind, from BT_BEACON. */
    baton_datagram last[3]; /* Likewise. */
} onlooker;

static bool carry_beacons(void *context, baton_machine from, baton_machine to,
                          const baton_datagram *datagram) {
    (void)from;
    onlooker *self = context;
    bt_beacon beacon;
    if (!bt_read_beacon(datagram, &beacon)) return true;
    if (!to && datagram->peer.port != self->address.port) return false;
    self->sent[beacon.kind - BT_BEACON]++;
    self->last[beacon.kind - BT_BEACON] = *datagram;
    if (to) return true;
    baton_datagram copy = *datagram;
    copy.peer = self->address;
    assert_ok(baton_sim_inject(self->party->sim, &copy, 1000));
    return false;
}

static void look(onlooker *self, party *all, const baton_schema *schema) {
    *self = (onlooker){.party = all,
                       .lobby = {.size = sizeof self->lobby, .relay = all->relay_address}};
    self->config = (baton_browser_config){.size = sizeof self->config,
                                          .schema = schema,
                                          .lobby = all->relay_machine ? &self->lobby : NULL,
                                          .lan = true};
    baton_machine machine;
    assert_ok(baton_sim_add_machine(all->sim, &machine));
    assert_ok(baton_sim_open(all->sim, machine, BATON_FIRST_LAN_PORT + BATON_LAN_PORTS - 1,
                             &self->config.transport));
    baton_transport_address(self->config.transport, &self->address);
    assert_ok(baton_browser_create(&self->config, &self->browser));
    baton_sim_set_tap(all->sim, carry_beacons, self);
}

static size_t count_after_ms(onlooker *self, uint64_t ms) {
    for (uint64_t until_ms = now_ms(self->party) + ms; now_ms(self->party) < until_ms;) {
        run_for_ms(self->party, 8);
        assert_ok(baton_browser_update(self->browser));
    }
    return baton_browser_count(self->browser);
}

static baton_listing listing_at(const onlooker *self, size_t index) {
    baton_listing listing = {.size = sizeof listing};
    assert_ok(baton_browser_describe(self->browser, index, &listing));
    return listing;
}

static void finish(onlooker *self) {
    baton_sim_set_tap(self->party->sim, NULL, NULL);
    baton_browser_destroy(self->browser);
    baton_transport_close(self->config.transport);
    party_destroy(self->party);
}

static baton_result announce(const peer *self, const char *name, bool lan, bool relay) {
    return baton_announce(self->session,
                          &(baton_announcement){sizeof(baton_announcement), name, lan, relay});
}

TEST(a_session_is_found_in_both_places_through_a_takeover_until_it_stops) {
    party *all = lobby_of(3, rough(1), BATON_NAT_NONE);
    onlooker eye;
    look(&eye, all, all->market.schema);
    assert_int_equal(baton_browser_state_of(eye.browser, NULL), BATON_BROWSER_SEARCHING);
    assert_int_equal(count_after_ms(&eye, 3000), 0);
    assert_int_equal(baton_browser_state_of(eye.browser, NULL), BATON_BROWSER_READY);
    assert_int_equal(eye.sent[0], 0);

    assert_ok(announce(host_of(all), "Caf\xC3\xA9", true, true));
    assert_int_equal(count_after_ms(&eye, 4000), 2);
    assert_in_range(listing_at(&eye, 0).ping_us, 100000, 140000);
    assert_in_range(listing_at(&eye, 1).ping_us, 190000, 300000);
    assert_false(listing_at(&eye, 0).needs_password);
    crash(host_of(all));
    assert_int_equal(count_after_ms(&eye, 11000), 2);
    for (size_t i = 0; i < 2; i++) join_address(party_add(all), listing_at(&eye, i).address);
    run_until(all, is_in_order(all), 15000);

    assert_ok(baton_set_password(host_of(all)->session, "sesame"));
    assert_int_equal(count_after_ms(&eye, 15000), 2);
    for (size_t i = 0; i < 2; i++) {
        baton_listing found = listing_at(&eye, i);
        assert_string_equal(found.name, "Caf\xC3\xA9");
        assert_int_equal(found.on_lan, i == 0);
        assert_int_equal(found.players, 4);
        assert_int_equal(found.max_players, 64);
        assert_int_equal(found.build, BATON_BUILD_COMPATIBLE);
        assert_true(found.needs_password);
    }
    assert_ok(baton_announce(host_of(all)->session, NULL));
    assert_int_equal(count_after_ms(&eye, 7000), 0);
    finish(&eye);
}

TEST(another_build_is_marked_and_without_a_schema_none_is_judged) {
    baton_schema *other;
    assert_ok(baton_schema_create(NULL, &other));
    for (int judging = 0; judging < 2; judging++) {
        onlooker eye;
        look(&eye, party_of(1, (network){.seed = 2}), judging ? other : NULL);
        assert_ok(announce(host_of(eye.party), NULL, true, false));
        assert_int_equal(count_after_ms(&eye, 200), 1);
        assert_string_equal(listing_at(&eye, 0).name, "A");
        assert_int_equal(listing_at(&eye, 0).build,
                         judging ? BATON_BUILD_INCOMPATIBLE : BATON_BUILD_UNKNOWN);
        finish(&eye);
    }
    baton_schema_destroy(other);
}

TEST(a_host_that_hides_its_address_is_listed_only_by_its_code) {
    for (uint32_t by_operator = 0; by_operator < 2; by_operator++) {
        party *all = party_empty(rough(3));
        all->relay_config.relay_only = by_operator;
        start_relay(all);
        onlooker eye;
        look(&eye, all, NULL);
        peer *first = party_add(all);
        first->lobby.relay_only = !by_operator;
        host_lobby(first);
        assert_int_equal(announce(first, NULL, true, true),
                         by_operator ? BATON_OK : BATON_ERROR_STATE);
        if (!by_operator) assert_ok(announce(first, NULL, false, true));
        assert_int_equal(count_after_ms(&eye, 8000), 1);
        assert_contains(listing_at(&eye, 0).address, baton_lobby_code(first->session));
        assert_int_equal(eye.sent[0], 0);
        finish(&eye);
    }
}

TEST(an_heir_that_hides_its_address_tells_the_lan_nothing) {
    party *all = lobby_of(1, rough(8), BATON_NAT_NONE);
    peer *first = host_of(all);
    peer *shy = party_add(all);
    shy->lobby.relay_only = true;
    join_lobby(shy, baton_lobby_code(first->session));
    run_until(all, is_in_order(all), 15000);
    onlooker eye;
    look(&eye, all, NULL);
    assert_ok(announce(first, NULL, true, true));
    assert_int_equal(count_after_ms(&eye, 4000), 2);
    crash(first);
    eye.sent[0] = 0;
    assert_int_equal(count_after_ms(&eye, 12000), 1);
    assert_ptr_equal(host_of(all), shy);
    assert_false(listing_at(&eye, 0).on_lan);
    assert_int_equal(eye.sent[0], 0);
    finish(&eye);
}

static size_t answers_to(onlooker *self, const baton_datagram *datagram, size_t copies) {
    size_t *answers = &self->sent[datagram->data[0] - BT_BEACON + 1];
    size_t before = *answers;
    for (size_t i = 0; i < copies; i++) assert_ok(baton_sim_inject(self->party->sim, datagram, 0));
    count_after_ms(self, 40);
    return *answers - before;
}

TEST(answers_are_short_and_rationed_and_need_the_token) {
    onlooker eye;
    look(&eye, party_of(1, (network){.seed = 4}), NULL);
    assert_ok(announce(host_of(eye.party), "x", true, false));
    assert_int_equal(count_after_ms(&eye, 200), 1);
    assert_true(eye.last[1].length <= eye.last[0].length);
    assert_true(eye.last[2].length <= eye.last[1].length);

    baton_datagram ping = eye.last[1];
    assert_int_equal(answers_to(&eye, &ping, 1), 1);
    ping.data[1] ^= 1;
    assert_int_equal(answers_to(&eye, &ping, 1), 0);
    ping.data[1] ^= 1;
    assert_in_range(answers_to(&eye, &ping, 400), 190, 200);

    /* From a port at which nothing answers. */
    baton_datagram beacon = eye.last[0];
    beacon.peer = eye.address;
    beacon.local.port++;
    assert_int_equal(answers_to(&eye, &beacon, 50), 1);
    assert_int_equal(baton_browser_count(eye.browser), 1);
    finish(&eye);
}

TEST(a_silent_relay_empties_the_list_and_is_asked_again) {
    onlooker eye;
    look(&eye, lobby_of(1, rough(5), BATON_NAT_ORDINARY), NULL);
    assert_ok(announce(host_of(eye.party), NULL, false, true));
    assert_int_equal(count_after_ms(&eye, 3000), 1);
    crash_relay(eye.party);
    assert_int_equal(count_after_ms(&eye, 12000), 0);
    const char *sentence;
    assert_int_equal(baton_browser_state_of(eye.browser, &sentence), BATON_BROWSER_FAILED);
    assert_contains(sentence, "never answered");
    start_relay(eye.party);
    assert_int_equal(count_after_ms(&eye, 12000), 1);
    finish(&eye);
}

TEST(each_allocation_of_a_browser_may_be_refused) {
    onlooker eye;
    party *all = party_empty((network){.seed = 7});
    all->relay_config.pages_per_minute = 10000;
    lobby_fill(all, 1, BATON_NAT_NONE);
    look(&eye, all, NULL);
    assert_ok(announce(host_of(all), NULL, true, true));
    baton_browser_destroy(eye.browser);
    counting_allocator counter = {0};
    eye.config.allocator = &counter.allocator;
    for (size_t refused = 1; counter.calls >= counter.refuse_at; refused++) {
        counting_allocator_start(&counter);
        counter.refuse_at = refused;
        eye.browser = NULL;
        baton_result result = baton_browser_create(&eye.config, &eye.browser);
        for (int i = 0; i < 40 && result == BATON_OK; i++) {
            run_for_ms(all, 32);
            result = baton_browser_update(eye.browser);
        }
        assert_true(result == BATON_OK || result == BATON_ERROR_MEMORY);
        if (counter.calls < refused) assert_int_equal(baton_browser_count(eye.browser), 2);
        baton_browser_destroy(eye.browser);
        assert_int_equal(counter.live, 0);
    }
    eye.browser = NULL;
    finish(&eye);
}

TEST(bad_arguments_are_errors) {
    onlooker eye;
    look(&eye, party_of(2, (network){.seed = 6}), NULL);
    const peer *first = host_of(eye.party);
    char long_name[BATON_MAX_TITLE_BYTES + 2] = "";
    memset(long_name, 'x', sizeof long_name - 1);
    assert_int_equal(announce(first, long_name, true, false), BATON_ERROR_LIMIT);
    assert_int_equal(announce(first, "two\nlines", true, false), BATON_ERROR_ARGUMENT);
    assert_int_equal(announce(heir_of(eye.party, 0), NULL, true, false), BATON_ERROR_DENIED);
    assert_int_equal(baton_browser_describe(eye.browser, 0, NULL), BATON_ERROR_NOT_FOUND);

    baton_browser *browser;
    baton_browser_config config = {.size = sizeof config, .transport = first->transport};
    assert_int_equal(baton_browser_create(&config, &browser), BATON_ERROR_ARGUMENT);
    config.lan = true;
    assert_int_equal(baton_browser_create(&config, &browser), BATON_ERROR_ARGUMENT);
    assert_contains(baton_error_text(), "baton_udp_open_lan");
    finish(&eye);
}

/* Answers each ping, as the host that it was for. */
static bool answer_pings(void *context, baton_machine from, baton_machine to,
                         const baton_datagram *datagram) {
    (void)from;
    (void)to;
    const onlooker *self = context;
    bt_beacon beacon;
    if (!bt_read_beacon(datagram, &beacon) || beacon.kind != BT_BEACON_PING) return true;
    baton_datagram pong = {.peer = datagram->local, .local = datagram->peer};
    beacon.kind = BT_BEACON_PONG;
    bt_write_beacon(&pong, &beacon);
    assert_ok(baton_sim_inject(self->party->sim, &pong, 1000));
    return false;
}

TEST(a_browser_holds_no_more_of_the_lan_than_its_limit) {
    onlooker eye;
    look(&eye, party_of(1, (network){.seed = 4}), NULL);
    baton_sim_set_tap(eye.party->sim, answer_pings, &eye);
    baton_datagram beacon = {.peer = eye.address};
    baton_transport_address(host_of(eye.party)->transport, &beacon.local);
    bt_write_beacon(&beacon, &(bt_beacon){.kind = BT_BEACON, .token = 1});
    for (size_t hosts = 1; hosts <= BATON_MAX_LAN_LISTINGS + 4; hosts++) {
        beacon.local.port++;
        assert_ok(baton_sim_inject(eye.party->sim, &beacon, 0));
        assert_int_equal(count_after_ms(&eye, 16), BT_MIN(hosts, BATON_MAX_LAN_LISTINGS));
    }
    assert_int_equal(count_after_ms(&eye, 5100), 0);
    finish(&eye);
}

/* A relay whose list has no end. Each listing's count of players is its page's number. */
static void serve_pages(bt_endpoint *relay, uint64_t now_us) {
    bt_endpoint_receive(relay, now_us);
    for (bt_link_event event; bt_endpoint_poll(relay, &event);) {
        bt_control_request request;
        if (event.kind != BT_LINK_MESSAGE) continue;
        assert_true(bt_read_control_request(event.data, &request));
        bt_page page = {.next = request.query.after + 1, .count = BT_PAGE_LISTINGS};
        for (size_t i = 0; i < page.count; i++) {
            page.listings[i] = (bt_listing){.code = {"QK7RM"}, .players = (uint32_t)page.next};
        }
        uint8_t bytes[BT_MAX_ANSWER_BYTES];
        bt_writer writer = bt_writer_over(bytes, sizeof bytes);
        bt_write_control_answer(&writer,
                                &(bt_control_answer){.kind = BT_CONTROL_PAGE, .page = &page});
        assert_ok(bt_link_send_reliable(relay, event.link, 0, bytes, writer.length));
    }
    bt_endpoint_flush(relay, now_us);
}

/* Reads the list of a false relay, which hangs up on any longer request. */
static void read_endless_list(onlooker *eye, size_t max_request_bytes) {
    party *all = party_empty((network){1, 5, 0.05});
    start_relay(all);
    baton_relay_destroy(all->relay);
    all->relay = NULL;
    bt_identity identity;
    assert_ok(bt_identity_from_seed(&identity, all->relay_config.secret));
    bt_endpoint_config config = {.transport = all->relay_config.transport,
                                 .identity = &identity,
                                 .max_links = 4,
                                 .timeout_us = 10000000,
                                 .max_incoming_bytes = max_request_bytes,
                                 .max_queued_bytes = BT_MAX_REQUEST_BYTES};
    bt_endpoint *relay;
    assert_ok(bt_endpoint_create(&config, &relay));
    look(eye, all, NULL);
    while (baton_browser_state_of(eye->browser, NULL) == BATON_BROWSER_SEARCHING) {
        assert_in_range(now_ms(all), 0, 30000);
        assert_in_range(count_after_ms(eye, 8), 0, BATON_MAX_RELAY_LISTINGS);
        serve_pages(relay, baton_transport_now_us(config.transport));
    }
    bt_endpoint_destroy(relay);
}

TEST(a_browser_reads_page_after_page_up_to_its_limit) {
    onlooker eye;
    read_endless_list(&eye, BT_USUAL_REQUEST_BYTES);
    assert_int_equal(baton_browser_count(eye.browser), BATON_MAX_RELAY_LISTINGS);
    for (size_t i = 0; i < BATON_MAX_RELAY_LISTINGS; i += BT_PAGE_LISTINGS) {
        assert_int_equal(listing_at(&eye, i).players, 1 + i / BT_PAGE_LISTINGS);
    }
    finish(&eye);
}

TEST(a_browser_gives_up_on_a_relay_that_takes_links_and_sends_no_list) {
    onlooker eye;
    read_endless_list(&eye, 1);
    const char *sentence;
    assert_int_equal(baton_browser_state_of(eye.browser, &sentence), BATON_BROWSER_FAILED);
    assert_contains(sentence, "never answered, though something there took a link");
    finish(&eye);
}

/* The simulator has no IPv6, so this driver takes only its time and randomness from there. */
typedef struct interface_card {
    baton_transport *clock;
    baton_address bound;
    baton_datagram sent[BATON_LAN_PORTS];
    size_t sent_count;
} interface_card;

static uint64_t card_now_us(void *context) {
    return baton_transport_now_us(((interface_card *)context)->clock);
}

static void card_random(void *context, void *bytes, size_t length) {
    baton_transport_random(((interface_card *)context)->clock, bytes, length);
}

static void card_send(void *context, const baton_datagram *datagrams, size_t count) {
    interface_card *card = context;
    assert_in_range(card->sent_count + count, 0, BATON_LAN_PORTS);
    for (size_t i = 0; i < count; i++) card->sent[card->sent_count++] = datagrams[i];
}

static void card_address(void *context, baton_address *address) {
    *address = ((interface_card *)context)->bound;
}

static void assert_announces_to(baton_address bound, baton_address audience) {
    party *all = party_empty(rough(1));
    peer *first = party_add(all);
    interface_card card = {.bound = bound};
    assert_ok(baton_sim_open(all->sim, first->machine, 0, &card.clock));
    baton_driver driver = {
        sizeof driver, &card, card_now_us, card_random, .send = card_send, .address = card_address};
    assert_ok(baton_transport_open(&driver, NULL, &first->transport));
    first->config.transport = first->transport;
    assert_ok(baton_host(&first->config, &first->session));
    assert_ok(announce(first, "Six", true, false));
    run_for_ms(all, 100);
    assert_int_equal(card.sent_count, BATON_LAN_PORTS);
    for (size_t i = 0; i < card.sent_count; i++) {
        bt_beacon beacon;
        audience.port = (uint16_t)(BATON_FIRST_LAN_PORT + i);
        assert_memory_equal(&card.sent[i].peer, &audience, sizeof audience);
        assert_true(bt_read_beacon(&card.sent[i], &beacon));
        assert_string_equal(beacon.listing.name, "Six");
    }
    crash(first);
    baton_transport_close(card.clock);
    party_destroy(all);
}

TEST(an_ipv6_host_announces_to_all_nodes_of_its_own_interface_and_on_loopback_only_there) {
    const baton_address link_local = {BATON_FAMILY_IPV6, PARTY_PORT, 3, {0xFE, 0x80, [15] = 9}};
    const baton_address all_nodes = {BATON_FAMILY_IPV6, 0, 3, {0xFF, 2, [15] = 1}};
    const baton_address loopback = {BATON_FAMILY_IPV6, PARTY_PORT, 0, {[15] = 1}};
    assert_announces_to(link_local, all_nodes);
    assert_announces_to(loopback, loopback);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_session_is_found_in_both_places_through_a_takeover_until_it_stops),
        cmocka_unit_test(another_build_is_marked_and_without_a_schema_none_is_judged),
        cmocka_unit_test(a_host_that_hides_its_address_is_listed_only_by_its_code),
        cmocka_unit_test(an_heir_that_hides_its_address_tells_the_lan_nothing),
        cmocka_unit_test(answers_are_short_and_rationed_and_need_the_token),
        cmocka_unit_test(a_silent_relay_empties_the_list_and_is_asked_again),
        cmocka_unit_test(each_allocation_of_a_browser_may_be_refused),
        cmocka_unit_test(bad_arguments_are_errors),
        cmocka_unit_test(a_browser_holds_no_more_of_the_lan_than_its_limit),
        cmocka_unit_test(a_browser_reads_page_after_page_up_to_its_limit),
        cmocka_unit_test(a_browser_gives_up_on_a_relay_that_takes_links_and_sends_no_list),
        cmocka_unit_test(
            an_ipv6_host_announces_to_all_nodes_of_its_own_interface_and_on_loopback_only_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
