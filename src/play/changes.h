/* Changes to entities, as bytes that are the same on every machine. A list of them ends with a
 * zero. A match's whole state is a list that makes each entity, and then its regions.
 * docs/protocol/play.md has the layouts. */
#ifndef BT_PLAY_CHANGES_H
#define BT_PLAY_CHANGES_H

#include "play/snapshot.h"

typedef enum bt_verb {
    BT_VERB_MAKE, /* The fields that are left out return to their defaults. */
    BT_VERB_WRITE,
    BT_VERB_GIVE, /* A write, with a new owner. */
    BT_VERB_REMOVE,
    BT_VERBS
} bt_verb;

/* The values of the fields in its mask follow it. */
typedef struct bt_change_head {
    const bt_type *type;
    bt_verb verb;
    baton_entity id;
    baton_player owner;
    uint64_t mask;
} bt_change_head;

void bt_change_write_head(bt_writer *writer, const bt_change_head *head);
/* False at the end of the list, and once the reader has failed. */
bool bt_change_read_head(bt_reader *reader, const bt_layout *layout, bt_change_head *head);

/* Writes the list that turns one snapshot's entities into another's. */
void bt_changes_write(bt_writer *writer, const bt_snapshot *from, const bt_snapshot *to);
/* Reads past a list, and fails the reader unless it is sound, and its types are all rollback types
 * or, as asked, none is. */
void bt_changes_check(bt_reader *reader, const bt_layout *layout, bool of_match);
/* For a list that passed. A write to an entity that is not there does nothing.
 * Errors: MEMORY; DATA, if a patch does not fit. */
baton_result bt_changes_apply(baton_world *world, bt_reader *reader);

void bt_state_write(bt_writer *writer, const bt_scope *scope, const bt_snapshot *snapshot);
/* Makes the scope's entities that state's, and its regions too if `with_regions`. No bytes at all
 * are an empty state. Errors: MEMORY; DATA or SCHEMA (the regions differ), with nothing changed. */
baton_result bt_state_apply(const bt_scope *scope, bt_span state, bool with_regions);

/* An edit of a match is a list that is not empty. Or it is a zero, and then a list that makes every
 * entity that there is to be. With no `from`, this writes the second kind. */
void bt_match_edit_write(bt_writer *writer, const bt_snapshot *from, const bt_snapshot *to);
/* Reads past one, and fails the reader unless it is sound. */
void bt_match_edit_check(bt_reader *reader, const bt_layout *layout);
/* For one that passed. Errors: MEMORY, DATA. */
baton_result bt_match_edit_apply(const bt_scope *scope, bt_span edit);

#endif
