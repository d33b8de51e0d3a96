/* --world among real processes: kills, a takeover, and builds that differ. BATON_KILLS sets how
 * many kills there are. */
#define _POSIX_C_SOURCE 200809L

#include "cli/process.h"

#include <baton/maths.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* The number after the last `word`, or -1. */
static long last_number(const process *child, const char *word) {
    long number = -1;
    for (const char *at = said(child, OUT); (at = strstr(at, word)); at++) {
        number = strtol(at + strlen(word), NULL, 10);
    }
    return number;
}

TEST(a_kill_at_any_moment_loses_no_commit_and_no_coin) {
    const char *wanted = getenv("BATON_KILLS");
    baton_random random;
    baton_random_seed(&random, 1);
    long confirmed = 0;
    for (long kill = wanted ? strtol(wanted, NULL, 10) : 8; kill > 0; kill--) {
        process *server = start("baton serve games/bank --data d --world w" LOCAL);
        /* One in four may be killed while it makes or loads the world. */
        if (kill % 4) await_line(server, OUT, "confirmed");
        nanosleep(&(struct timespec){.tv_nsec = (long)baton_random_below(&random, 150000000)},
                  NULL);
        send_signal(server, SIGKILL);
        expect_exit(server, 128 + SIGKILL);
        long opened = last_number(server, "opened\t");
        assert_true(opened == -1 || opened >= confirmed);
        long last = last_number(server, "confirmed\t");
        if (last > confirmed) confirmed = last;
        end_processes();
    }
    process *last = run(0, "baton run games/bank --data d --world w --seconds 0");
    assert_true(confirmed > 0 && last_number(last, "opened\t") >= confirmed);
}

TEST(two_processes_cannot_open_one_world) {
    process *first = start("baton serve games/bank --data d --world w" LOCAL);
    await_line(first, OUT, "confirmed");
    process *second = run(1, "baton serve games/bank --data d --world w" LOCAL);
    assert_contains(said(second, LOG), "world \"w\" is unavailable: it is in use");
    stop(first);
}

/* Plays a build whose main.lua is `script` for one tick. */
static const char *play(int status, const char *script) {
    static int builds;
    char folder[16];
    char path[32];
    (void)snprintf(folder, sizeof folder, "build%d", ++builds);
    (void)snprintf(path, sizeof path, "%s/main.lua", folder);
    write_game(folder, "local P = { lifetime = 'permanent' }\n"
                       "local function first(name) return net.each(name)() end\n");
    put_file(path, "a", script);
    put_file(path, "a", "\nnet.on('tick', function() net.quit() end)");
    process *game = run(status, "baton run %s --data d --world w", folder);
    return said(game, status ? LOG : OUT);
}

#define FIRST_BUILD                                                                                \
    "net.type('Crate', { hp = 'int', colour = { 'enum', values = { 'red', 'blue' } },"             \
    "  at = { 'vec2', precision = 0.5 }, slots = { 'list', of = { id = 'int', wear = 'int' } } "   \
    "}, P)"                                                                                        \
    "net.type('Ghost', { name = 'string' }, P)"                                                    \
    "net.level('', { gate = { 'Crate', { hp = 1 } }, well = { 'Crate' } })"                        \
    "net.on('created', function()"                                                                 \
    "  net.spawn('Crate', { hp = 7, colour = 'blue', at = { 1.5, 2 }, slots = { { id = 3, wear = " \
    "9 } } })"                                                                                     \
    "  net.spawn('Ghost', { name = 'Boo' })"                                                       \
    "  net.authored('gate').hp = 2 net.despawn(net.authored('well')) end)"                         \
    "net.on('loaded', function() local c = first('Crate')"                                         \
    "  print(c.hp, c.colour, c.at.x, c.slots[1].id, first('Ghost').name, net.authored('gate').hp," \
    "        net.authored('well')) end)"

