#include "cellar.h"

#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct handle {
    cellar *home;
    cellar_world *world;
} handle;

static cellar_world *named(cellar *self, const char *name) {
    for (size_t i = 0; i < CELLAR_WORLDS; i++) {
        if (strcmp(self->worlds[i].name, name) == 0) return &self->worlds[i];
    }
    return NULL;
}

cellar_world *cellar_find(cellar *self, const char *start_of_name) {
    cellar_world *found = named(self, start_of_name);
    for (size_t i = 0; !found && i < CELLAR_WORLDS; i++) {
        if (strstr(self->worlds[i].name, start_of_name) == self->worlds[i].name) {
            found = &self->worlds[i];
        }
    }
    return found;
}

static size_t place_of(const cellar_world *world, uint64_t id) {
    size_t place = world->count;
    while (place > 0 && world->records[place - 1].id >= id) place--;
    return place;
}

const baton_store_record *cellar_record(const cellar_world *world, uint64_t id) {
    size_t place = place_of(world, id);
    return place < world->count && world->records[place].id == id ? &world->records[place] : NULL;
}

void cellar_put(cellar_world *world, const baton_store_record *record) {
    baton_store_record copy = *record;
    if (copy.length) copy.data = memcpy(malloc(copy.length), record->data, copy.length);
    baton_store_record *records = realloc(world->records, (world->count + 1) * sizeof copy);
    if (!records) abort();
    world->records = records;
    size_t place = place_of(world, copy.id);
    if (cellar_record(world, copy.id)) {
        free((void *)records[place].data);
        memmove(records + place, records + place + 1, (--world->count - place) * sizeof copy);
    }
    if (!copy.length) return;
    memmove(records + place + 1, records + place, (world->count++ - place) * sizeof copy);
    records[place] = copy;
}

static void empty(cellar_world *world) {
    while (world->count) free((void *)world->records[--world->count].data);
    free(world->records);
    world->records = NULL;
}

cellar_world *cellar_add(cellar *self, const char *name, const cellar_world *model) {
    cellar_world *world = named(self, "");
    assert_non_null(world);
    (void)snprintf(world->name, sizeof world->name, "%s", name);
    for (size_t i = 0; model && i < model->count; i++) cellar_put(world, &model->records[i]);
    return world;
}

static baton_result open_world(void *context, const char *name, baton_store_access access,
                               uint64_t fence, void **opened) {
    cellar_world *world = named(context, name);
    if (!world && access >= BATON_STORE_CREATE) world = cellar_add(context, name, NULL);
    if (!world) return baton_fail(BATON_ERROR_NOT_FOUND, "the cellar does not have it.");
    if (access == BATON_STORE_SEIZE) {
        if (fence < world->fence) return baton_fail(BATON_ERROR_DENIED, "it is fenced.");
        world->fence = fence;
    } else if (access != BATON_STORE_READ && world->holder) {
        return baton_fail(BATON_ERROR_UNAVAILABLE, "it is held.");
    } else if (access != BATON_STORE_READ) {
        world->fence = world->written_fence;
    }
    handle *made = malloc(sizeof *made);
    if (!made) abort();
    *made = (handle){context, world};
    if (access != BATON_STORE_READ) world->holder = made;
    *opened = made;
    return BATON_OK;
}

static void close_world(void *opened) {
    handle *self = opened;
    if (self->world->holder == self) self->world->holder = NULL;
    free(self);
}

static baton_result read_world(void *opened, uint64_t first, uint64_t last,
                               baton_record_visitor visit, void *context) {
    const handle *self = opened;
    baton_result result = BATON_OK;
    for (size_t i = self->world->count; result == BATON_OK && i-- > 0;) {
        const baton_store_record *record = &self->world->records[i];
        if (record->id < first || record->id > last) continue;
        bool fails = self->home->read_failure && record->id == BATON_SHARED;
        result = fails ? baton_fail(self->home->read_failure, "the cellar is flooded.")
                       : visit(context, record);
    }
    return result;
}

static baton_result write_world(void *opened, const baton_store_batch *batch) {
    const handle *self = opened;
    cellar *home = self->home;
    (void)pthread_mutex_lock(&home->gate);
    (void)pthread_mutex_unlock(&home->gate);
    if (home->write_failure) return baton_fail(home->write_failure, "the cellar is full.");
    if (home->provider.shared) {
        if (self->world->holder != self || batch->fence < self->world->fence) {
            return baton_fail(BATON_ERROR_DENIED, "it is fenced.");
        }
        self->world->fence = self->world->written_fence = batch->fence;
    }
    if (home->forgetful) return BATON_OK;
    if (batch->replace) empty(self->world);
    for (size_t i = 0; i < batch->count; i++) cellar_put(self->world, &batch->records[i]);
    home->writes++;
    home->last_count = batch->count;
    return BATON_OK;
}

static baton_result copy_world(void *opened, const char *name) {
    const handle *self = opened;
    if (named(self->home, name)) return baton_fail(BATON_ERROR_STATE, "it is there already.");
    cellar_add(self->home, name, self->world);
    return BATON_OK;
}

static baton_result remove_world(void *context, const char *name) {
    cellar_world *world = named(context, name);
    if (!world) return baton_fail(BATON_ERROR_NOT_FOUND, "the cellar does not have it.");
    if (world->holder) return baton_fail(BATON_ERROR_UNAVAILABLE, "it is held.");
    empty(world);
    *world = (cellar_world){0};
    return BATON_OK;
}

static baton_result rename_world(void *context, const char *name, const char *new_name) {
    cellar_world *world = named(context, name);
    if (!world) return baton_fail(BATON_ERROR_NOT_FOUND, "the cellar does not have it.");
    if (world->holder) return baton_fail(BATON_ERROR_UNAVAILABLE, "it is held.");
    if (named(context, new_name)) return baton_fail(BATON_ERROR_STATE, "it is there already.");
    (void)snprintf(world->name, sizeof world->name, "%s", new_name);
    return BATON_OK;
}

static baton_result list_worlds(void *context, baton_name_visitor visit, void *visit_context) {
    const cellar *self = context;
    baton_result result = BATON_OK;
    for (size_t i = 0; result == BATON_OK && i < CELLAR_WORLDS; i++) {
        if (self->worlds[i].name[0]) result = visit(visit_context, self->worlds[i].name);
    }
    return result;
}

void cellar_open(cellar *self) {
    *self = (cellar){.provider = {.size = sizeof self->provider,
                                  .context = self,
                                  .open = open_world,
                                  .close = close_world,
                                  .read = read_world,
                                  .write = write_world,
                                  .copy = copy_world,
                                  .remove = remove_world,
                                  .rename = rename_world,
                                  .list = list_worlds}};
    (void)pthread_mutex_init(&self->gate, NULL);
}

void cellar_close(cellar *self) {
    for (size_t i = 0; i < CELLAR_WORLDS; i++) empty(&self->worlds[i]);
    (void)pthread_mutex_destroy(&self->gate);
}
