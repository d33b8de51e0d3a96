/* Where saved worlds are kept. A provider holds worlds by name, and a world is records of bytes
 * under ids. It knows nothing of what they mean.
 *
 * Its functions are called from the game's thread and from workers. Each open world is used by one
 * thread at a time, but different worlds may be used at once. One that fails returns through
 * baton_fail, with these results:
 *
 *   NOT_FOUND    it is certain that there is no such world
 *   UNAVAILABLE  someone else has it, or it cannot be reached or read just now
 *   DATA         it is damaged
 *   TOO_NEW      a later provider laid it out
 *   SYSTEM       a write failed, as on a full disk
 *   DENIED       the fence is too low
 *   STATE        of a write: earlier writes were lost, and only a batch that replaces all will do
 */
#ifndef BATON_STORE_PROVIDER_H
#define BATON_STORE_PROVIDER_H

#include <baton/core.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /* Of a name that a provider is given. It is longer than a world's, for the copies beside it. */
    BATON_MAX_STORED_NAME_BYTES = 127
};

typedef enum baton_store_access {
    BATON_STORE_READ = 1,   /* Changes nothing, and works while someone else writes. */
    BATON_STORE_WRITE = 2,  /* For one holder at a time, in any process, until it closes or dies. */
    BATON_STORE_CREATE = 3, /* As WRITE, but a world that is missing is made, with no records. */
    /* Only for a shared provider. As CREATE, but it takes the world from its holder, and raises the
     * world's fence at once. A fence below the world's is DENIED. WRITE and CREATE put the fence
     * back to that of the last write, lest one who seized and never wrote shut out all others. */
    BATON_STORE_SEIZE = 4
} baton_store_access;

typedef struct baton_store_record {
    uint64_t id; /* Below 2^63. */
    const void *data;
    size_t length; /* In a batch, 0 deletes the record, if there is one. */
} baton_store_record;

typedef struct baton_store_batch {
    const baton_store_record *records; /* An id may come twice, and the later stands. */
    size_t count;
    /* In the batch's own transaction, a shared provider refuses a fence below the world's, or a
     * holder whose world was seized, and otherwise makes this the world's. Others ignore it. */
    uint64_t fence;
    uint32_t replace; /* Nonzero: every record that is there goes first. */
    uint32_t reserved;
    uint64_t more_reserved[2];
} baton_store_batch;

/* What they are given lives until they return. Any result but BATON_OK ends the walk with it. */
typedef baton_result (*baton_record_visitor)(void *context, const baton_store_record *record);
typedef baton_result (*baton_name_visitor)(void *context, const char *name);

typedef struct baton_store_provider {
    size_t size;
    void *context;
    uint32_t shared; /* Nonzero: other machines see the same worlds. */
    uint32_t reserved;

    /* `fence` is only for BATON_STORE_SEIZE. Opening and reading change no record. */
    baton_result (*open)(void *context, const char *name, baton_store_access access, uint64_t fence,
                         void **world);
    void (*close)(void *world);
    /* Visits the records from `first` to `last`, in any order, as they were at one moment. */
    baton_result (*read)(void *world, uint64_t first, uint64_t last, baton_record_visitor visit,
                         void *visit_context);
    /* All of it or none, and BATON_OK only once a power cut could not undo it. After a failure the
     * same batch may come again. */
    baton_result (*write)(void *world, const baton_store_batch *batch);
    /* Makes the world `name`, whole or not at all, as this one was at one moment. It is STATE if
     * that name is taken. */
    baton_result (*copy)(void *world, const char *name);

    /* Deletes a world that no one holds. */
    baton_result (*remove)(void *context, const char *name);
    /* Gives a world that no one holds another name, even if it is damaged or too new. It is STATE
     * if that name is taken. */
    baton_result (*rename)(void *context, const char *name, const char *new_name);
    /* Visits each world's name, in any order. */
    baton_result (*list)(void *context, baton_name_visitor visit, void *visit_context);
    void (*destroy)(void *context); /* May be NULL. */
} baton_store_provider;

/* One SQLite file for each world, NAME.db, in a folder that is made when it is first written to.
 * Its memory is the C library's. Errors: ARGUMENT, MEMORY. */
BATON_API baton_result baton_sqlite_provider_create(const char *path,
                                                    baton_store_provider **provider);
/* Calls its `destroy`, once no store uses it. NULL is ignored. */
BATON_API void baton_store_provider_destroy(baton_store_provider *provider);

#ifdef __cplusplus
}
#endif
#endif
