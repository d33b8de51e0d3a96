/* `relay` and `relay-bench`, on loopback. */
#include "cli/process.h"

#include <baton/relay.h>

#include <stdio.h>
#include <sys/stat.h>

#define NO_KEY "0000000000000000000000000000000000000000000000000000000000000000"

typedef struct key {
    char is[65];
} key;

static key key_after(process *speaker, const char *before) {
    key found;
    const char *at = strstr(await_line(speaker, LOG, before), before) + strlen(before);
    snprintf(found.is, sizeof found.is, "%s", at);
    return found;
}

static size_t count_of(const char *text, const char *words) {
    size_t count = 0;
    for (; (text = strstr(text, words)); text++) count++;
    return count;
}

TEST(its_first_line_is_of_its_buffers_and_it_keeps_only_its_key) {
    process *relay = start("baton relay --data here --buffer 1000000000" LOCAL);
    const char *first = await_line(relay, LOG, "");
    assert_contains(first, "asked for 1000000000 bytes, granted");
    assert_contains(first, "CLAMPED");
    assert_contains(first, "net.core.rmem_max=1000000000");
    key before = key_after(relay, "key is ");
    stop(relay);
    assert_string_equal(said(run(0, "ls -A here"), OUT), "relay.key\n");

    relay = start("baton relay --data here --buffer 65536" LOCAL);
    assert_lacks(await_line(relay, LOG, "asked for 65536 bytes, granted 65536 bytes"), "CLAMPED");
    await_line(relay, LOG, before.is);
    await_line(start("baton relay --key other.key" LOCAL), LOG, "asked for 8 MiB");
}

TEST(the_bench_prints_the_key_and_is_counted) {
    process *relay = start("baton relay --key k --lobbies-per-minute 3" LOCAL);
    key presented = key_after(relay, "key is ");
    const char *address = address_of(relay);
    const char *report = said(run(0, "baton relay-bench %s --seconds 1", address), OUT);
    assert_contains(report, presented.is);
    assert_contains(report, "2 lobbies of 4");
    assert_contains(report, "lost      0 ");
    assert_contains(said(run(1, "baton relay-bench %s", address), LOG), "open 3 lobbies a minute");
    assert_contains(said(run(1, "baton relay-bench " NO_KEY "@%s", address), LOG), "was pinned");
    send_signal(relay, SIGTERM);
    await_line(relay, LOG, "counts:...datagrams_forwarded=...refused_lobby_rate=1");
    expect_exit(relay, 0);
}

static process *host_with(const char *address, const char *game_key) {
    return start("baton serve game --relay %s --game-key %s" LOCAL, address, game_key);
}

TEST(edits_to_the_game_keys_take_effect_and_a_broken_one_earns_one_line) {
    write_game("game", "");
    put_file("keys", "w", "\xEF\xBB\xBF# Ours\r\ndash k1 lobbies=5\r\n");
    process *relay = start("baton relay --key k --game-keys keys --counts 1" LOCAL);
    const char *address = address_of(relay);
    process *server = host_with(address, "k1");
    await_line(server, LOG, "the lobby code is ");
    await_line(relay, LOG, "game dash: lobbies=1 players=1");

    put_file("keys", "w", "dash k1 revoked\nnew k2 players=lots\n");
    await_line(relay, LOG, "stay as they were: keys, line 2: players= needs");
    run(0, "baton relay-bench %s --game-key k1 --seconds 1", address);
    assert_int_equal(count_of(said(relay, LOG), "stay as they were"), 1);

    put_file("draft", "w", "dash k1 revoked\nnew k2\n");
    assert_int_equal(rename("draft", "keys"), 0);
    await_line(relay, LOG, "read 2 game keys");
    assert_contains(said(run(1, "baton relay-bench %s --game-key k1", address), LOG), "revoked");
    run(0, "baton relay-bench %s --game-key k2 --seconds 0", address);
    await_line(relay, LOG, "game dash (revoked): lobbies=1 players=1");
}

TEST(its_own_key_is_replaced_under_a_running_load) {
    process *other = start("baton relay --key new.key" LOCAL);
    key next = key_after(other, "key is ");
    stop(other);
    process *relay = start("baton relay --key k" LOCAL);
    key first = key_after(relay, "key is ");
    const char *address = address_of(relay);
    process *load = start("baton relay-bench %s --seconds 600", address);
    await_line(load, OUT, "placed");

    put_file("k", "w", "half a ke");
    await_line(relay, LOG, "the relay's key stays as it was:...is damaged");
    run(0, "baton relay-bench %s@%s --seconds 0", first.is, address);
    assert_int_equal(rename("new.key", "k"), 0);
    await_line(relay, LOG, next.is);
    run(0, "baton relay-bench %s@%s --seconds 0", next.is, address);
    stop(load);
    assert_contains(said(load, OUT), "lost      0 ");
}

TEST(a_host_has_its_code_back_after_the_relay_is_killed) {
    write_game("game", "net.on('joined', function() print('in', net.lobbyCode()) net.quit() end)");
    process *before = start("baton relay --key k --region U" LOCAL);
    const char *address = address_of(before);
    start("baton serve game --relay %s" LOCAL, address);
    char code[BATON_CODE_BYTES];
    assert_int_equal(sscanf(await_line(before, LOG, "opened by"), "%*s relay: lobby %6s", code), 1);
    run(0, "baton run game --join relay://%s/%s", address, code);
    send_signal(before, SIGKILL);
    expect_exit(before, 128 + SIGKILL);

    process *after = start("baton relay --key k --region U --bind 127.0.0.1 --port %s",
                           strchr(address, ':') + 1);
    assert_contains(await_line(after, LOG, "opened by"), code);
    assert_contains(said(run(0, "baton run game --join relay://%s/%s", address, code), OUT), code);
}

