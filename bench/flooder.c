/* The packets are laid out from docs/protocol/link.md. */
#include "flooder.h"

#include <baton/udp.h>

#include <string.h>

enum {
    PART = 16, /* Of a burst. */
    HELLO_BYTES = 201,
    ID_AT = 5,
    KEY_AT = 9,
    COOKIE_AT = 41,
    STAMP_AT = 57,
    COOKIE_KIND = 3,
    WELCOME_KIND = 4,
    ANSWER_ID_AT = 1,
    ANSWER_COOKIE_AT = 13
};

baton_result flooder_open(flooder *self, const baton_address *target) {
    *self = (flooder){.target = *target};
    baton_random_seed(&self->random, 1);
    baton_udp_config config = {.size = sizeof config, .bind = "127.0.0.1"};
    baton_result result = BATON_OK;
    for (size_t i = 0; i < FLOODER_SOCKETS && result == BATON_OK; i++) {
        result = baton_udp_open(&config, &self->sockets[i]);
    }
    return result;
}

void flooder_close(flooder *self) {
    for (size_t i = 0; i < FLOODER_SOCKETS; i++) baton_transport_close(self->sockets[i]);
}

static void scramble(flooder *self, uint8_t *bytes, size_t words) {
    for (size_t i = 0; i < words; i++) {
        uint64_t word = baton_random_next(&self->random);
        memcpy(bytes + i * sizeof word, &word, sizeof word);
    }
}

static baton_datagram junk(flooder *self) {
    baton_datagram made = {.peer = self->target};
    made.length = 1 + (uint32_t)baton_random_below(&self->random, BATON_MAX_DATAGRAM_BYTES);
    scramble(self, made.data, 4);
    return made;
}

static baton_datagram hello(const flooder *self, const void *id) {
    baton_datagram made = {self->target, .length = HELLO_BYTES, .data = {1, 'B', 'T', 'N', 1}};
    memcpy(made.data + ID_AT, id, KEY_AT - ID_AT);
    memset(made.data + KEY_AT, 9, COOKIE_AT - KEY_AT);
    return made;
}

/* Reads answers until it has a part's worth of cookies to return, and tells how many it has. */
static size_t return_cookies(flooder *self, baton_transport *socket, baton_datagram *hellos) {
    size_t count = 0;
    for (baton_datagram answer; count < PART && baton_transport_receive(socket, &answer, 1);) {
        self->answered_bytes += answer.length;
        self->welcomes += answer.data[0] == WELCOME_KIND;
        if (answer.data[0] != COOKIE_KIND) continue;
        baton_datagram *next = &hellos[count++];
        *next = hello(self, answer.data + ANSWER_ID_AT);
        memcpy(next->data + COOKIE_AT, answer.data + ANSWER_COOKIE_AT, STAMP_AT - COOKIE_AT);
        scramble(self, next->data + STAMP_AT, 1);
    }
    return count;
}

void flooder_send(flooder *self) {
    baton_transport *socket = self->sockets[self->turns++ % FLOODER_SOCKETS];
    baton_datagram burst[3 * PART];
    size_t count = return_cookies(self, socket, burst);
    for (size_t i = 0; i < PART; i++) {
        self->hellos++;
        burst[count++] = hello(self, &self->hellos);
        burst[count++] = junk(self);
    }
    baton_transport_send(socket, burst, count);
    self->sent += count;
    for (size_t i = 0; i < count; i++) self->sent_bytes += burst[i].length;
}
