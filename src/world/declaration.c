/* Which options fit which kind, and what each is when left at zero. */
#include "world/declaration.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "world/cell.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define REFUSE(...) BT_FAIL(BATON_ERROR_SCHEMA, __VA_ARGS__)

enum {
    VECTORS = BT_KIND(VEC2) | BT_KIND(VEC3),
    CONTAINERS = BT_KIND(LIST) | BT_KIND(MAP),
    KEYS = BT_KIND(INT) | BT_KIND(STRING) | BT_KIND(ENTITY) | BT_KIND(PLAYER),
    SIZED = BT_KIND(STRING) | BT_KIND(BYTES) | CONTAINERS,
    TURNING = BT_KIND(ANGLE) | BT_KIND(QUAT),
    DEFAULT_BITS = 16
};

static bool is_among(baton_kind kind, unsigned kinds) {
    return baton_kind_name(kind) && (kinds >> kind & 1);
}

baton_result bt_name_check(const char *name) {
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    if (!name || !*name) return REFUSE("has no name. Give it one.");
    size_t length = strlen(name);
    if (length > BATON_MAX_NAME_BYTES) {
        return REFUSE("has a name of %zu bytes; the limit is %d. Shorten it.", length,
                      BATON_MAX_NAME_BYTES);
    }
    if (strspn(name, allowed) != length || (name[0] >= '0' && name[0] <= '9')) {
        return REFUSE("has a bad name. Use letters, digits and underscores, with no digit first.");
    }
    return BATON_OK;
}

static baton_result check_options_fit(const baton_field_config *config) {
    const struct {
        const char *name;
        bool given;
        unsigned kinds;
    } options[] = {
        {"int_min or int_max", config->int_min || config->int_max, BT_KIND(INT)},
        {"min or max", config->min != 0 || config->max != 0, BT_KIND(FLOAT) | VECTORS},
        {"precision", config->precision != 0, BT_KIND(FLOAT) | VECTORS},
        {"bits", config->bits != 0, TURNING},
        {"position", config->position != 0, VECTORS},
        {"rotation", config->rotation != 0, TURNING},
        {"group", config->group != 0, BT_KIND(STRING)},
        {"parent", config->parent != 0, BT_KIND(ENTITY)},
        {"attachment", config->attachment != 0, BT_KIND(ENTITY)},
        {"teleport", config->teleport != 0, BT_KIND(INT)},
        {"controller", config->controller != 0, BT_KIND(INT)},
        {"max_bytes", config->max_bytes != 0, SIZED},
        {"capacity", config->capacity != 0, CONTAINERS},
        {"of", config->of != BATON_KIND_NONE, CONTAINERS},
        {"key", config->key != BATON_KIND_NONE, BT_KIND(MAP)},
        {"enum_names", config->enum_names || config->enum_count, BT_KIND(ENUM)},
        {"default_value", config->default_value != NULL, ~(unsigned)CONTAINERS},
    };
    for (size_t i = 0; i < BT_COUNT_OF(options); i++) {
        if (options[i].given && !is_among(config->kind, options[i].kinds)) {
            return REFUSE("sets %s, which does not apply to kind %s. Leave it zero.",
                          options[i].name, baton_kind_name(config->kind));
        }
    }
    return BATON_OK;
}

static baton_result check_choices(const baton_field_config *config) {
    if (!baton_kind_name(config->kind)) {
        return REFUSE("has kind %d. Use one of the BATON_KIND values.", (int)config->kind);
    }
    if (!baton_audience_name(config->audience)) {
        return REFUSE("has audience %d. Use a BATON_AUDIENCE value.", (int)config->audience);
    }
    if (!baton_writer_name(config->writer)) {
        return REFUSE("has writer %d. Use a BATON_WRITER value.", (int)config->writer);
    }
    if (config->kind == BATON_KIND_MAP && !is_among(config->key, KEYS)) {
        return REFUSE("needs a kind of key: int, string, entity or player.");
    }
    if (config->of && !is_among(config->of, ~(unsigned)(CONTAINERS | BT_KIND(ENUM)))) {
        return REFUSE("cannot have elements of kind %d. Lists and maps do not nest, and an enum "
                      "needs baton_schema_add_member.",
                      (int)config->of);
    }
    return BATON_OK;
}

