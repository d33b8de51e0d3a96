/* A provider that keeps its worlds in memory, and can be made to fail, stall and lie. It reads
 * records in falling order of ids, which is the opposite of SQLite's. */
#ifndef TESTS_STORE_CELLAR_H
#define TESTS_STORE_CELLAR_H

#include <baton/store.h>

#include <pthread.h>

enum {
    CELLAR_WORLDS = 8
};

typedef struct cellar_world {
    char name[BATON_MAX_STORED_NAME_BYTES + 1]; /* Empty in a free place. */
    baton_store_record *records;                /* In rising order. */
    size_t count;
    uint64_t fence, written_fence;
    const void *holder;
} cellar_world;

typedef struct cellar {
    baton_store_provider provider;
    cellar_world worlds[CELLAR_WORLDS];
    baton_result write_failure, read_failure;
    bool forgetful;       /* A write says that it worked, and does nothing. */
    pthread_mutex_t gate; /* A write waits for it. */
    size_t writes, last_count;
} cellar;

void cellar_open(cellar *self);
void cellar_close(cellar *self);
/* NULL for none. */
cellar_world *cellar_find(cellar *self, const char *start_of_name);
const baton_store_record *cellar_record(const cellar_world *world, uint64_t id);
cellar_world *cellar_add(cellar *self, const char *name, const cellar_world *model);
/* With no length, deletes it. */
void cellar_put(cellar_world *world, const baton_store_record *record);

#endif
