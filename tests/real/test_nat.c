/* The `baton` command behind Linux's own NATs. Each home is a router and a network behind it, and
 * the routers and the relay share a bridge, which stands for the internet. */
#include "cli/process.h"
#include "real/namespaces.h"

#include <stdio.h>

/* Set aside for documentation. */
#define INTERNET "198.51.100."
#define INTERNET6 "2001:db8::"
#define RELAY INTERNET "100:7770"

static const char game[] =
    "net.shared { total = 'int' }\n"
    "net.onRpc('earn', function() net.shared.total = net.shared.total + 1 end)\n"
    "net.on('joined', function() net.rpc('earn') end)\n"
    "net.on('tick', function()\n"
    "  if net.tick() % 6 ~= 0 then return end\n"
    "  local status, routes = net.status(), {}\n"
    "  for _, player in ipairs(net.players()) do\n"
    "    if player ~= net.me() then routes[#routes + 1] = net.route(player) or '?' end\n"
    "  end\n"
    "  print(('epoch=%d heirs=%d total=%d %s; %s %s %s'):format(net.epoch(), status.heirCount,\n"
    "    net.shared.total, table.concat(routes, ','), net.role(), net.lobbyCode(),\n"
    "    status.witnessed and 'witnessed' or ''))\n"
    "end)\n";

typedef struct internet {
    int hub;
    const char *masquerade;
    unsigned routers, machines;
} internet;

static internet start_internet(const char *masquerade) {
    internet net = {.hub = enter_new_hub(), .masquerade = masquerade};
    shell_in(net.hub, "ip address add " INTERNET "100/24 dev hub; ip link set lo up");
    write_game("game", game);
    await_line(start("baton relay --bind " INTERNET "100 --port 7770 --key relay.key"), LOG,
               "listening on");
    return net;
}

/* As on a home router, what is unasked for is dropped before it is tracked. Otherwise the first
 * probe to arrive would take the port that this side's own is about to need. */
static int add_router(internet *net) {
    char port[16];
    snprintf(port, sizeof port, "port%u", ++net->routers);
    int router = make_namespace();
    lay_cable(router, "wan", net->hub, port);
    shell_in(net->hub, "ip link set %s master hub", port);
    shell_in(router,
             "ip address add " INTERNET "%u/24 dev wan; ip link add lan up type bridge;"
             "ip address add 192.168.1.254/24 dev lan; echo 1 > /proc/sys/net/ipv4/ip_forward;"
             "nft 'add table ip home;"
             " add chain ip home out { type nat hook postrouting priority 100; };"
             " add rule ip home out oifname wan %s;"
             " add chain ip home in { type filter hook input priority 0; };"
             " add rule ip home in iifname wan ct state new drop'",
             net->routers, net->masquerade);
    return router;
}

static process *start_player(internet *net, int router, const char *name, const char *flags) {
    char port[16];
    snprintf(port, sizeof port, "port%u", ++net->machines);
    int machine = make_namespace();
    lay_cable(machine, "eth0", router, port);
    shell_in(router, "ip link set %s master lan", port);
    shell_in(machine,
             "ip address add 192.168.1.%u/24 dev eth0; ip route add default via 192.168.1.254",
             net->machines);
    visit(machine);
    process *player = start("baton run game --name %s --data %s %s", name, name, flags);
    end_visit();
    return player;
}

typedef struct flags {
    char text[64];
} flags;

static flags joining(process *host) {
    static const char before[] = "the lobby code is ";
    flags made;
    snprintf(made.text, sizeof made.text, "--join relay://" RELAY "/%.5s",
             strstr(await_line(host, LOG, before), before) + strlen(before));
    return made;
}

static void outlive_the_host(const char *masquerade, const char *route) {
    internet net = start_internet(masquerade);
    process *ann = start_player(&net, add_router(&net), "Ann", "--host --relay " RELAY);
    flags join = joining(ann);
    process *bob = start_player(&net, add_router(&net), "Bob", join.text);
    process *cat = start_player(&net, add_router(&net), "Cat", join.text);
    char line[64];
    snprintf(line, sizeof line, "epoch=1 heirs=2 total=3 %s,%s;", route, route);
    await_line(ann, OUT, line);
    await_line(bob, OUT, line);
    await_line(cat, OUT, line);

    send_signal(ann, SIGKILL);
    process *dan = start_player(&net, add_router(&net), "Dan", join.text);
    snprintf(line, sizeof line, "epoch=2 heirs=2 total=4 %s,%s;...%s", route, route,
             strrchr(join.text, '/') + 1);
    await_line(bob, OUT, line);
    await_line(cat, OUT, line);
    await_line(dan, OUT, line);
}

