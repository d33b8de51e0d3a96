/* The schema: each field of a game declared once, with its kind, precision, audience, writer and
 * lifetime. Replication, late join and the heirs' mirror all read this one table.
 *
 * Type and field ids are local to a build and follow the order of declaration. Machines match
 * declarations by name, so that order does not matter between them.
 */
#ifndef BATON_SCHEMA_H
#define BATON_SCHEMA_H

#include <baton/core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct baton_schema baton_schema;
typedef uint32_t baton_type;  /* Never 0. */
typedef uint32_t baton_field; /* Never 0, and unique in its schema. */
typedef uint32_t baton_input; /* One field of a player's input. Never 0. */

/* Every schema has these two types, named "shared" and "player", with no fields at first. */
enum {
    BATON_TYPE_SHARED = 1, /* The world's one shared record. */
    BATON_TYPE_PLAYER = 2  /* The record that each player has. */
};

enum {
    BATON_MAX_NAME_BYTES = 63, /* Of a type, a field, an enum value, a request or a player. */
    BATON_MAX_TYPES = 1024,
    BATON_MAX_FIELDS = 64,          /* In one type. */
    BATON_MAX_RECORD_FIELDS = 60,   /* In the shared record, or in a player's. */
    BATON_MAX_ANCESTORS = 16,       /* Of one entity: its parent, and that one's, and so on. */
    BATON_MAX_ELEMENT_MEMBERS = 16, /* In one element of a list or map. */
    BATON_MAX_ENUM_VALUES = 1024,
    BATON_MAX_INPUT_BYTES = 64, /* Of one controller's input for one tick, packed. */
    BATON_DEFAULT_CEILING_BYTES = 64 * 1024,
    BATON_MAX_CEILING_BYTES = 16 * 1024 * 1024
};

typedef enum baton_kind {
    BATON_KIND_NONE = 0,
    BATON_KIND_BOOL = 1,
    BATON_KIND_INT = 2,
    BATON_KIND_FLOAT = 3,
    BATON_KIND_VEC2 = 4,
    BATON_KIND_VEC3 = 5,
    BATON_KIND_ANGLE = 6, /* Radians. Other machines read it wrapped into [-pi, pi). */
    BATON_KIND_QUAT = 7,  /* x, y, z, w. Other machines read it normalised. */
    BATON_KIND_ENUM = 8,
    BATON_KIND_STRING = 9,
    BATON_KIND_BYTES = 10,
    BATON_KIND_ENTITY = 11,
    BATON_KIND_PLAYER = 12,
    BATON_KIND_LIST = 13,
    BATON_KIND_MAP = 14
} baton_kind;

/* Who is sent a field. The host always has it, and so do its heirs, out of the game's sight. */
typedef enum baton_audience {
    BATON_AUDIENCE_EVERYONE = 0,
    BATON_AUDIENCE_OWNER = 1,
    BATON_AUDIENCE_GROUP = 2, /* The members of the entity's group; with no group, no player. */
    BATON_AUDIENCE_HOST = 3
} baton_audience;

typedef enum baton_writer {
    BATON_WRITER_HOST = 0,
    /* For what decides nothing, such as gaze. The host may write the field only while the entity
     * has no owner, or in the tick that spawns it. */
    BATON_WRITER_OWNER = 1
} baton_writer;

/* When a lifetime ends, entities that have it go, and fields that have it return to their
 * defaults. By default an entity lives for a scene and its fields as long as it does; shared and
 * player fields live for a run. */
typedef enum baton_lifetime {
    BATON_LIFETIME_DEFAULT = 0,
    BATON_LIFETIME_SCENE = 1,
    BATON_LIFETIME_RUN = 2,
    BATON_LIFETIME_SESSION = 3,
    BATON_LIFETIME_PERMANENT = 4
} baton_lifetime;

/* What becomes of an entity once its owner has left. */
typedef enum baton_on_leave {
    BATON_ON_LEAVE_DESPAWN = 0,
    BATON_ON_LEAVE_KEEP = 1, /* It waits, still owned, for the player's return. */
    BATON_ON_LEAVE_FREE = 2  /* It stays, with no owner. */
} baton_on_leave;

/* Who simulates a type's entities (play.h). The last two round each value as it is written, so that
 * every machine steps from the same numbers. */
