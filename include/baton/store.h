/* Saved worlds. Whatever the schema calls permanent is saved, with no code of the game's:
 *
 *     baton_sqlite_provider_create("worlds", &provider);
 *     baton_store_create(&(baton_store_config){.size = sizeof(baton_store_config),
 *                                              .provider = provider, .world = "home"}, &store);
 *     session_config.store = store;
 *     baton_host(&session_config, &session);
 *
 * baton_host and baton_play_offline then load the world, or make it. A load that fails starts no
 * session and writes nothing:
 *
 *   NOT_FOUND    there is no such world, and `must_exist` is set
 *   UNAVAILABLE  another process has it open, or it cannot be read just now
 *   DATA         it is damaged
 *   TOO_NEW      a later build saved it
 *   SCHEMA       a saved value does not fit its field, and needs a migration
 *
 * Give a joiner a store too: if it becomes the host of a saved world, it saves that world under the
 * same name. baton_commit (requests.h) then also waits for the disk. Link with baton::store.
 */
#ifndef BATON_STORE_H
#define BATON_STORE_H

#include <baton/session.h>
#include <baton/store_provider.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct baton_store baton_store;

enum {
    BATON_MAX_WORLD_NAME_BYTES = 63,
    BATON_MAX_MIGRATIONS = 4096
};

/* One change between two versions of a game. With neither `rename` nor `convert`, it drops what
 * `path` names. */
typedef struct baton_migration {
    uint32_t version; /* It is applied to worlds that were saved in a version below this. */
    uint32_t reserved;
    /* "Type", "Type.field" or "Type.field.member", as the migrations before it left the names. The
     * records are "shared" and "player". */
    const char *path;
    const char *rename; /* A new last part for the path. */
    /* Changes a field's value, or one member of each element, to any other of any kind. An enum is
     * its name, as a string. New text must live until the next call. Any result but BATON_OK fails
     * the load. */
    baton_result (*convert)(void *context, baton_value *value);
    void *context;
    uint64_t more_reserved[2];
} baton_migration;

/* As baton_store_create does, for a game in `version`. Errors: ARGUMENT. */
BATON_API baton_result baton_check_migrations(const baton_migration *migrations, size_t count,
                                              uint32_t version);

typedef struct baton_store_config {
    size_t size;
    const baton_store_provider *provider; /* Borrowed: it must outlive the store. */
    /* The world that a first host loads or makes. With NULL, such a host saves nothing. */
    const char *world;
    const baton_allocator *allocator;  /* Used only on the game's thread. */
    const baton_migration *migrations; /* Borrowed, and in the order of their versions. */
    size_t migration_count;
    uint32_t version;     /* Of the meaning of the game's permanent fields; 1. */
    uint32_t interval_ms; /* Between saves that nothing asked for; 30,000. */
    uint32_t patience_ms; /* How long a commit or a flush waits for an unavailable store; 10,000. */
    uint32_t must_exist;  /* Nonzero: a missing world is an error. */
    uint32_t no_thread;   /* Nonzero: writes block the game's thread, as a simulation wants. */
    uint32_t reserved;
} baton_store_config;

/* A store serves one session in its life. Errors: ARGUMENT, MEMORY, SYSTEM. */
BATON_API baton_result baton_store_create(const baton_store_config *config, baton_store **store);
/* Only after its session is destroyed. It waits for a write that has begun, and begins none, so
 * flush first. NULL is ignored. */
BATON_API void baton_store_destroy(baton_store *store);

/* Blocks until all that can be saved now is on disk: what a host held as it left, or, between
 * frames, the world of a host that has no heirs. Call it after BATON_EVENT_LEFT. If it fails, it
 * can be called again. A host that left without reaching its heirs adds nothing unconfirmed to a
 * shared provider, and is told DENIED. Errors: ARGUMENT, MEMORY, DENIED, and the provider's. */
BATON_API baton_result baton_store_flush(baton_store *store);
/* Saves nothing from here on but the whole ticks that it has taken already. It is for a game that
 * has failed halfway through a tick. NULL is ignored. */
BATON_API void baton_store_halt(baton_store *store);

typedef struct baton_store_status {
    size_t size;
    /* Both live until the next frame, and are empty unless the session's world is a saved one. */
    const char *world;
    const char *copy;    /* The name under which this machine last loaded or wrote it. */
    const char *failure; /* Why the last write failed; empty if it did not. */
    uint64_t age_us;     /* Since the moment that the disk holds; UINT64_MAX while there is none. */
    uint64_t saved_tick;
    uint64_t writes, records_written;
    uint64_t kept_records;   /* Those that hold something that this build does not recognise. */
    uint32_t saving;         /* Whether this machine is the one that saves the world. */
    uint32_t loaded_version; /* In which the world was saved, if this machine loaded it; or 0. */
} baton_store_status;

/* Errors: ARGUMENT. */
BATON_API baton_result baton_store_get_status(const baton_store *store, baton_store_status *status);
/* What the load kept without recognising it, as paths such as "Crate.colour", from index 0; NULL
 * past the last, or past the first 256. They live as long as the store. */
BATON_API const char *baton_store_unrecognised(const baton_store *store, size_t index);

/* Looking at worlds without a session. These work while a server has the world open. */

typedef struct baton_world_stamp {
    size_t size;
    uint64_t world_id; /* Drawn when the world was made, and the same in every copy. */
    uint64_t lineage, epoch, tick;
    uint64_t revision; /* Rises with each write. */
    uint64_t records;
    uint64_t clock_us; /* How long the world has been played. */
    uint64_t saved_unix_s;
    uint32_t version;
    uint32_t reserved;
} baton_world_stamp;

/* What one copy of a world is to another. */
typedef enum baton_copy_relation {
    BATON_COPY_SAME = 1,
    BATON_COPY_OLDER = 2, /* The other was played on from it. */
    BATON_COPY_NEWER = 3,
    BATON_COPY_DIVERGED = 4,  /* Each has play that the other lacks. */
    BATON_COPY_UNRELATED = 5, /* They are different worlds. */
    BATON_COPY_UNREADABLE = 6 /* Only in BATON_EVENT_OTHER_COPY: it is damaged, or too new. */
} baton_copy_relation;

/* Printable UTF-8 that is safe as a file's name anywhere, of at most BATON_MAX_WORLD_NAME_BYTES.
 * Errors: ARGUMENT. */
BATON_API baton_result baton_check_world_name(const char *name);
/* A world that was made and never written is NOT_FOUND.
 * Errors: ARGUMENT, NOT_FOUND, UNAVAILABLE, DATA, TOO_NEW. */
BATON_API baton_result baton_describe_saved_world(const baton_store_provider *provider,
                                                  const char *name, baton_world_stamp *stamp);
/* Reads and checks every record, with no need of a schema. Errors: as above. */
BATON_API baton_result baton_check_saved_world(const baton_store_provider *provider,
                                               const char *name);
/* What the first copy is to the second. Errors: as above. */
BATON_API baton_result baton_compare_saved_worlds(const baton_store_provider *provider,
                                                  const char *name,
                                                  const baton_store_provider *other_provider,
                                                  const char *other_name,
                                                  baton_copy_relation *relation);

#ifdef __cplusplus
}
#endif
#endif