static baton_result check_numbers(const baton_field_config *config) {
    if (config->int_min > config->int_max) {
        return REFUSE("has the empty range %" PRId64 " to %" PRId64 ". Put the lower end first.",
                      config->int_min, config->int_max);
    }
    if (isnan(config->min) || isnan(config->max) || config->min > config->max) {
        return REFUSE("has the empty range %g to %g. Put the lower end first.", config->min,
                      config->max);
    }
    if (config->precision != 0 && !(config->precision >= 1e-15 && config->precision <= 1e15)) {
        return REFUSE("has precision %g. Use 1e-15 to 1e15, or 0 for exact.", config->precision);
    }
    unsigned fewest = config->kind == BATON_KIND_QUAT ? 4 : 2;
    unsigned most = config->kind == BATON_KIND_QUAT ? 20 : 32;
    if (config->bits && (config->bits < fewest || config->bits > most)) {
        return REFUSE("has %" PRIu32 " bits. Use %u to %u.", config->bits, fewest, most);
    }
    if (config->max_bytes > BATON_MAX_CEILING_BYTES) {
        return BT_FAIL(BATON_ERROR_LIMIT,
                       "has a ceiling of %" PRIu32 " bytes; the limit is %d. Split the field.",
                       config->max_bytes, BATON_MAX_CEILING_BYTES);
    }
    return BATON_OK;
}

static baton_result check_enum_names(const baton_field_config *config) {
    if (!config->enum_names || config->enum_count == 0) {
        return REFUSE("is an enum with no values. Set enum_names and enum_count.");
    }
    if (config->enum_count > BATON_MAX_ENUM_VALUES) {
        return BT_FAIL(BATON_ERROR_LIMIT, "has %zu values; the limit is %d. Use an int.",
                       config->enum_count, BATON_MAX_ENUM_VALUES);
    }
    for (size_t i = 0; i < config->enum_count; i++) {
        const char *name = config->enum_names[i];
        size_t length = name ? strlen(name) : 0;
        if (length == 0 || length > BATON_MAX_NAME_BYTES || !bt_is_printable(name, length)) {
            return REFUSE("has a bad name for value %zu. Use 1 to %d bytes of printable UTF-8.", i,
                          BATON_MAX_NAME_BYTES);
        }
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (strcmp(name, config->enum_names[earlier]) == 0) {
                return REFUSE("has the value \"%s\" twice. Remove one.", name);
            }
        }
    }
    return BATON_OK;
}

static void fill_in(baton_field_config *config) {
    if (!config->bits && is_among(config->kind, TURNING)) config->bits = DEFAULT_BITS;
    if (!config->max_bytes && is_among(config->kind, SIZED)) {
        config->max_bytes = BATON_DEFAULT_CEILING_BYTES;
    }
    /* Every element takes at least a byte. */
    if (!config->capacity && is_among(config->kind, CONTAINERS))
        config->capacity = config->max_bytes;
    config->position = config->position != 0;
    config->rotation = config->rotation != 0;
    config->teleport = config->teleport != 0;
    config->controller = config->controller != 0;
    config->group = config->group != 0;
    config->parent = config->parent != 0;
    config->attachment = config->attachment != 0;
}

static baton_value nearest_to_zero(const bt_shape *shape) {
    baton_value value = {.kind = shape->kind, .as.numbers = {0}};
    if (shape->kind == BATON_KIND_INT) {
        value.as.integer = BT_MAX(shape->lowest, BT_MIN(0, shape->highest));
    }
    for (uint32_t i = 0; i < shape->part_count; i++) {
        value.as.numbers[i] = BT_MAX(shape->min, BT_MIN(0, shape->max));
    }
    if (shape->kind == BATON_KIND_QUAT) value.as.numbers[3] = 1;
    return value;
}

