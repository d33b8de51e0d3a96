/* Every transfer is a start of the same bytes, which it borrows. */
#include "transfers.h"

#include "base/numbers.h"

enum {
    MOST_BYTES = 70000
};

static const uint8_t *cargo(void) {
    static uint8_t bytes[MOST_BYTES];
    if (bytes[0]) return bytes;
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)('a' + bt_mix(i / 16) % 26);
    return bytes;
}

static size_t *open_count(swarm *self, const peer *at) {
    open_transfers *open = &self->transfers[at - self->all->peers];
    if (open->process != at->process) *open = (open_transfers){.process = at->process};
    return &open->count;
}

void transfers_offer(swarm *self, const peer *from) {
    baton_transfer_config config = {.size = sizeof config,
                                    .name = "cargo",
                                    .data = cargo(),
                                    .length = (size_t)between(self, 0, MOST_BYTES),
                                    .borrow = 1};
    size_t players = baton_player_count(from->session);
    if (baton_is_host(from->session) && players) {
        config.to = baton_player_at(from->session, (size_t)between(self, 0, players - 1));
    }
    if (baton_send_transfer(from->session, &config, NULL) == BATON_OK) ++*open_count(self, from);
}

void transfers_on_event(swarm *self, const peer *at, const baton_event *event) {
    size_t *open = open_count(self, at);
    if (event->kind == BATON_EVENT_TRANSFER_OFFERED) {
        ++*open;
        assert_ok(event->number % 8 ? baton_accept_transfer(at->session, event->request)
                                    : baton_cancel_transfer(at->session, event->request, NULL));
    } else if (event->kind == BATON_EVENT_TRANSFER_ENDED) {
        assert_int_not_equal((*open)--, 0);
        if (event->data) assert_memory_equal(event->data, cargo(), event->length);
    } else if (at->over) {
        assert_int_equal(*open, 0);
    }
}

bool transfers_have_ended(swarm *self) {
    for (const peer *each = self->all->peers; each < self->all->peers + self->all->count; each++) {
        if (is_live(each) && *open_count(self, each)) return false;
    }
    return true;
}
