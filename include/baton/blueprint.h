/* Blueprints: an assembly (assembly.h) as bytes, to keep in a field, a profile or a file.
 *
 * One holds the kinds of the parts and how they are joined, and nothing else. The same kinds,
 * joined in the same way, give the same bytes: whatever their ids, the order of building, where
 * they are and how their hinges have swung.
 */
#ifndef BATON_BLUEPRINT_H
#define BATON_BLUEPRINT_H

#include <baton/assembly.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BATON_MAX_BLUEPRINT_PARTS = 65536,
    BATON_MAX_BLUEPRINT_KINDS = 1024
};

/* Host only. Captures the assembly that has this part. `length` is set to the size needed, and a
 * `capacity` below that is a LIMIT error; so ask first with NULL and 0. `pose`, which may be NULL,
 * gets the one at which a rebuilt copy would lie where this does: the mean of the parts' positions,
 * and the rotation of one of them. Errors: ARGUMENT, DENIED, STALE, STATE, LIMIT, MEMORY. */
BATON_API baton_result baton_capture_blueprint(baton_world *world, baton_entity part, void *bytes,
                                               size_t capacity, size_t *length, baton_pose *pose);

/* Host only. Spawns all of it, at rest, or nothing. `bytes` may be a field's own. `assembly`, which
 * may be NULL, gets its highest root. Errors: ARGUMENT, DENIED, DATA, TOO_NEW, NOT_FOUND (a kind),
 * RANGE, LIMIT, MEMORY. */
BATON_API baton_result baton_build_blueprint(baton_world *world, const void *bytes, size_t length,
                                             const baton_pose *pose, baton_entity *assembly);

typedef struct baton_part_count {
    char kind[BATON_MAX_NAME_BYTES + 1];
    uint64_t count;
} baton_part_count;

/* What the blueprint needs beyond `stock`, in which a kind may come more than once. `count` is set
 * to the number of kinds that fall short, and `needs` gets them in the order of their names; a
 * `capacity` below that is a LIMIT error. It depends on its arguments alone.
 * Errors: ARGUMENT, DATA, TOO_NEW, LIMIT. */
BATON_API baton_result baton_blueprint_needs(const void *bytes, size_t length,
                                             const baton_part_count *stock, size_t stock_count,
                                             baton_part_count *needs, size_t capacity,
                                             size_t *count);

#ifdef __cplusplus
}
#endif
#endif