#define POORER_BUILD                                                                               \
    "net.type('Crate', { weight = { 'int', default = 4 }, at = { 'vec2', precision = 0.25 },"      \
    "  hp = 'float', slots = { 'list', of = { id = 'int', luck = { 'int', default = 6 } } } }, P)" \
    "net.level('', { shed = { 'Crate' } })"

TEST(fields_may_come_and_go_and_what_is_not_recognised_is_kept) {
    play(0, FIRST_BUILD);
    const char *said_by_poorer =
        play(0, POORER_BUILD
             "net.on('loaded', function() local c = first('Crate') c.hp = c.hp + 1"
             "  print(c.hp, c.weight, c.at.x, c.slots[1].luck, net.authored('shed').weight)"
             "  local paths = net.saveStatus().unrecognised table.sort(paths)"
             "  print(table.concat(paths, ' ')) end)");
    assert_string_equal(said_by_poorer,
                        "8.0\t4\t1.5\t6\t4\nCrate.colour Crate.slots.wear Ghost gate well\n");
    assert_string_equal(play(0, FIRST_BUILD), "8\tblue\t1.5\t3\tBoo\t2\tnil\n");
}

TEST(what_is_not_recognised_follows_the_party) {
    play(0, FIRST_BUILD);
    write_game("poorer", "local P = { lifetime = 'permanent' }" POORER_BUILD
                         "net.on('tick', function() print('heirs', #net.status().heirs) end)"
                         "net.on('saved', function() print('saved') end)");
    process *ann = start("baton run poorer --data d --world w --host" LOCAL);
    process *bob = start("baton run poorer --data bob --join %s" LOCAL, address_of(ann));
    await_line(bob, OUT, "heirs\t1");
    stop(ann);
    await_line(bob, OUT, "saved");
    send_signal(bob, SIGKILL);
    expect_exit(bob, 128 + SIGKILL);
    assert_int_equal(rename("d", "ann") || rename("bob", "d"), 0);
    assert_string_equal(play(0, FIRST_BUILD), "7\tblue\t1.5\t3\tBoo\t2\tnil\n");
}

#define SECOND_BUILD(conversion)                                                                   \
    "net.type('Box', { health = 'string', colour = { 'enum', values = { 'red', 'navy' } },"        \
    "  at = 'vec3', slots = { 'list', of = { item = 'int' } } }, P)"                               \
    "net.level('', { gate = { 'Box' }, well = { 'Box' } })"                                        \
    "net.saveOptions { version = 3, migrations = {"                                                \
    "  { version = 2, rename = 'Crate', to = 'Box' }, { version = 2, drop = 'Ghost' },"            \
    "  { version = 2, rename = 'Box.hp', to = 'health' },"                                         \
    "  { version = 2, rename = 'Box.slots.id', to = 'item' }, { version = 2, drop = "              \
    "'Box.slots.wear' },"                                                                          \
    "  { version = 3, convert = 'Box.slots.item', with = function(id) return id + 100 end },"      \
    "  { version = 3, convert = 'Box.at', with = function(at) return { at.x, 0, at.y } end },"     \
    "  { version = 3, convert = 'Box.colour', with = function(c) return c:gsub('blue', 'navy') "   \
    "end },"                                                                                       \
    "  { version = 3, convert = 'Box.health', with = " conversion " } } }"                         \
    "net.on('loaded', function() local b, s = first('Box'), net.saveStatus()"                      \
    "  print(b.health, b.colour, b.at.z, b.slots[1].item, net.authored('gate').health,"            \
    "        net.authored('well'), s.loadedVersion, s.keptRecords) end)"

