/* Looking after saved worlds, with no schema and no session. These calls block.
 *
 * An archive is a whole world in memory. A backup is baton_archive_load and then
 * baton_archive_save_file, and a restore is baton_archive_load_file and then baton_archive_save.
 * Its records can also be read, and another archive made from records. Link with baton::store.
 */
#ifndef BATON_ARCHIVE_H
#define BATON_ARCHIVE_H

#include <baton/store.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Makes a world with nothing in it, whose first host hears BATON_EVENT_CREATED.
 * Errors: ARGUMENT, STATE (the name is taken), UNAVAILABLE, SYSTEM. */
BATON_API baton_result baton_make_saved_world(const baton_store_provider *provider,
                                              const char *name);
/* These two refuse a world that someone has open, and work on one that is damaged or too new.
 * Errors: as above, and NOT_FOUND. */
BATON_API baton_result baton_rename_saved_world(const baton_store_provider *provider,
                                                const char *name, const char *new_name);
BATON_API baton_result baton_delete_saved_world(const baton_store_provider *provider,
                                                const char *name);

typedef struct baton_archive baton_archive;

/* Reads a world as it was at one moment, even while a server has it open, and checks every record.
 * `allocator` may be NULL. Errors: ARGUMENT, MEMORY, NOT_FOUND, UNAVAILABLE, DATA, TOO_NEW. */
BATON_API baton_result baton_archive_load(const baton_allocator *allocator,
                                          const baton_store_provider *provider, const char *name,
                                          baton_archive **archive);
/* The same, from a backup or any other SQLite file of a world. */
BATON_API baton_result baton_archive_load_file(const baton_allocator *allocator, const char *path,
                                               baton_archive **archive);
/* NULL is ignored. */
BATON_API void baton_archive_destroy(baton_archive *archive);

/* Makes it the world `name`. Whatever had that name, even if damaged, is kept as NAME.replaced-N.
 * `replaced` has room for BATON_MAX_STORED_NAME_BYTES + 1, and gets that name, or "".
 * Errors: ARGUMENT, STATE (it is unfinished), UNAVAILABLE (someone has the world open), SYSTEM. */
BATON_API baton_result baton_archive_save(const baton_archive *archive,
                                          const baton_store_provider *provider, const char *name,
                                          char *replaced);
/* Writes one SQLite file, whole or not at all, and never over another.
 * Errors: ARGUMENT, STATE (it is unfinished, or the path is taken), UNAVAILABLE, SYSTEM. */
BATON_API baton_result baton_archive_save_file(const baton_archive *archive, const char *path);

typedef struct baton_archive_head {
    size_t size;
    uint64_t clock_us; /* How long the world has been played. */
    uint32_t version;  /* The game's, from 1. */
    uint32_t reserved;
    /* Which world it is, and what this copy was played on from. Pass it on as it is; with none, an
     * archive is a world unrelated to any other. */
    const void *history;
    size_t history_length;
} baton_archive_head;

typedef struct baton_archived_field {
    const char *name;
    baton_kind container; /* LIST, MAP, or NONE for one value. */
    uint32_t member_count;
    const char *const *members; /* Of each element. A plain one has one member, named "". */
    /* For each element, a map's key and then each member. An enum's `data` and `length` are its
     * name. Text has no terminator. */
    const baton_value *values;
    size_t value_count;
    uint64_t reserved[2];
} baton_archived_field;

typedef struct baton_archived_record {
    size_t size;
    baton_entity id;
    baton_player owner;
    uint64_t revision; /* Of the write that stored it. */
    const char *type;
    const char *level, *key; /* NULL unless it is authored. */
    uint32_t tombstone;      /* Nonzero: it is authored, and was despawned. */
    uint32_t reserved;
    const baton_archived_field *fields;
    size_t field_count;
} baton_archived_record;

/* What these two give lives until the next call on the archive, which must be finished.
 * Errors: ARGUMENT, STATE, MEMORY. */
BATON_API baton_result baton_archive_get_head(baton_archive *archive, baton_archive_head *head);
/* From index 0, in the order of their ids. Errors: as above; NOT_FOUND past the last; DATA. */
BATON_API baton_result baton_archive_describe_record(baton_archive *archive, size_t index,
                                                     baton_archived_record *record);

/* Begins an archive with no records. Errors: ARGUMENT, MEMORY; DATA or TOO_NEW, of the history. */
BATON_API baton_result baton_archive_begin(const baton_allocator *allocator,
                                           const baton_archive_head *head, baton_archive **archive);
/* Copies the record. With an id of 0 it gets its level's and key's, or else a new one; so add such
 * records last. Whether its values fit the game is for a load to say. Errors: ARGUMENT, STATE,
 * MEMORY. */
BATON_API baton_result baton_archive_add(baton_archive *archive,
                                         const baton_archived_record *record);
/* If the archive is not what its history was taken from, it counts as played on from that. After
 * an error it can only be destroyed. Errors: ARGUMENT, STATE, MEMORY; DATA, if it is no world. */
BATON_API baton_result baton_archive_finish(baton_archive *archive);

#ifdef __cplusplus
}
#endif
#endif
