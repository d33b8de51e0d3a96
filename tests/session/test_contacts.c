/* Finding a successor: one that the host knew only on loopback, and one of very many. */
#include "fair.h"
#include "session/contacts.h"

#include <string.h>

/* The simulator has no loopback. This transport shows its own machine's datagrams as coming from
 * there, as a real socket does when it is dialled at localhost. */
static const baton_address loopback = {BATON_FAMILY_IPV4, .bytes = {127, 0, 0, 1}};

static void rename_machine(baton_address *address, const baton_address *from,
                           const baton_address *to) {
    if (memcmp(address->bytes, from->bytes, sizeof address->bytes) == 0)
        memcpy(address->bytes, to->bytes, sizeof address->bytes);
}

static void pass_address(void *inner, baton_address *address) {
    baton_transport_address(inner, address);
}

static size_t receive_as_loopback(void *inner, baton_datagram *datagrams, size_t capacity) {
    baton_address own;
    pass_address(inner, &own);
    size_t count = baton_transport_receive(inner, datagrams, capacity);
    for (size_t i = 0; i < count; i++) rename_machine(&datagrams[i].peer, &own, &loopback);
    return count;
}

static void send_to_loopback(void *inner, const baton_datagram *datagrams, size_t count) {
    baton_address own;
    pass_address(inner, &own);
    for (size_t i = 0; i < count; i++) {
        baton_datagram datagram = datagrams[i];
        rename_machine(&datagram.peer, &loopback, &own);
        baton_transport_send(inner, &datagram, 1);
    }
}

static uint64_t pass_now_us(void *inner) {
    return baton_transport_now_us(inner);
}

static void pass_random(void *inner, void *bytes, size_t length) {
    baton_transport_random(inner, bytes, length);
}

static void pass_close(void *inner) {
    baton_transport_close(inner);
}

static void host_with_loopback(peer *self, baton_machine machine, uint32_t port) {
    baton_transport *inner;
    assert_ok(baton_sim_open(self->party->sim, machine, port, &inner));
    baton_driver driver = {.size = sizeof driver,
                           .context = inner,
                           .now_us = pass_now_us,
                           .random = pass_random,
                           .receive = receive_as_loopback,
                           .send = send_to_loopback,
                           .address = pass_address,
                           .close = pass_close};
    assert_ok(baton_transport_open(&driver, NULL, &self->transport));
    self->config.transport = self->transport;
    assert_ok(baton_host(&self->config, &self->session));
}

TEST(an_heir_that_joined_at_localhost_is_found_by_members_on_other_machines) {
    party *all = fair_empty(rough(1));
    all->rules.heirs = 1;
    peer *first = fair_add(all, BATON_MEMBER_PLAYER);
    peer *neighbour = fair_add(all, BATON_MEMBER_PLAYER);
    peer *remote = fair_add(all, BATON_MEMBER_PLAYER);
    char address[BATON_ADDRESS_TEXT_BYTES];
    baton_sim_address_text(all->sim, neighbour->machine, 7000, address, sizeof address);
    host_with_loopback(first, neighbour->machine, 7000);
    join_address(neighbour, address);
    run_until(all, is_playing(neighbour), 3000);
    join_address(remote, address);
    await_order(all);
    assert_ptr_equal(heir_of(all, 0), neighbour);

    assert_ptr_equal(lose_host(all), neighbour);
    assert_false(status_of(neighbour).adrift);
    assert_purchase(remote, BATON_OUTCOME_CONFIRMED);
    fair_close(all);
}

TEST(a_guest_follows_more_hosts_than_it_can_remember) {
    party *all = fair_empty((network){2, 10, 0.02});
    all->market.still = true;
    fair_fill(all, 3);
    peer *guest = fair_add(all, BATON_MEMBER_GUEST);
    join(guest, host_of(all));
    await_order(all);
    size_t order = assert_purchase(guest, BATON_OUTCOME_CONFIRMED);
    for (size_t takeovers = 1; takeovers <= BT_MAX_CONTACTS + 6; takeovers++) {
        peer *fallen = host_of(all);
        peer *leader = lose_host(all);
        assert_false(status_of(leader).adrift);
        assert_int_equal(guest->events[BATON_EVENT_HOST_CHANGED], takeovers);
        fallen->secret[0]++;
        join(fallen, guest);
        await_order(all);
    }
    assert_int_equal(guest->events[BATON_EVENT_JOINED], 1);
    assert_int_equal(times_run(&all->market, host_of(all)->session, order), 1);
    assert_purchase(guest, BATON_OUTCOME_CONFIRMED);
    fair_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_heir_that_joined_at_localhost_is_found_by_members_on_other_machines),
        cmocka_unit_test(a_guest_follows_more_hosts_than_it_can_remember),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
