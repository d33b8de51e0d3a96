#define _GNU_SOURCE

#include "real/namespaces.h"

#include "support/check.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SCRIPT_BYTES = 1024
};

static int home = -1; /* During a visit. */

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

int namespace_of(pid_t process) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/ns/net", (long)process);
    int handle = open(path, O_RDONLY | O_CLOEXEC);
    assert_return_code(handle, errno);
    return handle;
}

int enter_new_hub(void) {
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
    return namespace_of(getpid());
}

void visit(int space) {
    home = namespace_of(getpid());
    assert_true(enter_network(space));
}

void end_visit(void) {
    assert_true(enter_network(home));
    close(home);
}

int make_namespace(void) {
    home = namespace_of(getpid());
    assert_true(enter_new_network());
    int made = namespace_of(getpid());
    end_visit();
    shell_in(made, "ip link set lo up");
    return made;
}

void shell_in(int space, const char *format, ...) {
    char script[SCRIPT_BYTES];
    va_list values;
    va_start(values, format);
    int length = vsnprintf(script, sizeof script, format, values);
    va_end(values);
    assert_in_range(length, 1, sizeof script - 1);
    visit(space);
    bool succeeded = succeeds(script);
    end_visit();
    if (!succeeded) fail_msg("this failed: %s", script);
}

void lay_cable(int space, const char *name, int other_space, const char *other_name) {
    shell_in(space, "ip link add %s up type veth peer name %s netns /proc/%ld/fd/%d", name,
             other_name, (long)getpid(), other_space);
    shell_in(other_space, "ip link set %s up", other_name);
}
