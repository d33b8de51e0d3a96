/* Reading and writing the fields of an entity or record.
 *
 * The writer reads back exactly what it wrote; everyone else reads it rounded to the field's
 * precision. Writing the value that a field already has costs nothing.
 *
 * Errors of every read: ARGUMENT (not this entity's field, or another kind), STALE, HIDDEN. A
 * failed read sets its result to zero.
 * Errors of every write: ARGUMENT, STALE, DENIED, RANGE, LIMIT (past the ceiling), MEMORY.
 */
#ifndef BATON_FIELDS_H
#define BATON_FIELDS_H

#include <baton/world.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct baton_vec2 {
    double x, y;
} baton_vec2;

typedef struct baton_vec3 {
    double x, y, z;
} baton_vec3;

typedef struct baton_quat {
    double x, y, z, w;
} baton_quat;

/* Any kind but list and map. A string or bytes that is read belongs to the world, is followed by
 * a zero byte, and lives until the world next changes. */
BATON_API baton_result baton_get(const baton_world *world, baton_entity entity, baton_field field,
                                 baton_value *value);
BATON_API baton_result baton_set(baton_world *world, baton_entity entity, baton_field field,
                                 const baton_value *value);

BATON_API baton_result baton_get_bool(const baton_world *world, baton_entity entity,
                                      baton_field field, bool *value);
BATON_API baton_result baton_set_bool(baton_world *world, baton_entity entity, baton_field field,
                                      bool value);

/* For int and enum. */
BATON_API baton_result baton_get_int(const baton_world *world, baton_entity entity,
                                     baton_field field, int64_t *value);
BATON_API baton_result baton_set_int(baton_world *world, baton_entity entity, baton_field field,
                                     int64_t value);

/* For float and angle. */
BATON_API baton_result baton_get_float(const baton_world *world, baton_entity entity,
                                       baton_field field, double *value);
BATON_API baton_result baton_set_float(baton_world *world, baton_entity entity, baton_field field,
                                       double value);

BATON_API baton_result baton_get_vec2(const baton_world *world, baton_entity entity,
                                      baton_field field, baton_vec2 *value);
BATON_API baton_result baton_set_vec2(baton_world *world, baton_entity entity, baton_field field,
                                      const baton_vec2 *value);

BATON_API baton_result baton_get_vec3(const baton_world *world, baton_entity entity,
                                      baton_field field, baton_vec3 *value);
BATON_API baton_result baton_set_vec3(baton_world *world, baton_entity entity, baton_field field,
                                      const baton_vec3 *value);

BATON_API baton_result baton_get_quat(const baton_world *world, baton_entity entity,
                                      baton_field field, baton_quat *value);
BATON_API baton_result baton_set_quat(baton_world *world, baton_entity entity, baton_field field,
                                      const baton_quat *value);

/* For string and bytes. `length` may be NULL. A string must be UTF-8. */
BATON_API baton_result baton_get_bytes(const baton_world *world, baton_entity entity,
                                       baton_field field, const void **data, size_t *length);
BATON_API baton_result baton_set_bytes(baton_world *world, baton_entity entity, baton_field field,
                                       const void *data, size_t length);
BATON_API baton_result baton_get_string(const baton_world *world, baton_entity entity,
                                        baton_field field, const char **text);
BATON_API baton_result baton_set_string(baton_world *world, baton_entity entity, baton_field field,
                                        const char *text);

/* For entity and player. A reference keeps its id when the entity goes; ask baton_exists. */
BATON_API baton_result baton_get_id(const baton_world *world, baton_entity entity,
                                    baton_field field, uint64_t *id);
BATON_API baton_result baton_set_id(baton_world *world, baton_entity entity, baton_field field,
                                    uint64_t id);

enum {
    BATON_MAX_COLUMNS = 16
};

typedef enum baton_format {
    BATON_FORMAT_DOUBLE = 0,
    BATON_FORMAT_FLOAT = 1
} baton_format;

/* One float, angle, vector or quat field of many entities, in the caller's memory. The parts of a
 * value lie side by side, and need no alignment. */
typedef struct baton_column {
    baton_field field;
    baton_format format;
    void *data;          /* The first entity's value. A write does not change it. */
    size_t stride_bytes; /* From one entity's value to the next; 0 if they are packed. */
} baton_column;

/* Both take the entities in order, and stop before the first that fails, with that read's or
 * write's error. `done`, which may be NULL, is how many came before it, so a caller can go on from
 * the next. For all or nothing, write in a group (baton_begin_writes). */
BATON_API baton_result baton_get_many(const baton_world *world, const baton_entity *entities,
                                      size_t count, const baton_column *columns,
                                      size_t column_count, size_t *done);
BATON_API baton_result baton_set_many(baton_world *world, const baton_entity *entities,
                                      size_t count, const baton_column *columns,
                                      size_t column_count, size_t *done);

#ifdef __cplusplus
}
#endif
#endif
