/* The `baton` command on a LAN: machines in namespaces of their own, on one bridge. */
#include "cli/process.h"
#include "real/namespaces.h"

#include <stdio.h>

/* Set aside for documentation. */
#define LAN "198.51.100."

static const char game[] = "net.shared { total = 'int' }\n"
                           "net.on('tick', function()\n"
                           "  if net.tick() % 6 ~= 0 then return end\n"
                           "  print(net.role() .. ' heirs=' .. net.status().heirCount)\n"
                           "end)\n";

/* The same schema. It joins the first session that it can. */
static const char seeker[] =
    "net.shared { total = 'int' }\n"
    "local was\n"
    "net.on('created', function() net.browse() end)\n"
    "net.on('tick', function()\n"
    "  for _, each in ipairs(net.sessions()) do\n"
    "    if each.compatible and each.lan and not each.needsPassword and each.pingMs > 0 then\n"
    "      print(('found %s %d/%d'):format(each.name, each.players, each.maxPlayers))\n"
    "      net.stopBrowsing()\n"
    "      return net.join(each.address)\n"
    "    end\n"
    "  end\n"
    "  if net.role() == 'host' and not was then\n"
    "    was = true\n"
    "    print('hosting', net.browseState())\n"
    "  end\n"
    "end)\n"
    "net.on('joined', function() print('in as ' .. net.role()) end)\n";

static int start_lan(void) {
    int hub = enter_new_hub();
    write_game("game", game);
    write_game("other", "net.shared { score = 'int' }\n");
    write_game("seeker", seeker);
    return hub;
}

static int add_machine(int hub, unsigned number) {
    char port[16];
    snprintf(port, sizeof port, "port%u", number);
    int machine = make_namespace();
    lay_cable(machine, "eth0", hub, port);
    shell_in(hub, "ip link set %s master hub", port);
    shell_in(machine, "ip address add " LAN "%u/24 dev eth0; ip route add default via " LAN "254",
             number);
    return machine;
}

static process *start_on(int machine, const char *words) {
    visit(machine);
    process *started = start("baton %s", words);
    end_visit();
    return started;
}

static process *host_on(int machine, const char *words) {
    process *host = start_on(machine, words);
    await_line(host, LOG, "listening on");
    return host;
}

static const char *table_of(process *list) {
    expect_exit(list, 0);
    return said(list, OUT);
}

TEST(hosts_on_any_port_are_listed_but_only_where_they_can_be_reached) {
    int hub = start_lan();
    int one = add_machine(hub, 1);
    int two = add_machine(hub, 2);
    host_on(one, "run game --host --lan --name Ann --data ann");
    host_on(one, "serve other --lan --title 'The den' --password x --port 4000 --data den "
                 "--bind " LAN "1");
    host_on(one, "run game --host --lan --name Local --data local" LOCAL);
    host_on(one, "run game --host --name Quiet --data quiet --port 0");

    process *far = start_on(two, "list game");
    process *also_far = start_on(two, "list");
    process *near = start_on(one, "list");
    process *local = start_on(one, "list --bind 127.0.0.1");
    assert_contains(table_of(also_far), "Ann");
    assert_contains(table_of(far), LAN "1:7777       1/64");
    assert_contains(said(far, OUT), "ms  compatible  no        Ann\n");
    assert_contains(said(far, OUT), LAN "1:4000       0/64");
    assert_contains(said(far, OUT), "ms  different   yes       The den\n");
    assert_lacks(said(far, OUT), "Local");
    assert_lacks(said(far, OUT), "Quiet");
    assert_contains(table_of(near), "Ann");
    assert_contains(said(near, OUT), "Local");
    assert_contains(table_of(local), "Local");
    assert_lacks(said(local, OUT), LAN);
}

TEST(a_script_joins_what_it_finds_and_announces_it_once_the_host_has_gone) {
    int hub = start_lan();
    process *ann = host_on(add_machine(hub, 1), "run game --host --lan --title Ours --data ann");
    process *bob = start_on(add_machine(hub, 2), "run seeker --data bob");
    await_line(bob, OUT, "found Ours 1/64");
    await_line(bob, OUT, "in as client");
    await_line(ann, OUT, "heirs=1");
    send_signal(ann, SIGKILL);
    await_line(bob, OUT, "hosting...none");
    const char *table = table_of(start_on(add_machine(hub, 3), "list"));
    assert_contains(table, LAN "2:");
    assert_contains(table, "Ours");
}

TEST(a_host_that_is_bound_to_an_ipv6_address_is_found_and_joined) {
    int hub = start_lan();
    if (!exists("/proc/net/if_inet6")) skip();
    int one = add_machine(hub, 1);
    int two = add_machine(hub, 2);
    shell_in(one, "ip address add 2001:db8::1/64 dev eth0 nodad");
    shell_in(two, "ip address add 2001:db8::2/64 dev eth0 nodad");
    host_on(one, "run game --host --lan --title Six --data ann --bind 2001:db8::1");
    process *bob = start_on(two, "run seeker --data bob");
    await_line(bob, OUT, "found Six 1/64");
    await_line(bob, OUT, "in as client");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(hosts_on_any_port_are_listed_but_only_where_they_can_be_reached),
        scratch_test(a_script_joins_what_it_finds_and_announces_it_once_the_host_has_gone),
        scratch_test(a_host_that_is_bound_to_an_ipv6_address_is_found_and_joined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
