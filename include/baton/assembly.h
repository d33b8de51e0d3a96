/* Assemblies: parts that are joined while the game runs, and are the same on every machine.
 *
 * Parts that are welded together are an island, which is meant to be one rigid body. Islands that
 * are hinged together are an assembly. One part of each island is its root: it alone moves, and the
 * others are attached to it (tree.h). Baton simulates nothing; it tells an engine what to build.
 *
 * The root is the part that ranks highest. Being carried comes first, then being the root of
 * several parts already, then being anchored, and then the lowest id.
 *
 * All of it is fields in the world, so late joins, takeovers and saves need nothing more. Lengths
 * are in metres. The calls that take a world also work on one that stands alone.
 */
#ifndef BATON_ASSEMBLY_H
#define BATON_ASSEMBLY_H

#include <baton/session.h>
#include <baton/tree.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BATON_MAX_SOCKETS = 64,    /* Of one kind of part. */
    BATON_MAX_JOINTS = 4096,   /* That have the same part as their `b`. */
    BATON_MAX_ASKED_EDITS = 64 /* In one request. */
};

/* One kind of part. Its centre of mass is its origin. */
typedef struct baton_part_config {
    size_t size;
    const char *name;   /* As for a type, and unique among the schema's parts. */
    double mass;        /* 1. */
    baton_vec3 inertia; /* About its own axes; that of a solid cube of one metre. */
    /* Where it can be joined, numbered from 1. Two sockets meet face to face: their x axes are
     * opposed, and their z axes agree. A hinge turns about that z. */
    const baton_pose *sockets;
    size_t socket_count;
} baton_part_config;

/* Makes the entities of a type parts, of these kinds; or with none, of one that is named as the
 * type. It adds the fields that docs/assemblies.md lists. The type's own position, rotation,
 * attachment, "velocity" and "spin" are used if it has them already.
 * Errors: ARGUMENT, SCHEMA, LIMIT, MEMORY. */
BATON_API baton_result baton_schema_add_parts(baton_schema *schema, baton_type type,
                                              const baton_part_config *kinds, size_t count);

/* Host only. A `pose` of NULL is the origin, and `part` may be NULL. Wherever a pose is given, a
 * rotation of all zeros is none. Errors: NOT_FOUND, and those of baton_spawn and baton_set. */
BATON_API baton_result baton_spawn_part(baton_world *world, const char *kind,
                                        const baton_pose *pose, baton_entity *part);

typedef enum baton_edit_kind {
    BATON_EDIT_WELD = 1,   /* Joins `b` to `a`. */
    BATON_EDIT_HINGE = 2,  /* The same, but free to turn. */
    BATON_EDIT_CUT = 3,    /* Removes the joint between the two. */
    BATON_EDIT_DETACH = 4, /* Removes every joint of `a`. */
    /* A member cannot ask for the rest. */
    BATON_EDIT_REMOVE = 5, /* Detaches `a` and despawns it. */
    BATON_EDIT_CARRY = 6,  /* The entity or player `b` carries `a`; 0 for no one. */
    BATON_EDIT_ANCHOR = 7, /* `a` is fixed to the ground. */
    BATON_EDIT_UNANCHOR = 8
} baton_edit_kind;

/* Two parts are joined as they stand, unless sockets or a place are given. Then `b` is first moved
 * there, with all that it is joined to. What does not apply must be zero. */
typedef struct baton_edit {
    baton_edit_kind kind;
    uint32_t socket_a, socket_b; /* Both, or neither. */
    uint32_t placed;             /* Nonzero: `b` goes to `place`. */
    baton_entity a, b;
    /* These three are relative to `a`. The last two are for a hinge without sockets, whose axis is
     * by default z. */
    baton_pose place;
    baton_vec3 pivot, axis;
    uint64_t reserved[4];
} baton_edit;

/* Host only. Makes all of the edits, in order, or none. It takes time in proportion to the
 * assemblies that it touches, so make many in one call. What is already so is no error, and sends
 * nothing. A fragment keeps its motion, and islands that are welded pool their momentum.
 * Errors: ARGUMENT, DENIED, STALE, STATE (a socket is taken, say), RANGE, LIMIT, MEMORY. */
BATON_API baton_result baton_edit_parts(baton_world *world, const baton_edit *edits, size_t count);

