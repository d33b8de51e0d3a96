#include "real/network.h"

#include "real/inquiry.h"
#include "real/namespaces.h"

#include <stdio.h>
#include <unistd.h>

/* Set aside for documentation. A peer's last byte is its number, from 1. */
#define SUBNET "192.0.2."

static int hub;

static size_t number_of(const troupe *all, const peer *one) {
    return (size_t)(one - all->peers) + 1;
}

static void set_port(const troupe *all, const peer *one, const char *setting) {
    shell_in(hub, "ip link set port%zu %s", number_of(all, one), setting);
}

static void add_machine(troupe *all) {
    size_t number = all->count + 1;
    char address[32];
    char port[32];
    snprintf(address, sizeof address, SUBNET "%zu", number);
    snprintf(port, sizeof port, "port%zu", number);
    int machine = make_namespace();
    lay_cable(machine, "eth0", hub, port);
    shell_in(machine,
             "ip address add %s/24 dev eth0;"
             "nft 'add table ip cuts; add chain ip cuts in { type filter hook input priority 0; }'",
             address);
    visit(machine);
    troupe_add(all, address);
    end_visit();
    close(machine);
    set_port(all, &all->peers[number - 1], "master hub");
}

void gather_on_network(troupe *all, size_t count) {
    hub = enter_new_hub();
    while (all->count < count) add_machine(all);
    await_order(all);
    forget_stories(all);
}

void unplug(troupe *all, peer *one) {
    set_port(all, one, "down");
    one->away = true;
}

void plug_in(troupe *all, peer *one) {
    set_port(all, one, "up");
    one->away = false;
}

static void run_beside(const peer *one, const char *script) {
    int machine = namespace_of(one->process);
    shell_in(machine, "%s", script);
    close(machine);
}

void cut(const troupe *all, const peer *from, const peer *to) {
    char script[128];
    snprintf(script, sizeof script, "nft add rule ip cuts in ip saddr " SUBNET "%zu drop",
             number_of(all, from));
    run_beside(to, script);
}

void heal(troupe *all) {
    for (peer *each = all->peers; each < all->peers + all->count; each++) {
        if (!each->process) continue;
        run_beside(each, "nft flush chain ip cuts in");
        each->away = false;
    }
}
