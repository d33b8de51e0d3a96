/* Operators, lists and claims, with real processes. */
#define _POSIX_C_SOURCE 200809L

#include "cli/process.h"

#include <stdlib.h>
#include <sys/stat.h>

static const char visitor[] = "net.on('joined', function()\n"
                              "  local me = net.identity(net.me())\n"
                              "  print(me.id, me.name, me.tier, me.verified)\n"
                              "  if net.args[1] ~= 'stay' then net.quit() end end)";

static process *guest(process *server, const char *name) {
    process *child = start("baton run game --join %s --name %s --data %s" LOCAL " -- stay",
                           address_of(server), name, name);
    await_line(server, LOG, "has the id");
    return child;
}

static process *visit(int status, process *server, const char *flags) {
    return run(status, "baton run game --join %s %s" LOCAL, address_of(server), flags);
}

/* It lives until the test ends. */
static char *output_of(const char *command) {
    run(0, "%s > output", command);
    char *text = read_file("output");
    text[strcspn(text, "\n")] = '\0';
    return text;
}

TEST(an_operator_lists_kicks_bans_and_stops_and_a_ban_outlives_a_restart) {
    write_game("game", visitor);
    const char *key = output_of("baton token key --data Eve");
    process *server = start("baton serve game" LOCAL " < /dev/null");
    process *eve = guest(server, "Eve");
    assert_contains(output_of("baton admin players"), key);
    assert_contains(said(run(1, "baton admin ban Bob"), LOG), "no player here is called \"Bob\"");
    run(0, "baton admin kick Eve go away");
    await_line(server, LOG, "operator ... kick Eve: go away");
    await_line(eve, LOG, "kicked: go away");
    expect_exit(eve, 0);

    eve = guest(server, "Eve");
    run(0, "baton admin ban %.8s '#3 of the rules'", key);
    await_line(eve, LOG, "kicked: #3 of the rules");
    expect_exit(eve, 0);
    run(0, "baton admin stop");
    expect_exit(server, 0);
    assert_contains(said(run(1, "baton admin players"), LOG), "no server is running");

    server = start("baton serve game" LOCAL);
    assert_contains(said(visit(1, server, "--data Eve"), LOG), "banned: #3 of the rules");
    assert_contains(output_of("baton admin bans"), key);
    run(0, "baton admin unban %s", key);
    visit(0, server, "--data Eve");
    assert_lacks(read_file(".local/share/baton/bans.txt"), key);
}

TEST(the_ban_file_may_be_edited_and_keeps_its_comments) {
    write_game("game", visitor);
    put_file("bans", "w", "\xEF\xBB\xBF# mine\r\nuser:1 # note\r\n\r\nuser:2\tspam\r\n");
    process *server = start("baton serve game --bans bans" LOCAL);
    await_line(server, LOG, "2 banned, 0 unbanned");
    run(0, "baton admin ban --id user:3 cheat");
    run(0, "baton admin unban user:2");
    assert_string_equal(read_file("bans"), "# mine\nuser:1 # note\n\nuser:3 cheat\n");

    put_file("bans", "a", "Zo\xC3\xAB\n");
    await_line(server, LOG, "bans:5: an id must be");
    assert_contains(said(run(1, "baton admin ban --id user:4"), LOG), "was not saved");
    assert_contains(said(run(1, "baton serve game --bans bans" LOCAL), LOG), "bans:5:");
    put_file("draft", "w", "user:5 new\n");
    assert_int_equal(rename("draft", "bans"), 0);
    await_line(server, LOG, "1 banned, 2 unbanned");
    assert_string_equal(said(run(0, "baton admin bans"), OUT),
                        "user:4\t\tbanned by the operator\nuser:5\t\tnew\n");
}

TEST(servers_that_share_a_long_private_folder_are_told_apart_by_port) {
    char data[160] = {0};
    memset(data, 'd', sizeof data - 1);
    write_game("game", visitor);
    process *first = start("baton serve game --data %s" LOCAL, data);
    process *second =
        start("baton serve game --data %s --standby %s" LOCAL, data, address_of(first));
    await_line(second, LOG, "standing by");
    assert_contains(said(run(1, "baton admin stop --data %s", data), LOG), "use --port");
    const char *port = strchr(address_of(second), ':') + 1;
    assert_contains(said(run(1, "baton admin --data %s --port %s bans", data, port), LOG),
                    "not the host");
    send_signal(second, SIGKILL);
    expect_exit(second, 128 + SIGKILL);
    run(0, "baton admin players --data %s", data);

    char folder[sizeof data + 16];
    struct stat found;
    snprintf(folder, sizeof folder, "%s/operator", data);
    assert_int_equal(stat(folder, &found), 0);
    assert_int_equal(found.st_mode & 0777, 0700);
}