TEST(migrations_run_once_and_whole_after_a_backup) {
    play(0, FIRST_BUILD);
    assert_contains(play(1, SECOND_BUILD("function() error('no good') end")),
                    "converting \"Box.health\" failed: ");
    assert_contains(play(1, SECOND_BUILD("function() end")), "the result must be");
    assert_string_equal(play(0, FIRST_BUILD), "7\tblue\t1.5\t3\tBoo\t2\tnil\n");

    const char *second = SECOND_BUILD("function(hp) return hp .. '/10' end");
    assert_string_equal(play(0, second), "7/10\tnavy\t2.0\t103\t2/10\tnil\t1\t0\n");
    assert_string_equal(play(0, second), "7/10\tnavy\t2.0\t103\t2/10\tnil\t3\t0\n");
    assert_contains(play(1, FIRST_BUILD), "is too new: it was saved by version 3");
    run(0, "mv d/worlds/w.v1-*.db d/worlds/w.db");
    assert_string_equal(play(0, FIRST_BUILD), "7\tblue\t1.5\t3\tBoo\t2\tnil\n");
}

TEST(a_value_that_no_longer_fits_refuses_the_load_by_name) {
    static const char *const builds[][2] = {
        {"net.type('Crate', { hp = 'string' }, P)",
         "\"Crate.hp\" was saved as int, and is now string"},
        {"net.type('Crate', { hp = { 'int', min = 0, max = 5 } }, P)", "\"Crate.hp\" cannot be 7"},
        {"net.type('Crate', { colour = { 'enum', values = { 'red' } } }, P)", "saved as \"blue\""},
        {"net.type('Crate', { slots = { 'list', of = 'int' } }, P)", "plain elements and records"},
        {"net.type('Crate', { slots = 'int' }, P)", "saved as list, and is now int"},
        {"net.type('Door', {}, P) net.level('', { gate = { 'Door' } })", "give it another key"},
        {"net.saveOptions { migrations = { { version = 2, drop = 'Ghost' } } }",
         "is for version 2"},
        {"net.saveOptions { version = 2, migrations = { { version = 2, rename = 'A' } } }",
         "`rename` and `to`"}};
    play(0, FIRST_BUILD);
    for (size_t i = 0; i < sizeof builds / sizeof *builds; i++) {
        assert_contains(play(1, builds[i][0]), builds[i][1]);
    }
    assert_string_equal(play(0, FIRST_BUILD), "7\tblue\t1.5\t3\tBoo\t2\tnil\n");
}

TEST(a_script_that_fails_saves_no_half_tick) {
    play(0, FIRST_BUILD);
    play(1, FIRST_BUILD "net.on('tick', function() first('Crate').hp = 0 error('halfway') end)");
    assert_string_equal(play(0, FIRST_BUILD), "7\tblue\t1.5\t3\tBoo\t2\tnil\n");
}

TEST(a_shutdown_that_cannot_be_saved_is_a_failure) {
    const char *log =
        play(1, FIRST_BUILD "net.on('created', function() os.remove('d/worlds/w.db') end)");
    assert_contains(log, "world \"w\" could not be saved");
}

TEST(a_script_calls_off_a_quit_until_the_save_works) {
    write_game(
        "g", "net.saveOptions { world = 'w' }"
             "local function quit() net.commit(function(ok, outcome)"
             "  print(ok, outcome, net.saveStatus().age ~= nil)"
             "  if ok then net.quit() else os.rename('away', 'd/worlds/w.db') quit() end"
             " end) end "
             "net.on('saveFailed', function(reason) print(reason == net.saveStatus().failure) end)"
             "net.on('created', function() os.rename('d/worlds/w.db', 'away') quit() end)");
    assert_string_equal(said(run(0, "baton run g --data d"), OUT),
                        "true\nfalse\tunknown\tfalse\ntrue\tconfirmed\ttrue\n");
}

TEST(what_a_leavers_body_held_is_saved_before_it_goes) {
    write_game("g", "net.type('Body', { gold = 'int' })"
                    "net.playerData { gold = { 'int', lifetime = 'permanent' } }"
                    "net.on('playerJoined', function(p) if net.isServer() then"
                    "  print('has', p.gold) net.spawn('Body', { gold = p.gold + 5 }, { owner = p })"
                    "else net.quit() end end)"
                    "net.on('playerLeft', function(p) p.gold = net.each('Body')().gold end)"
                    "net.on('playerSaved', function(p) print('saved', p.gold) end)");
    for (int visit = 0; visit < 2; visit++) {
        process *server = start("baton serve g --data d --world w" LOCAL);
        run(0, "baton run g --data bob --join %s" LOCAL, address_of(server));
        await_line(server, OUT, visit ? "saved\t10" : "saved\t5");
        send_signal(server, SIGKILL);
        expect_exit(server, 128 + SIGKILL);
    }
}

