#define _GNU_SOURCE

#include "real/network.h"

#include "real/inquiry.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Set aside for documentation. A peer's last byte is its number, from 1. */
#define SUBNET "192.0.2."

enum {
    SCRIPT_BYTES = 512
};

static size_t number_of(const troupe *all, const peer *one) {
    return (size_t)(one - all->peers) + 1;
}

static bool succeeds(const char *script) {
    pid_t process = fork();
    assert_return_code(process, errno);
    if (process == 0) {
        execl("/bin/sh", "sh", "-ec", "PATH=$PATH:/usr/sbin:/sbin; eval \"$0\"", script,
              (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    int status = -1;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0;
}

#ifdef __linux__

static bool write_file(const char *path, const char *text) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0) return false;
    bool written = write(file, text, strlen(text)) == (ssize_t)strlen(text);
    close(file);
    return written;
}

/* Being root there lets the programs that this one runs keep their powers over the network. */
static bool enter_user_namespace(void) {
    char user[32];
    char group[32];
    snprintf(user, sizeof user, "0 %u 1", (unsigned)geteuid());
    snprintf(group, sizeof group, "0 %u 1", (unsigned)getegid());
    return unshare(CLONE_NEWUSER) == 0 && write_file("/proc/self/setgroups", "deny") &&
           write_file("/proc/self/uid_map", user) && write_file("/proc/self/gid_map", group);
}

static bool enter_new_network(void) {
    return unshare(CLONE_NEWNET) == 0;
}

static bool enter_network(int handle) {
    return setns(handle, CLONE_NEWNET) == 0;
}

#else

static bool enter_user_namespace(void) {
    errno = ENOSYS;
    return false;
}

static bool enter_new_network(void) {
    return false;
}

static bool enter_network(int handle) {
    (void)handle;
    return false;
}

#endif

static int open_network_of(pid_t process) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/ns/net", (long)process);
    int handle = open(path, O_RDONLY | O_CLOEXEC);
    assert_return_code(handle, errno);
    return handle;
}

static void return_to(int hub) {
    assert_true(enter_network(hub));
    close(hub);
}

/* Leaves this process in the bridge's namespace, where it stays between calls. */
static void build_hub(void) {
    if (!enter_user_namespace() || !enter_new_network()) {
        print_message("This system does not let a test make namespaces: %s.\n", strerror(errno));
        skip();
    }
    if (!succeeds("ip link add hub up type bridge; ip link add trial type veth peer name twin;"
                  "ip link delete trial; nft add table ip trial")) {
        print_message("This test needs iproute2 and nftables, and a kernel with bridges, veth and "
                      "nf_tables.\n");
        skip();
    }
}

static void set_port(const troupe *all, const peer *one, const char *setting) {
    char script[SCRIPT_BYTES];
    snprintf(script, sizeof script, "ip link set port%zu %s", number_of(all, one), setting);
    assert_true(succeeds(script));
}

static void add_machine(troupe *all) {
    size_t number = all->count + 1;
    char address[32];
    char script[SCRIPT_BYTES];
    int hub = open_network_of(getpid());
    snprintf(address, sizeof address, SUBNET "%zu", number);
    snprintf(script, sizeof script,
             "ip link add eth0 type veth peer name port%zu netns /proc/%ld/fd/%d;"
             "ip address add %s/24 dev eth0; ip link set eth0 up; ip link set lo up;"
             "nft 'add table ip cuts; add chain ip cuts in { type filter hook input priority 0; }'",
             number, (long)getpid(), hub, address);
    assert_true(enter_new_network());
    assert_true(succeeds(script));
    troupe_add(all, address);
    return_to(hub);
    set_port(all, &all->peers[number - 1], "master hub up");
}

void gather_on_network(troupe *all, size_t count) {
    build_hub();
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
    int hub = open_network_of(getpid());
    int machine = open_network_of(one->process);
    assert_true(enter_network(machine));
    close(machine);
    assert_true(succeeds(script));
    return_to(hub);
}

void cut(const troupe *all, const peer *from, const peer *to) {
    char script[SCRIPT_BYTES];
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
