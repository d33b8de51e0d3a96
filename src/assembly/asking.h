/* A member's request for edits, at both of its ends. */
#ifndef BT_ASSEMBLY_ASKING_H
#define BT_ASSEMBLY_ASKING_H

#include <baton/assembly.h>
#include <baton/events.h>

/* Checks the edits, puts them to the game and makes them. After an error the caller refuses the
 * request, with the error's text. */
baton_result bt_grant_edits(baton_world *world, const baton_assembly_config *rules,
                            const baton_event *request);

#endif