static void reserve(const char *server_key, const char *program) {
    char line[1024];
    snprintf(line, sizeof line, "# Ours\r\nworld %s %s\r\n", server_key, program);
    put_file("reserved", "w", line);
}

TEST(a_joiner_wakes_a_reserved_server_with_no_shell) {
    write_game("game", "net.on('lobby', function() print(net.joinState()) end)\n"
                       "net.on('joined', function() print('in', net.lobbyCode()) net.quit() end)");
    process *server = start("baton serve game --key server.key" LOCAL);
    key server_key = key_after(server, "key is ");
    stop(server);
    put_file("wake up", "w", "#!/bin/sh\nprintf '<%s>' \"$@\" >&2; echo >&2\n");
    assert_int_equal(chmod("wake up", 0700), 0);
    reserve(server_key.is, "\"./wake up\" $HOME \"a;b c\" * # a note");
    process *relay = start("baton relay --key k --reserved reserved" LOCAL);
    const char *address = address_of(relay);

    process *player = start("baton run game --join relay://%s/world", address);
    await_line(relay, LOG, "<$HOME><a;b c><*>");
    await_line(player, OUT, "starting...was asleep");
    start("baton serve game --key server.key --relay %s" LOCAL, address);
    await_line(player, OUT, "in\tWORLD");
}

TEST(a_program_that_fails_refuses_the_joiner_at_once) {
    write_game("game", "");
    const char *const cases[][2] = {{"false", "ended with status 1"},
                                    {"./absent", "cannot run \"./absent\""},
                                    {"", "has no program"}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        reserve(NO_KEY, cases[i][0]);
        process *relay = start("baton relay --key k --reserved reserved" LOCAL);
        process *player = run(1, "baton run game --join relay://%s/WORLD", address_of(relay));
        assert_contains(said(player, LOG), "the server of WORLD could not be started");
        await_line(relay, LOG, cases[i][1]);
    }
}

static void assert_stops(int status, const char *flags, const char *words) {
    assert_contains(said(run(status, "baton relay --key k %s" LOCAL, flags), LOG), words);
}

TEST(a_wrong_call_or_file_is_named_before_it_listens) {
    assert_stops(2, "game", "\"game\" is not an option");
    assert_stops(2, "--region EU", "\"EU\" is not a region");
    assert_stops(2, "--game-keys=", "--game-keys is empty");
    assert_stops(1, "--game-keys absent", "cannot read \"absent\"");
    reserve("abc", "true");
    assert_stops(1, "--reserved reserved", "reserved:2: the server's key \"abc\"");
    reserve(NO_KEY, "\"open");
    assert_stops(1, "--reserved reserved", "must end with it");
    assert_contains(said(run(2, "baton relay-bench"), LOG), "needs HOST:PORT");
}

TEST(edits_to_the_reserved_codes_take_effect_and_a_broken_one_changes_nothing) {
    write_game("game", "");
    put_file("reserved", "w", "# None yet\n");
    process *relay = start("baton relay --key k --reserved reserved" LOCAL);
    const char *address = address_of(relay);
    reserve(NO_KEY, "false");
    await_line(relay, LOG, "read 1 reserved code");
    put_file("reserved", "w", "\nARENA " NO_KEY "\nFIELD " NO_KEY "\n\n");
    await_line(relay, LOG, "stay as they were: reserved:3: ...already has ARENA");
    assert_contains(said(run(1, "baton run game --join relay://%s/WORLD", address), LOG),
                    "could not be started");
    assert_contains(said(run(1, "baton run game --join relay://%s/ARENA", address), LOG),
                    "no lobby ARENA");
}

/* As when the program is the server, and is still on its way to sleep. */
TEST(a_program_that_is_wanted_while_it_runs_is_run_again_when_it_ends) {
    write_game("game", "");
    assert_int_equal(mkfifo("gate", 0600), 0);
    reserve(NO_KEY, "cat gate");
    process *relay = start("baton relay --key k --reserved reserved" LOCAL);
    const char *address = address_of(relay);
    process *first = start("baton run game --join relay://%s/WORLD", address);
    await_line(relay, LOG, "waking WORLD with \"cat\"");
    put_file("reserved", "w", "ARENA " NO_KEY " false\n");
    await_line(first, LOG, "refused: the server of WORLD is no longer at this relay");
    await_line(relay, LOG, "read 1 reserved code");
    start("baton run game --join relay://%s/ARENA", address);
    await_line(relay, LOG, "its program is still running");
    put_file("gate", "w", "");
    await_line(relay, LOG, "waking ARENA with \"false\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(its_first_line_is_of_its_buffers_and_it_keeps_only_its_key),
        scratch_test(the_bench_prints_the_key_and_is_counted),
        scratch_test(edits_to_the_game_keys_take_effect_and_a_broken_one_earns_one_line),
        scratch_test(its_own_key_is_replaced_under_a_running_load),
        scratch_test(a_host_has_its_code_back_after_the_relay_is_killed),
        scratch_test(a_joiner_wakes_a_reserved_server_with_no_shell),
        scratch_test(a_program_that_fails_refuses_the_joiner_at_once),
        scratch_test(a_wrong_call_or_file_is_named_before_it_listens),
        scratch_test(edits_to_the_reserved_codes_take_effect_and_a_broken_one_changes_nothing),
        scratch_test(a_program_that_is_wanted_while_it_runs_is_run_again_when_it_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
