/* `run` and `serve` at a relay, on loopback. */
#include "cli/ledger.h"

#include <stdio.h>

typedef struct word {
    char is[256];
} word;

static word word_after(process *speaker, const char *before) {
    word found;
    const char *at = strstr(await_line(speaker, LOG, before), before) + strlen(before);
    snprintf(found.is, sizeof found.is, "%.*s", (int)strcspn(at, " \n"), at);
    return found;
}

static const char *start_relay(const char *flags) {
    return address_of(start("baton relay --key relay.key %s" LOCAL, flags));
}

static process *await_coin(process *player) {
    await_line(player, OUT, "earned...confirmed");
    return player;
}

TEST(players_join_by_invite_and_by_code_before_and_after_the_host_dies) {
    const char *relay = start_relay("");
    process *ann = start("baton run games/ledger --host --relay %s --data ann" LOCAL, relay);
    word code = word_after(ann, "the lobby code is ");
    word invite = word_after(ann, "--join ");
    process *bob = await_coin(start("baton run games/ledger --join %s --data bob", invite.is));
    assert_contains(address_of(bob), "127.0.0.1:");
    await_line(bob, OUT, "heirs=1");
    send_signal(ann, SIGKILL);
    await_line(bob, OUT, "host epoch=");
    await_coin(
        start("baton run games/ledger --join relay://%s/%s --data cat" LOCAL, relay, code.is));
    await_coin(
        start("baton run games/ledger --join '%.2s %s' --relay %s --relay-only --data dan" LOCAL,
              code.is, code.is + 2, relay));
}

TEST(a_server_and_its_standby_meet_through_a_list_of_regions) {
    char list[128];
    snprintf(list, sizeof list, "\xEF\xBB\xBF# Ours\r\nU = 127.0.0.1:1\r\n\r\nE = %s # near\r\n",
             start_relay("--region E"));
    put_file("relays.txt", "w", list);
    process *server = start("baton serve games/ledger --relays relays.txt --region e" LOCAL);
    word code = word_after(server, "the lobby code is ");
    process *standby =
        start("baton serve games/ledger --relays relays.txt --standby %s" LOCAL, code.is);
    await_line(standby, LOG, "standing by");
    stop(server);
    await_coin(start("baton run games/ledger --relays relays.txt --join %s" LOCAL, code.is));
}

TEST(a_server_with_a_key_of_its_own_takes_its_reserved_code) {
    process *first = start("baton serve games/ledger --key server.key" LOCAL);
    char line[512];
    snprintf(line, sizeof line, "QK7RM %s /bin/true\n",
             word_after(first, "this server's key is ").is);
    stop(first);
    put_file("reserved.txt", "w", line);
    put_file("games.txt", "w", "ledger 0123456789abcdef\n");
    const char *relay = start_relay("--reserved reserved.txt --game-keys games.txt");
    await_line(start("baton run games/ledger --host --relay %s" LOCAL, relay), LOG,
               "no place on the relay: ...game key");
    process *guest =
        start("baton run games/ledger --join relay://%s/QK7RM --data bob" LOCAL, relay);
    await_line(guest, LOG, "QK7RM");
    process *server = start(
        "baton serve games/ledger --key server.key --relay %s --game-key 0123456789abcdef" LOCAL,
        relay);
    await_line(server, LOG, "the lobby code is QK7RM");
    await_coin(guest);
}

TEST(a_join_that_the_relay_refuses_fails_in_its_words) {
    process *guest =
        run(1, "baton run games/ledger --join relay://%s/qk7rm" LOCAL, start_relay(""));
    assert_contains(said(guest, LOG), "the join was refused: no lobby QK7RM");
}

TEST(wrong_calls_name_what_is_wrong) {
    static const char *const calls[][2] = {
        {"--join QK7RM", "no relay is known"},
        {"--join relay://localhost:1", "--join: "},
        {"--join relay://localhost:1/QK", "--join: "},
        {"--host --relay ''", "--relay: "},
        {"--host --relay localhost:x", "--relay: "},
        {"--host --relay localhost:1 --region EU", "one letter"},
        {"--host --relay localhost:1 --relays relays.txt", "choose one"}};
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        assert_contains(said(run(2, "baton run games/ledger %s" LOCAL, calls[i][0]), LOG),
                        calls[i][1]);
    }
    put_file("relays.txt", "w", "E=localhost:1\nEU=localhost:2\n");
    assert_contains(said(run(1, "baton run games/ledger --host --relays relays.txt" LOCAL), LOG),
                    "relays.txt:2: ");
    assert_contains(said(run(1, "baton run games/ledger --host --relay-only" LOCAL), LOG),
                    "needs a relay");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(players_join_by_invite_and_by_code_before_and_after_the_host_dies),
        scratch_test(a_server_and_its_standby_meet_through_a_list_of_regions),
        scratch_test(a_server_with_a_key_of_its_own_takes_its_reserved_code),
        scratch_test(a_join_that_the_relay_refuses_fails_in_its_words),
        scratch_test(wrong_calls_name_what_is_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
