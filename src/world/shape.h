/* A shape is what a field, a map's key or an element's member may hold, and how it is stored.
 *
 * Motion (int, angle, quat, and float or vector with a precision) is rounded to whole-number
 * lanes. Lanes to value to lanes is the identity, and the same on every platform.
 *   int            1 lane: the value, which may be any int64, so differences must wrap
 *   float, vector  1 to 3 lanes: multiples of the precision, within 2^48 either way
 *   angle          1 lane: in [-2^(wrap_bits-1), 2^(wrap_bits-1)), which wraps
 *   quat           4 lanes: which part is the largest (0 to 3), then the other three, signed
 */
#ifndef BT_WORLD_SHAPE_H
#define BT_WORLD_SHAPE_H

#include <baton/schema.h>

enum {
    BT_MAX_LANES = 4,
    BT_MAX_CELL_WORDS = 8
};

/* A stored value is a cell of words: its lanes, if it has any, and then its exact parts. */
typedef union bt_word {
    uint64_t bits;
    int64_t integer;
    double number;
    const uint8_t *text;
    void *block;
    struct bt_container *container; /* May be NULL when empty. */
} bt_word;

typedef struct bt_shape {
    baton_kind kind;
    uint32_t lane_count; /* 0 unless it is motion. */
    uint32_t wrap_bits;  /* 0 unless it is an angle. */
    uint32_t part_count; /* Doubles in a value. */
    uint32_t words;      /* In a cell. */
    uint32_t max_bytes;
    int64_t lowest, highest; /* Of a whole number, or of each lane. */
    double min, max;         /* Of each part. */
    double step;             /* What one unit of a lane is worth. */
    double steps_per_unit;   /* 1 / step where that is a whole number, and otherwise 0. */
    const char *const *enum_names;
    const uint16_t *rank_of_enum, *enum_at_rank; /* Ranks are in the order of names. */
} bt_shape;

/* A kind as a bit, for sets of kinds. */
#define BT_KIND(name) (1U << BATON_KIND_##name)

static inline bool bt_kind_is_text(baton_kind kind) {
    return kind == BATON_KIND_STRING || kind == BATON_KIND_BYTES;
}

static inline bool bt_kind_is_container(baton_kind kind) {
    return kind == BATON_KIND_LIST || kind == BATON_KIND_MAP;
}

static inline bool bt_kind_is_id(baton_kind kind) {
    return kind == BATON_KIND_ENTITY || kind == BATON_KIND_PLAYER;
}

/* `config` has valid options, with `bits` and `max_bytes` filled in. Enum ranks are left out. */
bt_shape bt_shape_of(const baton_field_config *config);

/* For a cell with both lanes and parts: fills in the one from the other. */
void bt_lanes_from_parts(const bt_shape *shape, bt_word *cell);
void bt_parts_from_lanes(const bt_shape *shape, bt_word *cell);
/* bt_lanes_from_parts, for cells that are BT_MAX_CELL_WORDS apart. */
void bt_lanes_of_many(const bt_shape *shape, bt_word *cells, size_t count);

/* Whether rounding some allowed value gives these lanes. */
bool bt_lanes_valid(const bt_shape *shape, const int64_t *lanes);

/* The lowest `wrap_bits` bits (1 to 63) of `lane`, read as a signed number. */
static inline int64_t bt_wrap_lane(int64_t lane, uint32_t wrap_bits) {
    uint64_t half = UINT64_C(1) << (wrap_bits - 1);
    return (int64_t)(((uint64_t)lane + half) & (2 * half - 1)) - (int64_t)half;
}

#endif
