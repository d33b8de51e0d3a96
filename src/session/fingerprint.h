/* A build's fingerprint: a hash of all that a host compares with a joiner's. It is never 0. */
#ifndef BT_SESSION_FINGERPRINT_H
#define BT_SESSION_FINGERPRINT_H

#include <baton/world.h>

/* Of a session's world. Errors: MEMORY. */
baton_result bt_world_fingerprint(const baton_allocator *allocator, const baton_world *world,
                                  uint64_t *fingerprint);
/* Of the world that a session would make from a game's schema. Errors: SCHEMA, MEMORY. */
baton_result bt_schema_fingerprint(const baton_allocator *allocator, const baton_schema *schema,
                                   uint64_t *fingerprint);

#endif
