/* Hosts that are killed or frozen, among real processes. */
#include "cli/ledger.h"

typedef struct trio {
    process *ann, *bob, *cat;
} trio;

static trio gather(void) {
    trio party = {.ann = host_as("Ann")};
    party.bob = join_as("Bob", party.ann);
    party.cat = join_as("Cat", party.ann);
    const char *ready = "epoch=1 heirs=2 voters=3 total=3 players=Ann,Bob,Cat;";
    await_line(party.ann, OUT, ready);
    await_line(party.bob, OUT, ready);
    await_line(party.cat, OUT, ready);
    return party;
}

/* Returns the one that hosts. */
static process *await_election(const trio *party) {
    const char *after = "epoch=2...total=3 players=Bob,Cat;";
    bool bob_hosts = strstr(await_line(party->bob, OUT, after), "host") != NULL;
    bool cat_hosts = strstr(await_line(party->cat, OUT, after), "host") != NULL;
    assert_true(bob_hosts != cat_hosts);
    return bob_hosts ? party->bob : party->cat;
}

TEST(three_players_outlive_a_killed_host_who_can_then_return) {
    trio party = gather();
    send_signal(party.ann, SIGKILL);
    process *host = await_election(&party);
    assert_contains(said(host, OUT), "hold\n");
    assert_lacks(said(host, OUT), "created");

    process *again = join_as("Ann", host == party.bob ? party.cat : party.bob);
    assert_string_equal(player_id(again), player_id(party.ann));
    assert_contains(said(again, OUT), "earned\t2\t");
}

TEST(a_frozen_host_comes_back_as_a_player_with_its_own_id) {
    trio party = gather();
    const char *id = player_id(party.ann);
    send_signal(party.ann, SIGSTOP);
    process *host = await_election(&party);
    send_signal(party.ann, SIGCONT);

    await_line(party.ann, OUT, "earned\t2\tconfirmed");
    assert_string_equal(player_id(party.ann), id);
    await_line(party.ann, OUT, "client epoch=2...total=4 players=Ann,Bob,Cat;");
    await_line(host, OUT, "host epoch=2...total=4 players=Ann,Bob,Cat;");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(three_players_outlive_a_killed_host_who_can_then_return),
        scratch_test(a_frozen_host_comes_back_as_a_player_with_its_own_id),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
