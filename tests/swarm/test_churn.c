/* `./dev endure` in simulated time, where the library's memory can be counted to the byte. */
#include "session/lobbies.h"
#include "support/counting_allocator.h"

#include <baton/succession.h>

#include <string.h>

enum {
    KEEPER,  /* Hosts again and again. */
    WATCHER, /* Never does. */
    FIRST_VISITOR,
    MEMBERS = FIRST_VISITOR + 3,
    RELAY = FIRST_VISITOR,
    /* Each has two changes of host, and a proof is full after 256. */
    WARM_UP_ROUNDS = 130,
    ROUNDS = 60,
    SPARE_BLOCKS = 10,
    SPARE_BYTES = 8192,
    HOSTS_SPARE_BYTES = 400 * 1024 /* What a host holds at rest comes and goes by this much. */
};

static void await_host(party *all, const peer *wanted) {
    run_until(all, is_in_order(all) && (!wanted || host_of(all) == wanted), 20000);
}

static void hand_over_to(party *all, const peer *successor) {
    if (host_of(all) == successor) return;
    assert_ok(baton_hand_over(host_of(all)->session, player_of(successor), NULL));
    await_host(all, successor);
}

/* A visitor hosts, and then goes. Someone who has never been there takes its place. */
static void play_round(party *all, size_t round) {
    peer *visitor = &all->peers[FIRST_VISITOR + (round % (MEMBERS - FIRST_VISITOR))];
    hand_over_to(all, visitor);
    if (round % 2) {
        assert_ok(baton_leave(visitor->session));
        run_until(all, visitor->over, 4000);
    }
    crash(visitor);
    await_host(all, NULL);
    hand_over_to(all, &all->peers[KEEPER]);
    for (size_t i = 0; i < sizeof visitor->secret; i++)
        visitor->secret[i] = (uint8_t)baton_random_next(&all->market.random);
    join_lobby(visitor, baton_lobby_code(all->peers[KEEPER].session));
    await_host(all, NULL);
}

static void play_rounds(party *all, size_t count) {
    for (size_t round = 0; round < count; round++) play_round(all, round);
    run_for_ms(all, 30000);
}

TEST(nothing_that_lasts_grows_as_players_and_hosts_come_and_go) {
    counting_allocator memories[RELAY + 1];
    for (size_t i = 0; i <= RELAY; i++) counting_allocator_start(&memories[i]);
    party *all = party_empty(rough(1));
    all->rules.tick_rate_hz = 10;
    all->frame_us = 100000;
    all->rules.max_players = all->rules.max_seats = 8;
    all->market.still = true;
    all->relay_config.allocator = &memories[RELAY].allocator;
    start_relay(all);
    for (size_t i = 0; i < MEMBERS; i++) {
        peer *added = party_add(all);
        if (i < FIRST_VISITOR) added->config.allocator = &memories[i].allocator;
        if (i == WATCHER) added->config.kind = BATON_MEMBER_GUEST;
        if (i == KEEPER) host_lobby(added);
        run_until(all, baton_lobby_code(all->peers[KEEPER].session), 5000);
        if (i != KEEPER) join_lobby(added, baton_lobby_code(all->peers[KEEPER].session));
    }
    await_host(all, NULL);
    play_rounds(all, WARM_UP_ROUNDS);
    counting_allocator before[RELAY + 1];
    memcpy(before, memories, sizeof before);
    play_rounds(all, ROUNDS);
    for (size_t i = 0; i <= RELAY; i++) {
        size_t spare_bytes = i == KEEPER ? HOSTS_SPARE_BYTES : SPARE_BYTES;
        assert_in_range(memories[i].live, 1, before[i].live + SPARE_BLOCKS);
        assert_in_range(memories[i].live_bytes, 1, before[i].live_bytes + spare_bytes);
    }
    party_destroy(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_that_lasts_grows_as_players_and_hosts_come_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