static baton_result choose_default(const baton_field_config *config, baton_value *chosen) {
    bt_shape shape = bt_shape_of(config);
    if (shape.min > shape.max) {
        return REFUSE("has the range %g to %g, all beyond what it can hold. Move the range, or use "
                      "a coarser precision.",
                      config->min, config->max);
    }
    *chosen = nearest_to_zero(&shape);
    if (!config->default_value) return BATON_OK;
    bt_word cell[BT_MAX_CELL_WORDS];
    if (bt_cell_from_value(&shape, config->default_value, cell) != BATON_OK) {
        return REFUSE("has a bad default: it %s", baton_error_text());
    }
    if (bt_kind_is_id(shape.kind) && cell[0].bits) {
        return REFUSE("has an id as its default, but ids exist only in a world. Leave it NULL.");
    }
    *chosen = bt_cell_value(&shape, cell);
    return BATON_OK;
}

/* Lays out the names' pointers, the two tables of ranks and the names, and returns their end. */
static char *copy_enum(bt_declaration *declaration, void *space) {
    const char *const *given = declaration->config.enum_names;
    size_t count = declaration->config.enum_count;
    const char **names = space;
    uint16_t *rank_of = (void *)(names + count);
    uint16_t *at_rank = rank_of + count;
    char *text = (char *)(at_rank + count);
    for (size_t i = 0; i < count; i++) {
        for (size_t other = 0; other < count; other++) {
            if (strcmp(given[other], given[i]) < 0) rank_of[i]++;
        }
        at_rank[rank_of[i]] = (uint16_t)i;
        size_t bytes = strlen(given[i]) + 1;
        names[i] = memcpy(text, given[i], bytes);
        text += bytes;
    }
    declaration->config.enum_names = declaration->shape.enum_names = count ? names : NULL;
    declaration->shape.rank_of_enum = rank_of;
    declaration->shape.enum_at_rank = at_rank;
    return text;
}

static bt_declaration *copy(const baton_allocator *allocator, const baton_field_config *config,
                            const baton_value *default_value) {
    size_t bytes = sizeof(bt_declaration) + default_value->length + 1;
    for (size_t i = 0; i < config->enum_count; i++) {
        bytes += sizeof(char *) + 2 * sizeof(uint16_t) + strlen(config->enum_names[i]) + 1;
    }
    bt_declaration *made = bt_allocate(allocator, 1, bytes);
    if (!made) return NULL;
    made->config = *config;
    made->config.size = sizeof *config;
    made->shape = bt_shape_of(config);
    made->default_value = *default_value;
    if (config->name) memcpy(made->name, config->name, strlen(config->name) + 1);
    made->config.name = made->name;
    if (!bt_kind_is_container(config->kind)) made->config.default_value = &made->default_value;

    char *text = copy_enum(made, made + 1);
    if (default_value->length) memcpy(text, default_value->as.data, default_value->length);
    if (bt_kind_is_text(config->kind)) made->default_value.as.data = text;
    return made;
}

baton_result bt_declaration_create(const baton_allocator *allocator, baton_field_config config,
                                   bt_declaration **declaration) {
    BT_TRY(check_choices(&config));
    BT_TRY(check_options_fit(&config));
    BT_TRY(check_numbers(&config));
    if (config.kind == BATON_KIND_ENUM) BT_TRY(check_enum_names(&config));
    fill_in(&config);
    baton_value default_value;
    BT_TRY(choose_default(&config, &default_value));
    *declaration = copy(allocator, &config, &default_value);
    return *declaration ? BATON_OK : BT_FAIL(BATON_ERROR_MEMORY, "found no memory.");
}

void bt_declaration_destroy(const baton_allocator *allocator, bt_declaration *declaration) {
    if (!declaration) return;
    for (uint32_t i = 0; i < declaration->member_count; i++) {
        bt_free(allocator, declaration->members[i]);
    }
    bt_writer_free(&declaration->preset);
    bt_free(allocator, declaration);
}

void bt_default_cell(const bt_declaration *declaration, bt_word *cell) {
    const bt_shape *shape = &declaration->shape;
    baton_result result = bt_cell_from_value(shape, &declaration->default_value, cell);
    BT_ASSERT(result == BATON_OK);
    bt_cell_round(shape, cell);
}

bt_shape bt_key_shape(const bt_declaration *map) {
    return bt_shape_of(
        &(baton_field_config){.kind = map->config.key, .max_bytes = map->config.max_bytes});
}
