/* The least that an encrypted datagram can cost: recvmmsg, sendmmsg and ChaCha20-Poly1305. A packet
 * is a 12-byte header, which is the nonce, then the sealed message. A link is the peer's port. It
 * protects nothing: there is one key, and it is zero. */
#define _GNU_SOURCE

#include "must.h"
#include "stack.h"

#ifdef __linux__

#include <netinet/in.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    BATCH = 64,
    HEADER_BYTES = crypto_aead_chacha20poly1305_ietf_NPUBBYTES,
    TAG_BYTES = crypto_aead_chacha20poly1305_ietf_ABYTES,
    PACKET_BYTES = 128,
    BUFFER_BYTES = 4 * 1024 * 1024
};

static const uint8_t key[crypto_aead_chacha20poly1305_ietf_KEYBYTES];

typedef struct batch {
    struct mmsghdr messages[BATCH];
    struct iovec payloads[BATCH];
    struct sockaddr_in peers[BATCH];
    uint8_t packets[BATCH][PACKET_BYTES];
} batch;

typedef struct state {
    int handle;
    unsigned waiting; /* In `out`. */
    uint64_t datagrams, bytes;
    batch in, out;
} state;

static struct sockaddr_in loopback_at(uint64_t port) {
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static void lay_out(batch *made) {
    for (size_t i = 0; i < BATCH; i++) {
        made->payloads[i] = (struct iovec){made->packets[i], PACKET_BYTES};
        made->messages[i].msg_hdr = (struct msghdr){.msg_name = &made->peers[i],
                                                    .msg_namelen = sizeof made->peers[i],
                                                    .msg_iov = &made->payloads[i],
                                                    .msg_iovlen = 1};
    }
}

static void open_station(station *self) {
    state *made = self->state = must_allocate(1, sizeof *made);
    lay_out(&made->in);
    lay_out(&made->out);
    struct sockaddr_in name = loopback_at(0);
    socklen_t length = sizeof name;
    int bytes = BUFFER_BYTES;
    made->handle = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    if (sodium_init() < 0 || made->handle < 0 ||
        setsockopt(made->handle, SOL_SOCKET, SO_RCVBUF, &bytes, sizeof bytes) != 0 ||
        bind(made->handle, (struct sockaddr *)&name, length) != 0 ||
        getsockname(made->handle, (struct sockaddr *)&name, &length) != 0) {
        give_up("the floor cannot open a socket");
    }
    self->address = (baton_address){BATON_FAMILY_IPV4, ntohs(name.sin_port), 0, {127, 0, 0, 1}};
}

static void close_station(station *self) {
    state *own = self->state;
    (void)close(own->handle);
    free(own);
}

static void dial(station *self, const baton_address *address) {
    self->link = address->port;
    self->opened++;
}

static void receive(station *self) {
    state *own = self->state;
    for (int count = BATCH; count == BATCH;) {
        count = recvmmsg(own->handle, own->in.messages, BATCH, 0, NULL);
        for (int i = 0; i < count; i++) {
            const uint8_t *packet = own->in.packets[i];
            size_t length = own->in.messages[i].msg_len;
            uint8_t plain[PACKET_BYTES];
            if (length < HEADER_BYTES + TAG_BYTES ||
                crypto_aead_chacha20poly1305_ietf_decrypt(plain, NULL, NULL, packet + HEADER_BYTES,
                                                          length - HEADER_BYTES, packet,
                                                          HEADER_BYTES, packet, key) != 0) {
                give_up("the floor received a damaged packet");
            }
            self->on_message(self, ntohs(own->in.peers[i].sin_port), plain,
                             length - HEADER_BYTES - TAG_BYTES);
        }
    }
}

static void flush(station *self) {
    state *own = self->state;
    if (own->waiting && sendmmsg(own->handle, own->out.messages, own->waiting, 0) < 0) {
        give_up("the floor cannot send");
    }
    own->waiting = 0;
}

static void send_message(station *self, uint64_t link, bool reliable, const uint8_t *data,
                         size_t length) {
    state *own = self->state;
    size_t packet_bytes = HEADER_BYTES + length + TAG_BYTES;
    if (reliable || packet_bytes > PACKET_BYTES) give_up("the floor cannot carry that message");
    uint8_t *packet = own->out.packets[own->waiting];
    own->datagrams++;
    own->bytes += packet_bytes;
    memcpy(packet, &own->datagrams, sizeof own->datagrams);
    crypto_aead_chacha20poly1305_ietf_encrypt(packet + HEADER_BYTES, NULL, data, length, packet,
                                              HEADER_BYTES, NULL, packet, key);
    own->out.payloads[own->waiting].iov_len = packet_bytes;
    own->out.peers[own->waiting] = loopback_at(link);
    if (++own->waiting == BATCH) flush(self);
}

static void count_sent(const station *self, uint64_t *datagrams, uint64_t *bytes) {
    const state *own = self->state;
    *datagrams = own->datagrams;
    *bytes = own->bytes;
}

const stack *floor_stack(void) {
    static const stack calls = {open_station, close_station, dial,      receive,
                                send_message, flush,         count_sent};
    return &calls;
}

#else

const stack *floor_stack(void) {
    return NULL;
}

#endif