TEST(behind_ordinary_nats_players_go_direct_and_the_code_outlives_the_host) {
    outlive_the_host("masquerade", "direct");
}

TEST(behind_random_nats_players_use_the_relay_and_the_code_outlives_the_host) {
    outlive_the_host("masquerade fully-random", "relayed");
}

/* A player that went on adrift would still be in the first epoch. */
TEST(with_the_relay_as_witness_one_of_two_players_is_elected) {
    internet net = start_internet("masquerade");
    process *ann = start_player(&net, add_router(&net), "Ann", "--host --relay " RELAY);
    flags join = joining(ann);
    process *bob = start_player(&net, add_router(&net), "Bob", join.text);
    await_line(bob, OUT, "total=2...witnessed");
    send_signal(ann, SIGKILL);
    await_line(start_player(&net, add_router(&net), "Cat", join.text), OUT, "epoch=2...witnessed");
}

TEST(two_players_in_one_home_meet_on_its_own_network) {
    internet net = start_internet("masquerade fully-random");
    int router = add_router(&net);
    process *ann = start_player(&net, router, "Ann", "--host --relay " RELAY);
    process *bob = start_player(&net, router, "Bob", joining(ann).text);
    await_line(ann, OUT, "total=2 direct;");
    await_line(bob, OUT, "total=2 direct;");
}

TEST(play_moves_to_the_relay_when_a_router_shuts_the_direct_route) {
    internet net = start_internet("masquerade");
    process *ann = start_player(&net, add_router(&net), "Ann", "--host --relay " RELAY);
    int router = add_router(&net);
    process *bob = start_player(&net, router, "Bob", joining(ann).text);
    await_line(bob, OUT, "total=2 direct;");
    shell_in(router, "nft 'add chain ip home on { type filter hook forward priority 0; };"
                     " add rule ip home on ip daddr " INTERNET "1 drop'");
    await_line(bob, OUT, "epoch=1...total=2 relayed; client");
    shell_in(router, "nft flush chain ip home on");
    await_line(bob, OUT, "epoch=1...total=2 direct; client");
}

/* A machine with a public address, whose firewall lets in only what was asked for. */
static process *start_ipv6_player(int hub, unsigned home, const char *name, const char *more) {
    char port[16];
    snprintf(port, sizeof port, "port%u", home);
    int machine = make_namespace();
    lay_cable(machine, "eth0", hub, port);
    shell_in(hub, "ip link set %s master hub", port);
    shell_in(machine,
             "ip address add " INTERNET6 "%u/64 dev eth0 nodad; nft 'add table ip6 home;"
             " add chain ip6 home in { type filter hook input priority 0; };"
             " add rule ip6 home in meta l4proto udp ct state new drop'",
             home);
    visit(machine);
    process *player = start("baton run game --name %s --data %s --relay '[" INTERNET6 "100]' %s",
                            name, name, more);
    end_visit();
    return player;
}

TEST(behind_ipv6_firewalls_players_go_direct) {
    int hub = enter_new_hub();
    if (!exists("/proc/net/if_inet6")) skip();
    shell_in(hub, "ip address add " INTERNET6 "100/64 dev hub nodad");
    write_game("game", game);
    await_line(start("baton relay --key relay.key"), LOG, "listening on");
    process *ann = start_ipv6_player(hub, 1, "Ann", "--host");
    char join[32];
    snprintf(join, sizeof join, "--join %s", strrchr(joining(ann).text, '/') + 1);
    await_line(start_ipv6_player(hub, 2, "Bob", join), OUT, "total=2 direct;");
    await_line(ann, OUT, "total=2 direct;");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(behind_ordinary_nats_players_go_direct_and_the_code_outlives_the_host),
        scratch_test(behind_random_nats_players_use_the_relay_and_the_code_outlives_the_host),
        scratch_test(with_the_relay_as_witness_one_of_two_players_is_elected),
        scratch_test(two_players_in_one_home_meet_on_its_own_network),
        scratch_test(play_moves_to_the_relay_when_a_router_shuts_the_direct_route),
        scratch_test(behind_ipv6_firewalls_players_go_direct),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
