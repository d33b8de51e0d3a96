/* Standbys, which keep a world going when its server does not. */
#include "cli/ledger.h"

static process *serve(void) {
    return start("baton serve games/ledger" LOCAL);
}

/* `flags` ends with the one that takes the address. */
static process *stand_by(process *server, const char *flags) {
    process *standby = start("baton serve games/ledger" LOCAL " %s %s", flags, address_of(server));
    await_line(standby, LOG, "standing by");
    return standby;
}

static void assert_inherits(process *standby, process *player) {
    await_line(player, OUT, "hostChanged server");
    await_line(player, OUT, "client...total=1 players=Ann;");
    await_line(standby, OUT, "host epoch...total=1 players=Ann;");
    assert_lacks(said(standby, OUT), "created");
}

TEST(a_standby_replaces_a_server_that_is_killed) {
    process *server = serve();
    process *standby = stand_by(server, "--standby");
    process *ann = join_as("Ann", server);
    await_line(ann, OUT, "heirs=1 voters=2");
    send_signal(server, SIGKILL);
    assert_inherits(standby, ann);
}

TEST(a_server_restarts_without_ending_its_world) {
    process *server = serve();
    process *standby = stand_by(server, "--standby --join");
    process *ann = join_as("Ann", server);
    stop(server);
    assert_inherits(standby, ann);

    process *restarted = stand_by(standby, "--reclaim --standby");
    assert_inherits(restarted, ann);
    await_line(standby, OUT, "client");
    stop(standby);
    join_as("Bob", restarted);
    await_line(ann, OUT, "total=2 players=Ann,Bob;");
}

TEST(a_standby_needs_the_hosts_key) {
    process *ann = start("baton run games/ledger --host --name Ann --standby-key key" LOCAL);
    process *stranger = run(1, "baton serve games/ledger --standby %s" LOCAL, address_of(ann));
    await_line(stranger, LOG, "refused...standby key");
    process *standby = stand_by(ann, "--data elsewhere --standby-key key --standby");
    stop(ann);
    await_line(standby, OUT, "host epoch...total=1 players=;");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_standby_replaces_a_server_that_is_killed),
        scratch_test(a_server_restarts_without_ending_its_world),
        scratch_test(a_standby_needs_the_hosts_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
