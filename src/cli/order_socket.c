/* The folder's mode keeps other users out, and the caller's credentials are checked all the same.
 */
#define _GNU_SOURCE

#include "cli/order_socket.h"

#include "cli/console.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    PATIENCE_US = 2000000,
    BACKLOG = 16
};

static int close_and_fail(int descriptor) {
    int failure = errno;
    if (descriptor >= 0) close(descriptor);
    errno = failure;
    return -1;
}

/* A socket's path may be only 107 bytes, so a long one is reached through its open folder. */
static int open_socket(const char *data, unsigned port, int flags, bool binding) {
    bt_path path;
    if (!bt_path_join(&path, data, "operator")) return -1;
    int folder = open(path.text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return -1;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (snprintf(address.sun_path, sizeof address.sun_path, "%s/%u", path.text, port) >=
        (int)sizeof address.sun_path) {
        snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%u", folder, port);
    }
    int made = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0);
    const struct sockaddr *where = (const struct sockaddr *)&address;
    if (made >= 0 &&
        (binding ? bind(made, where, sizeof address) : connect(made, where, sizeof address)) != 0) {
        made = close_and_fail(made);
    }
    close_and_fail(folder);
    return made;
}

int bt_order_socket_dial(const char *data, unsigned port) {
    return open_socket(data, port, 0, false);
}

bool bt_order_socket_open(bt_order_socket *self, const char *data, unsigned port) {
    *self = (bt_order_socket){.caller = -1};
    bt_path folder;
    bt_path path;
    char name[16];
    snprintf(name, sizeof name, "%u", port);
    if (!bt_path_join(&folder, data, "operator") || !bt_path_join(&path, folder.text, name) ||
        !bt_make_folder(folder.text, 0700) || chmod(folder.text, 0700) != 0) {
        return false;
    }
    /* A server that was killed has left its socket behind. */
    int earlier = open_socket(data, port, SOCK_NONBLOCK, false);
    if (earlier >= 0) close(earlier);
    if (earlier < 0 && errno == ECONNREFUSED) unlink(path.text);

    self->listener = open_socket(data, port, SOCK_NONBLOCK, true);
    if (self->listener < 0 || listen(self->listener, BACKLOG) != 0) {
        close_and_fail(self->listener);
        return false;
    }
    self->path = path;
    return true;
}

static void hang_up(bt_order_socket *self) {
    if (self->caller >= 0) close(self->caller);
    free(self->reply);
    self->caller = -1;
    self->reply = NULL;
    self->order_length = self->reply_sent = 0;
}

void bt_order_socket_close(bt_order_socket *self) {
    if (!self->path.text[0]) return;
    hang_up(self);
    unlink(self->path.text);
    close(self->listener);
    self->path.text[0] = '\0';
}

static void take_caller(bt_order_socket *self, uint64_t now_us) {
    self->caller = accept4(self->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (self->caller < 0) return;
    struct ucred caller = {.uid = (uid_t)-1};
    socklen_t length = sizeof caller;
    getsockopt(self->caller, SOL_SOCKET, SO_PEERCRED, &caller, &length);
    self->caller_uid = caller.uid;
    self->give_up_us = now_us + PATIENCE_US;
    if (caller.uid == geteuid() || caller.uid == 0) return;
    bt_note(BATON_LOG_WARNING, "user %u may not give orders", self->caller_uid);
    hang_up(self);
}

static bool take_order(bt_order_socket *self) {
    ssize_t got;
    while ((got = read(self->caller, self->order + self->order_length,
                       sizeof self->order - self->order_length)) > 0) {
        self->order_length += (size_t)got;
    }
    if (got < 0 && errno == EAGAIN) return false;
    bool whole = got == 0 && self->order_length > 0 && self->order_length <= BT_MAX_ORDER_BYTES &&
                 self->order[self->order_length - 1] == '\0';
    if (!whole) hang_up(self);
    return whole;
}

/* Returns whether any went. */
static bool send_reply(bt_order_socket *self) {
    ssize_t sent = send(self->caller, self->reply + self->reply_sent,
                        self->reply_length - self->reply_sent, MSG_NOSIGNAL);
    if (sent > 0) self->reply_sent += (size_t)sent;
    if (self->reply_sent == self->reply_length || (sent < 0 && errno != EAGAIN)) hang_up(self);
    return sent > 0;
}

bool bt_order_socket_poll(bt_order_socket *self, uint64_t now_us) {
    if (!self->path.text[0]) return false;
    if (self->caller < 0) take_caller(self, now_us);
    if (self->caller >= 0 && !self->reply && take_order(self)) return true;
    if (self->reply && send_reply(self)) self->give_up_us = now_us + PATIENCE_US;
    if (now_us >= self->give_up_us) hang_up(self);
    return false;
}

void bt_order_socket_reply(bt_order_socket *self, char *reply, size_t length) {
    self->reply = reply;
    self->reply_length = length;
    if (reply) {
        send_reply(self);
    } else {
        hang_up(self);
    }
}
