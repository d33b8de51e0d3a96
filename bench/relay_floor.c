#define _GNU_SOURCE

#include "relay_floor.h"

#include "must.h"

#ifdef __linux__

#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    BATCH = 64,
    BUFFER_BYTES = 8 * 1024 * 1024
};

struct bare_forwarder {
    int handle;
    struct mmsghdr messages[BATCH];
    struct iovec payloads[BATCH];
    struct sockaddr_in peers[BATCH];
    uint8_t data[BATCH][BATON_MAX_DATAGRAM_BYTES];
};

bare_forwarder *bare_forwarder_open(baton_address *address) {
    bare_forwarder *self = must_allocate(1, sizeof *self);
    for (size_t i = 0; i < BATCH; i++) {
        self->payloads[i] = (struct iovec){self->data[i], sizeof self->data[i]};
        self->messages[i].msg_hdr = (struct msghdr){.msg_name = &self->peers[i],
                                                    .msg_namelen = sizeof self->peers[i],
                                                    .msg_iov = &self->payloads[i],
                                                    .msg_iovlen = 1};
    }
    struct sockaddr_in name = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof name;
    int bytes = BUFFER_BYTES;
    self->handle = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    if (self->handle < 0 ||
        setsockopt(self->handle, SOL_SOCKET, SO_RCVBUF, &bytes, sizeof bytes) != 0 ||
        bind(self->handle, (struct sockaddr *)&name, length) != 0 ||
        getsockname(self->handle, (struct sockaddr *)&name, &length) != 0) {
        give_up("the bare forwarder cannot open a socket");
    }
    *address = (baton_address){BATON_FAMILY_IPV4, ntohs(name.sin_port), 0, {127, 0, 0, 1}};
    return self;
}

void bare_forwarder_close(bare_forwarder *self) {
    if (self) (void)close(self->handle);
    free(self);
}

void bare_forwarder_step(bare_forwarder *self) {
    for (int count; (count = recvmmsg(self->handle, self->messages, BATCH, 0, NULL)) > 0;) {
        for (int i = 0; i < count; i++) {
            uint16_t port;
            memcpy(&port, self->data[i], sizeof port);
            self->peers[i].sin_port = htons(port);
            self->payloads[i].iov_len = self->messages[i].msg_len;
        }
        if (sendmmsg(self->handle, self->messages, (unsigned)count, 0) != count) {
            give_up("the bare forwarder cannot send");
        }
        for (int i = 0; i < count; i++) self->payloads[i].iov_len = sizeof self->data[i];
    }
}

#else

bare_forwarder *bare_forwarder_open(baton_address *address) {
    (void)address;
    return NULL;
}

void bare_forwarder_close(bare_forwarder *self) {
    (void)self;
}

void bare_forwarder_step(bare_forwarder *self) {
    (void)self;
}

#endif