typedef enum baton_mode {
    BATON_MODE_AUTHORITY = 0, /* The host. */
    BATON_MODE_PREDICTED = 1, /* The host, and ahead of it the entity's owner. */
    /* Every machine. The type is always relevant, and its fields are for everyone and have no
     * writer but the host and the steps. */
    BATON_MODE_ROLLBACK = 2
} baton_mode;

/* One value of any kind but list and map. */
typedef struct baton_value {
    baton_kind kind;
    uint32_t length; /* Of a string or bytes, without a terminator. */
    union {
        int64_t integer;   /* bool (0 or 1), int, and enum (an index into its names) */
        double numbers[4]; /* float and angle use one, vec2 two, vec3 three, quat four */
        uint64_t id;       /* entity and player; 0 for none */
        const void *data;  /* string and bytes */
    } as;
} baton_value;

typedef struct baton_type_config {
    size_t size;
    const char *name; /* Letters, digits and underscores, not starting with a digit. */
    baton_lifetime lifetime;
    baton_on_leave on_leave;
    uint32_t always_relevant; /* Nonzero: sent to every player, however far away. */
    /* EVERYONE; or GROUP, for entities that are sent only to the members of their group. */
    baton_audience audience;
    double range;          /* How far away its entities are still sent; the session's radius. */
    double priority;       /* Its weight when a player's budget is short; 1. */
    uint32_t send_rate_hz; /* The most updates of one entity in a second; the session's rate. */
    baton_mode mode;
} baton_type_config;

/* An option that does not fit the field's kind is an error. */
typedef struct baton_field_config {
    size_t size;
    const char *name; /* As for a type. */
    baton_kind kind;
    baton_audience audience;
    baton_writer writer;
    baton_lifetime lifetime; /* No longer than its type's. */
    /* The range of an int, unless both are zero. */
    int64_t int_min, int_max;
    /* The range of a float or of each part of a vector, unless both are zero. Either may be
     * infinite. */
    double min, max;
    /* The step to which a float or vector is rounded for everyone but its writer; 0 for exact. */
    double precision;
    uint32_t bits;      /* Of an angle (2 to 32), or each of three parts of a quat (4 to 20); 16. */
    uint32_t position;  /* Nonzero: this vec2 or vec3 is where the entity is, for interest. */
    uint32_t max_bytes; /* The ceiling of a string, bytes, list or map; 64 KiB. */
    uint32_t capacity;  /* The most elements of a list or map; as many as fit its ceiling. */
    /* The kind of a list's or map's elements. Leave it zero, and use baton_schema_add_member, for
     * elements that have options or are records. */
    baton_kind of;
    baton_kind key; /* Of a map: int, string, entity or player. */
    const char *const *enum_names;
    size_t enum_count;
    /* NULL for zero, false, empty or none; for an enum, its first name; for a quat, no rotation;
     * for a number whose range leaves out zero, the end of the range nearest to it. Every machine
     * reads a default rounded, the host included. */
    const baton_value *default_value;
    /* Like `position`, each of these marks one field of a type at most, when nonzero. */
    uint32_t rotation; /* This angle or quat is how the entity, and what it carries, is turned. */
    /* This string names the entity's group (audience.h). It is written by the host, and is for
     * everyone or, with no default, for the group. */
    uint32_t group;
    /* With either or both of these, this entity field names the parent (tree.h). It is written by
     * the host, and is for everyone. */
    uint32_t parent; /* The entity is despawned with its parent. */
    /* Its position and rotation are relative to the parent's. Without `parent`, it is set down
     * where it is when the parent is despawned. */
    uint32_t attachment;
    uint32_t teleport; /* This int changes when the entity jumps, so that no path is drawn. */
    /* This int says which of its owner's controllers steers the entity (play.h); 0 means the first.
     * It is written by the host, and is for everyone or the owner. */
    uint32_t controller;
} baton_field_config;

/* Errors: ARGUMENT, MEMORY. */
BATON_API baton_result baton_schema_create(const baton_allocator *allocator, baton_schema **schema);
/* Worlds and sessions keep their own copy, so a schema may be destroyed before them. */
BATON_API void baton_schema_destroy(baton_schema *schema);