TEST(a_claim_a_list_and_a_password_get_a_player_in) {
    write_game("game", visitor);
    const char *issuer = output_of("baton token issuer issuer.key");
    run(0,
        "baton token sign issuer.key --key %s --audience dash --id user:7 --name Seven --tier gold"
        " > claim",
        output_of("baton token key"));
    put_file("friends", "w", "\xEF\xBB\xBF# friends\r\n\r\nuser:7  # Ann\r\n");
    process *server = start("baton serve game --issuers %s --audiences eu-1,dash --allow friends "
                            "--require-identity --password sesame" LOCAL,
                            issuer);
    assert_contains(said(visit(1, server, "--password sesame"), LOG), "verified identity");
    assert_contains(said(visit(1, server, "--claim claim --password x"), LOG), "password is wrong");
    assert_string_equal(said(visit(0, server, "--claim claim --password sesame"), OUT),
                        "user:7\tSeven\tgold\ttrue\n");
    process *seven = start(
        "baton run game --join %s --claim claim --password sesame --name Sly" LOCAL " -- stay",
        address_of(server));
    await_line(server, LOG, "\"Sly\" has the verified id user:7");
    assert_string_equal(output_of("baton admin players"), "user:7\tSly\tverified\tgold\tSeven");
    run(0, "baton admin kick Seven");
    await_line(seven, LOG, "kicked by the operator");

    put_file("friends", "a", "user:8 Bob\r\n");
    assert_contains(said(run(1, "baton serve game --allow friends" LOCAL), LOG), "friends:4: ");
    run(1, "baton serve game --password ''" LOCAL);
    run(1, "baton token sign nowhere --key %s --audience dash --id x", issuer);
    assert_false(exists("nowhere"));
}

TEST(a_standbys_older_file_does_not_bring_back_a_ban_that_was_lifted) {
    write_game("game", visitor);
    put_file("first", "w", "user:1 old\n");
    put_file("second", "w", "user:1 old\nuser:2 own\n");
    process *first = start("baton serve game --bans first" LOCAL);
    process *second = start("baton serve game --bans second --standby %s" LOCAL, address_of(first));
    await_line(second, LOG, "standing by");
    run(0, "baton admin --port %s unban user:1", strchr(address_of(first), ':') + 1);
    stop(first);
    await_line(second, LOG, "dropping user:1");
    assert_string_equal(said(run(0, "baton admin bans"), OUT), "user:2\t\town\n");
    assert_string_equal(read_file("second"), "user:2 own\n");

    await_line(second, LOG, "1 banned, 0 unbanned");
    put_file("second", "a", "user:1 again\n");
    await_line(second, LOG, "1 banned, 0 unbanned");
    assert_contains(said(run(0, "baton admin bans"), OUT), "again");
}

TEST(the_deny_lists_of_the_script_and_the_option_both_hold_but_the_options_allow_list_wins) {
    const char *ann = output_of("baton token key --data Ann");
    const char *bob = output_of("baton token key --data Bob");
    const char *cat = output_of("baton token key --data Cat");
    const char *dan = output_of("baton token key --data Dan");
    char text[512];
    (void)snprintf(text, sizeof text, "\nnet.configure { deny = { '%s' }, allow = { '%s' } }", ann,
                   dan);
    write_game("game", visitor);
    put_file("game/main.lua", "a", text);
    put_file("denied", "w", bob);
    (void)snprintf(text, sizeof text, "%s\n%s\n%s\n", ann, bob, cat);
    put_file("allowed", "w", text);
    process *server = start("baton serve game --deny denied --allow allowed" LOCAL);
    assert_contains(said(visit(1, server, "--data Ann"), LOG), "deny list");
    assert_contains(said(visit(1, server, "--data Bob"), LOG), "deny list");
    assert_contains(said(visit(0, server, "--data Cat"), OUT), cat);
    assert_contains(said(visit(1, server, "--data Dan"), LOG), "allow list");
    stop(server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(an_operator_lists_kicks_bans_and_stops_and_a_ban_outlives_a_restart),
        scratch_test(the_ban_file_may_be_edited_and_keeps_its_comments),
        scratch_test(servers_that_share_a_long_private_folder_are_told_apart_by_port),
        scratch_test(a_claim_a_list_and_a_password_get_a_player_in),
        scratch_test(a_standbys_older_file_does_not_bring_back_a_ban_that_was_lifted),
        scratch_test(
            the_deny_lists_of_the_script_and_the_option_both_hold_but_the_options_allow_list_wins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