TEST(a_shutdown_saves_what_the_bodies_of_those_still_there_held) {
    write_game("g", "net.configure { heirs = 0 } net.type('Body', { gold = 'int' })"
                    "net.playerData { gold = { 'int', lifetime = 'permanent' } }"
                    "net.on('playerJoined', function(p) if net.isServer() then"
                    "  print('has', p.gold) net.spawn('Body', { gold = p.gold + 5 }, { owner = p })"
                    "else print('in') end end)"
                    "net.on('playerLeft', function(p) p.gold = net.each('Body')().gold end)");
    for (int visit = 0; visit < 2; visit++) {
        process *server = start("baton serve g --data d --world w" LOCAL);
        process *bob = start("baton run g --data bob --join %s" LOCAL, address_of(server));
        await_line(server, OUT, visit ? "has\t5" : "has\t0");
        await_line(bob, OUT, "in");
        stop(server);
        expect_exit(bob, 0);
    }
}

TEST(a_migration_converts_bools_and_floats) {
    play(0, "net.type('Lamp', { lit = 'bool', oil = 'float' }, P)"
            "net.on('created', function() net.spawn('Lamp', { lit = true, oil = 0.25 }) end)");
    assert_string_equal(
        play(0, "net.type('Lamp', { lit = 'float', oil = 'bool' }, P)"
                "net.saveOptions { version = 2, migrations = {"
                "  { version = 2, convert = 'Lamp.lit', with = function(lit)"
                "      return lit == true and 0.5 or 0.0 end },"
                "  { version = 2, convert = 'Lamp.oil', with = function(oil)"
                "      return oil == 0.25 end } } }"
                "net.on('loaded', function() print(first('Lamp').lit, first('Lamp').oil) end)"),
        "0.5\ttrue\n");
}

TEST(a_successor_with_another_world_of_that_name_keeps_it_and_tells_the_script) {
    write_game("game", "net.type('Rock', {}, { lifetime = 'permanent' })"
                       "net.on('tick', function() print('heirs', #net.status().heirs) end)"
                       "net.on('otherCopy', function(relation, text) print(relation, text) end)");
    run(0, "baton run game --data bob --world w --seconds 0.1");
    process *ann = start("baton run game --data ann --world w --host" LOCAL);
    process *bob = start("baton run game --data bob --join %s" LOCAL, address_of(ann));
    await_line(bob, OUT, "heirs\t1");
    stop(ann);
    await_line(bob, OUT, "unrelated\t...is a different world, and is kept as \"w.other-");
    stop(bob);
    run(0, "ls bob/worlds/w.db bob/worlds/w.other-*.db");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_kill_at_any_moment_loses_no_commit_and_no_coin),
        scratch_test(two_processes_cannot_open_one_world),
        scratch_test(fields_may_come_and_go_and_what_is_not_recognised_is_kept),
        scratch_test(what_is_not_recognised_follows_the_party),
        scratch_test(migrations_run_once_and_whole_after_a_backup),
        scratch_test(a_value_that_no_longer_fits_refuses_the_load_by_name),
        scratch_test(a_script_that_fails_saves_no_half_tick),
        scratch_test(a_shutdown_that_cannot_be_saved_is_a_failure),
        scratch_test(a_script_calls_off_a_quit_until_the_save_works),
        scratch_test(what_a_leavers_body_held_is_saved_before_it_goes),
        scratch_test(a_shutdown_saves_what_the_bodies_of_those_still_there_held),
        scratch_test(a_migration_converts_bools_and_floats),
        scratch_test(a_successor_with_another_world_of_that_name_keeps_it_and_tells_the_script),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