/* The last argument of these three may be NULL. Errors: ARGUMENT, SCHEMA, LIMIT, MEMORY. */
BATON_API baton_result baton_schema_add_type(baton_schema *schema, const baton_type_config *config,
                                             baton_type *type);
BATON_API baton_result baton_schema_add_field(baton_schema *schema, baton_type type,
                                              const baton_field_config *config, baton_field *field);
/* Adds a member to the elements of a list or map: one with no name for plain elements, or named
 * ones for records. A member is no list or map, and has no audience, writer or lifetime of its
 * own; its ceiling is by default its field's. `member` is its place, from 0, in the arrays of
 * values that containers.h passes. */
BATON_API baton_result baton_schema_add_member(baton_schema *schema, baton_field container,
                                               const baton_field_config *config, uint32_t *member);

/* Gives a list or map, once it has all its members, `length` elements to start with. The arguments
 * are those of baton_map_assign, and `keys` is NULL for a list. To read them back, spawn into a
 * world that stands alone. Errors: those of that call, and SCHEMA. */
BATON_API baton_result baton_schema_set_default_elements(baton_schema *schema,
                                                         baton_field container, size_t length,
                                                         const baton_value *keys,
                                                         const baton_value *values, size_t count);

/* Adds a field to the input that each controller gives in each tick (play.h). It is of any kind of
 * a fixed size, and has no audience, writer, lifetime or mark. A range and a precision keep it
 * small. `input` may be NULL. Errors: ARGUMENT, SCHEMA, LIMIT, MEMORY. */
BATON_API baton_result baton_schema_add_input(baton_schema *schema,
                                              const baton_field_config *config, baton_input *input);

/* Reflection. Types are numbered from 1 to baton_schema_type_count. Names, defaults and enum
 * names in a description belong to the schema, and live as long as it does. Descriptions come
 * with every default filled in, but for a number's range. Errors: ARGUMENT, NOT_FOUND. */
BATON_API uint32_t baton_schema_type_count(const baton_schema *schema);
BATON_API uint32_t baton_schema_field_count(const baton_schema *schema, baton_type type);
BATON_API uint32_t baton_schema_member_count(const baton_schema *schema, baton_field container);
/* The type's fields in the order of declaration, from index 0; 0 past the last. */
BATON_API baton_field baton_schema_field_at(const baton_schema *schema, baton_type type,
                                            uint32_t index);

BATON_API baton_result baton_schema_find_type(const baton_schema *schema, const char *name,
                                              baton_type *type);
BATON_API baton_result baton_schema_find_field(const baton_schema *schema, baton_type type,
                                               const char *name, baton_field *field);
BATON_API baton_result baton_schema_describe_type(const baton_schema *schema, baton_type type,
                                                  baton_type_config *description);
BATON_API baton_result baton_schema_describe_field(const baton_schema *schema, baton_field field,
                                                   baton_field_config *description);
BATON_API baton_result baton_schema_describe_member(const baton_schema *schema,
                                                    baton_field container, uint32_t member,
                                                    baton_field_config *description);
/* Inputs are numbered from 1 to their count. */
BATON_API uint32_t baton_schema_input_count(const baton_schema *schema);
BATON_API baton_result baton_schema_describe_input(const baton_schema *schema, baton_input input,
                                                   baton_field_config *description);
/* The most bytes that the field's whole value can take in an encoded world; 0 for no such field. */
BATON_API uint64_t baton_schema_worst_bytes(const baton_schema *schema, baton_field field);

/* Lower-case names, such as "vec3", "owner" and "run"; NULL for a value that has none. */
BATON_API const char *baton_kind_name(baton_kind kind);
BATON_API const char *baton_audience_name(baton_audience audience);
BATON_API const char *baton_writer_name(baton_writer writer);
BATON_API const char *baton_lifetime_name(baton_lifetime lifetime);
BATON_API const char *baton_mode_name(baton_mode mode);

/* Reads a lifetime's name. Case and surrounding spaces are ignored, and only the last part of
 * "Save|Run" counts. An unknown name is an error (SCHEMA), never a default. */
BATON_API baton_result baton_lifetime_parse(const char *text, baton_lifetime *lifetime);

#ifdef __cplusplus
}
#endif
#endif
