/* What a session needs of its world beyond the public API. */
#ifndef BT_WORLD_HOSTING_H
#define BT_WORLD_HOSTING_H

#include "base/reader.h"
#include "base/writer.h"

#include <baton/world.h>

/* A copy in which every type and field keeps its id. */
baton_result bt_schema_clone(const baton_schema *schema, const baton_allocator *allocator,
                             baton_schema **clone);
/* A type that holds a room's own state, so that it is replicated and mirrored like the game's.
 * Its name, which has a dot in it, cannot clash with a game's. The public calls that take a type
 * refuse it; its entities raise no notices, are relevant to everyone, are never cleared, and do not
 * count towards max_entities. */
baton_result bt_schema_add_own_type(baton_schema *schema, const char *name, baton_type *type);

/* The schema in a form that is the same whatever the order of its declarations. */
void bt_world_write_schema(const baton_world *world, bt_writer *writer);
/* Errors: DATA, or SCHEMA with a sentence, of at most 200 bytes, that names the first type and
 * field that differ, and calls the two sides by the names given, such as "the host". */
baton_result bt_world_compare_schema(const baton_world *world, bt_span theirs, const char *our_name,
                                     const char *their_name);

/* A session's world starts as a viewer's with no player. A host may spawn and write; the ids that
 * it mints carry the lowest 24 bits of `term`. `me` is this machine's player, or 0. A viewer reads
 * only its audience's fields, and writes only owner-written fields of what it owns. */
void bt_world_become_host(baton_world *world, baton_player me, uint64_t term);
/* Keeps every open group, resets what is outside `me`'s audience, and rounds what `me` does not
 * write. */
void bt_world_become_viewer(baton_world *world, baton_player me);
/* The game may give an entity only to a player that `may_own` accepts. */
void bt_world_guard_owners(baton_world *world, bool (*may_own)(void *context, baton_player player),
                           void *context);
void bt_world_set_max_entities(baton_world *world, uint32_t max_entities);

/* As baton_spawn and baton_next, for own types and for BATON_TYPE_PLAYER too. */
baton_result bt_world_spawn(baton_world *world, baton_type type, baton_player owner,
                            baton_entity *entity);
baton_entity bt_world_next(baton_world *world, baton_type type, baton_entity after);
/* Sets 2^`bits` serials aside, and returns the id that the first would have had; 0 if there are not
 * that many left. */
baton_entity bt_world_reserve_ids(baton_world *world, unsigned bits);
/* The revision of the last change to any entity of this type, spawns and despawns included. */
uint64_t bt_world_type_revision(const baton_world *world, baton_type type);

/* A group of writes around a request's handler. It is beneath the game's own groups, which cannot
 * close it; closing it first keeps those that the game left open. */
void bt_world_begin_handler(baton_world *world);
void bt_world_end_handler(baton_world *world, bool keep);
/* Keeps every open group. */
void bt_world_keep_groups(baton_world *world);
/* Keeps every open group, and ends the host's leave to write what it has just spawned. */
void bt_world_end_tick(baton_world *world);

/* Ends `lifetime` and every shorter one. Errors: MEMORY, after which it can be called again. */
baton_result bt_world_clear(baton_world *world, baton_lifetime lifetime);
/* The same for the owner-written fields of what a viewer owns, which the host does not send it.
 * Those that changed after `revision` came with the new scene, and stay. */
void bt_world_clear_own_writes(baton_world *world, baton_lifetime lifetime, uint64_t revision);
/* Applies each type's on_leave to what `player` owns. Errors: as above. */
baton_result bt_world_release(baton_world *world, baton_player player);

/* Makes `world` equal to `source`, which has the same schema, by ordinary spawns, despawns and
 * writes, so that notices are raised and unchanged fields keep their revisions. The owner-written
 * fields of what the viewer owns in both keep the viewer's values. Hidden fields and the next
 * serial are copied too, and rollback types are left as they are. Errors: as above. */
baton_result bt_world_assign(baton_world *world, baton_world *source);

/* An entity of the game's, which a record is not, came or went. A notice is raised only once no
 * open group can undo it. */
typedef struct bt_notice {
    baton_entity entity;
    baton_type type;
    bool spawned;
} bt_notice;

/* Notices are kept only once this has been called, with no group open. */
void bt_world_keep_notices(baton_world *world);
size_t bt_world_notice_count(const baton_world *world);
/* Among the notices from the place `first` on, of types in that mode, withdraws each that a later
 * one undoes. What is left says how things differ from before them. */
void bt_world_net_notices(baton_world *world, size_t first, baton_mode mode);
/* Takes the oldest. Its entity stays readable, even if despawned, until bt_world_end_notice. */
bool bt_world_take_notice(baton_world *world, bt_notice *notice);
/* Until then, so do the entities of all the notices that wait. */
void bt_world_show_waiting_notices(baton_world *world);
void bt_world_end_notice(baton_world *world);

/* Despawns are remembered for senders; this forgets those so far. Not while a group is open. */
void bt_world_forget_despawns(baton_world *world);

#endif
