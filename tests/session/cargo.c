#include "cargo.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void cargo_attach(party *all) {
    all->context = calloc(PARTY_MAX, sizeof(manifest));
    assert_non_null(all->context);
    for (size_t i = 0; i < all->count; i++) all->peers[i].hook = cargo_hook;
}

void cargo_close(party *all) {
    free(all->context);
    party_destroy(all);
}

manifest *manifest_of(const peer *self) {
    return (manifest *)self->party->context + (self - self->party->peers);
}

uint8_t *make_cargo(const char *name, size_t length) {
    static const char words[][8] = {"harbour ", "lantern ", "compass ", "mooring "};
    bool noise = strcmp(name, "noise") == 0;
    uint8_t *bytes = malloc(length + 8);
    assert_non_null(bytes);
    baton_random random;
    baton_random_seed(&random, length);
    for (size_t at = 0; at < length; at += 8) {
        uint64_t drawn = baton_random_next(&random);
        memcpy(bytes + at, noise ? (const void *)&drawn : words[drawn % 4], 8);
    }
    return bytes;
}

static consignment *enter(const peer *self, baton_transfer id, const char *name, size_t length) {
    manifest *own = manifest_of(self);
    assert_true(own->count < CARGO_MAX);
    consignment *made = &own->all[own->count++];
    *made = (consignment){.id = id, .total_bytes = length};
    (void)snprintf(made->name, sizeof made->name, "%s", name);
    return made;
}

static void note_end(consignment *entry, const baton_event *event) {
    entry->outcome = (baton_transfer_state)event->number;
    assert_true(entry->outcome >= BATON_TRANSFER_DONE);
    assert_int_equal(*event->text == 0, entry->outcome == BATON_TRANSFER_DONE);
    (void)snprintf(entry->reason, sizeof entry->reason, "%s", event->text);
    assert_int_equal(event->data != NULL, entry->incoming && entry->outcome == BATON_TRANSFER_DONE);
    if (!event->data) return;
    uint8_t *wanted = make_cargo(entry->name, entry->total_bytes);
    assert_int_equal(event->length, entry->total_bytes);
    entry->intact = memcmp(event->data, wanted, event->length) == 0;
    assert_true(entry->intact);
    free(wanted);
}

static void note_offer(peer *self, const baton_event *event) {
    consignment *offer = enter(self, event->request, event->text, (size_t)event->number);
    offer->incoming = true;
    offer->other_end = event->player;
    if (manifest_of(self)->waits) return;
    baton_result result = baton_accept_transfer(self->session, offer->id);
    if (result == BATON_ERROR_MEMORY) result = baton_accept_transfer(self->session, offer->id);
    assert_ok(result);
}

bool cargo_hook(peer *self, const baton_event *event) {
    if (event->kind == BATON_EVENT_TRANSFER_OFFERED) note_offer(self, event);
    if (event->kind != BATON_EVENT_TRANSFER_PROGRESS && event->kind != BATON_EVENT_TRANSFER_ENDED) {
        return false;
    }
    manifest *own = manifest_of(self);
    consignment *entry = own->all;
    while (entry->id != event->request) assert_true(++entry < own->all + own->count);
    assert_int_equal(entry->outcome, 0);
    assert_int_equal(event->player, entry->other_end);
    if (event->kind == BATON_EVENT_TRANSFER_ENDED) {
        note_end(entry, event);
    } else {
        assert_in_range(event->number, entry->done_bytes + 1, entry->total_bytes);
        entry->done_bytes = (size_t)event->number;
        entry->progress_events++;
    }
    return true;
}

consignment *ship(peer *from, const peer *to, const char *name, size_t length) {
    uint8_t *bytes = make_cargo(name, length);
    baton_transfer_config config = {.size = sizeof config,
                                    .to = to ? player_of(to) : 0,
                                    .name = name,
                                    .data = bytes,
                                    .length = length};
    baton_transfer id;
    baton_result result = baton_send_transfer(from->session, &config, &id);
    if (result == BATON_ERROR_MEMORY) result = baton_send_transfer(from->session, &config, &id);
    assert_ok(result);
    free(bytes);
    consignment *made = enter(from, id, name, length);
    made->other_end = config.to;
    return made;
}

static consignment *nth_incoming(const peer *self, size_t place) {
    manifest *own = manifest_of(self);
    for (size_t i = 0; i < own->count; i++) {
        if (own->all[i].incoming && place-- == 0) return &own->all[i];
    }
    return NULL;
}

consignment *await_offer(peer *self, size_t place) {
    run_until(self->party, nth_incoming(self, place) != NULL, 5000);
    return nth_incoming(self, place);
}
