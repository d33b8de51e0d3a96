#include "shelf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    IDS = 100
};

baton_store_provider *shelf;

void *hold(const char *name, baton_store_access access, uint64_t fence) {
    void *world = NULL;
    assert_ok(shelf->open(shelf->context, name, access, fence, &world));
    return world;
}

baton_result try_open(const char *name, baton_store_access access, uint64_t fence) {
    void *world = NULL;
    baton_result result = shelf->open(shelf->context, name, access, fence, &world);
    if (result == BATON_OK) shelf->close(world);
    return result;
}

baton_result put(void *world, uint64_t fence, const char *records) {
    baton_store_record all[IDS];
    baton_store_batch batch = {.records = all, .fence = fence, .replace = *records == '!'};
    for (const char *at = records + batch.replace; *at; at += strspn(at, " ")) {
        char *equals;
        uint64_t id = strtoull(at, &equals, 10);
        size_t length = strcspn(equals + 1, " ");
        all[batch.count++] = (baton_store_record){id, equals + 1, length};
        at = equals + 1 + length;
    }
    return shelf->write(world, &batch);
}

static baton_result note(void *context, const baton_store_record *record) {
    char(*found)[16] = context;
    assert_true(record->id < IDS && !found[record->id][0]);
    snprintf(found[record->id], sizeof *found, "%.*s", (int)record->length,
             (const char *)record->data);
    return BATON_OK;
}

const char *contents(void *world, uint64_t first, uint64_t last) {
    static char text[IDS * 24];
    char found[IDS][16] = {0};
    assert_ok(shelf->read(world, first, last, note, found));
    size_t length = 0;
    text[0] = '\0';
    for (int id = 0; id < IDS; id++) {
        if (!found[id][0]) continue;
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%d=%.15s",
                                   length ? " " : "", id, found[id]);
    }
    return text;
}

const char *contents_of(const char *name) {
    void *world = hold(name, BATON_STORE_READ, 0);
    const char *text = contents(world, 0, UINT64_MAX);
    shelf->close(world);
    return text;
}