typedef struct baton_assembly_config {
    size_t size;
    void *context;
    /* The game's rules, on the host, for each edit that a player asks for, before any is made. The
     * parts exist. Return NULL to allow it, or else the reason, which is copied. It may read and
     * write the world, and a refusal undoes those writes. It must not poll, receive or send. With
     * no hook, anyone may ask for anything. */
    const char *(*allow)(void *context, baton_player player, const baton_edit *edit);
} baton_assembly_config;

/* Gives the session the requests below, and BATON_EVENT_ISLAND, _HINGE and _ISLAND_GONE, for the
 * rest of its life. Its host also mends an assembly whose part or carrier was despawned. Call it on
 * every machine, before the first frame. `config` may be NULL.
 * Errors: ARGUMENT, STATE (a second time), MEMORY. */
BATON_API baton_result baton_attach_assemblies(baton_session *session,
                                               const baton_assembly_config *config);
/* Asks the host for all of the edits, or none, as a request (requests.h). A refusal's reason comes
 * in BATON_EVENT_REPLY. Errors: those of baton_request; RANGE. */
BATON_API baton_result baton_request_edits(baton_session *session, const baton_edit *edits,
                                           size_t count, uint64_t *request);

/* The reads below take any part of an island. Errors: ARGUMENT (not a part), STALE. */

/* 0 for what is not a part. */
BATON_API baton_entity baton_root_of(const baton_world *world, baton_entity part);
/* Returns how many parts the island has. If they fit in `capacity`, `parts` gets them: the root,
 * and then the rest by rising id. */
BATON_API size_t baton_island_parts(const baton_world *world, baton_entity part,
                                    baton_entity *parts, size_t capacity);

typedef struct baton_part_info {
    size_t size;
    const char *kind;    /* It lives as long as the world. */
    uint32_t kind_index; /* Among those that its type was given, from 0. */
    uint32_t anchored;
    baton_entity root, carrier;
    baton_pose offset; /* Relative to the root. */
    double mass;
} baton_part_info;

BATON_API baton_result baton_describe_part(const baton_world *world, baton_entity part,
                                           baton_part_info *info);

typedef struct baton_island_info {
    size_t size;
    baton_entity root;
    baton_entity assembly; /* The root of the island that ranks highest in its assembly. */
    baton_entity carrier;  /* Of the root. */
    uint32_t part_count;
    uint32_t anchored; /* Some part of it is. */
    double mass;
    /* Both are relative to the root. The inertia is about the centre, row by row. */
    baton_vec3 centre;
    double inertia[9];
} baton_island_info;

BATON_API baton_result baton_describe_island(const baton_world *world, baton_entity part,
                                             baton_island_info *info);

typedef struct baton_joint_end {
    baton_entity part, root;
    baton_vec3 pivot, axis; /* Of a hinge, relative to that root. */
    uint32_t socket;
    uint32_t reserved;
} baton_joint_end;

typedef struct baton_joint_info {
    size_t size;
    baton_edit_kind kind; /* WELD or HINGE. */
    uint32_t reserved;
    baton_joint_end a, b;
} baton_joint_info;

/* Errors: also NOT_FOUND, if the two are not joined. */
BATON_API baton_result baton_describe_joint(const baton_world *world, baton_entity a,
                                            baton_entity b, baton_joint_info *info);
/* Returns how many parts are joined to this one. If they fit, `parts` gets them by rising id. It
 * visits the whole assembly. */
BATON_API size_t baton_joined_parts(const baton_world *world, baton_entity part,
                                    baton_entity *parts, size_t capacity);

/* All of it is in the world's frame. */
typedef struct baton_motion {
    baton_entity part;
    baton_pose pose;
    baton_vec3 velocity; /* Of the part's origin, which need not be its island's centre. */
    baton_vec3 spin;     /* In radians a second. */
} baton_motion;

/* Errors: also HIDDEN, if the game has hidden those fields. */
BATON_API baton_result baton_get_motion(const baton_world *world, baton_entity part,
                                        baton_motion *motion);
/* Host only. Moves all of these roots, or none. A hinged island that is left out goes along with
 * its assembly. Errors: those of baton_set; STATE (a part that is not a root). */
BATON_API baton_result baton_set_motions(baton_world *world, const baton_motion *motions,
                                         size_t count);

#ifdef __cplusplus
}
#endif
#endif
