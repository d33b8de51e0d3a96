/* Giving a type the fields and the kinds of a part. */
#include "assembly/parts.h"
#include "base/error.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "world/schema.h"

#include "assembly/family.h"

#include <string.h>

#define REFUSE(...) BT_FAIL(BATON_ERROR_SCHEMA, __VA_ARGS__)

enum {
    JOINTS_BYTES = 1024 * 1024
};

static const baton_field_config POSITION = {
    .name = "position", .kind = BATON_KIND_VEC3, .precision = 0.0001, .position = 1};
static const baton_field_config ROTATION = {
    .name = "rotation", .kind = BATON_KIND_QUAT, .rotation = 1};
static const baton_field_config ATTACHMENT = {
    .name = "part_parent", .kind = BATON_KIND_ENTITY, .attachment = 1};

static const baton_field_config FIELDS[BT_PART_FIELDS] = {
    [BT_PART_VELOCITY] = {.name = "velocity", .kind = BATON_KIND_VEC3, .precision = 0.001},
    [BT_PART_SPIN] = {.name = "spin", .kind = BATON_KIND_VEC3, .precision = 0.001},
    [BT_PART_KIND] = {.name = "part_kind", .kind = BATON_KIND_ENUM},
    [BT_PART_CARRIER] = {.name = "carrier", .kind = BATON_KIND_ENTITY},
    [BT_PART_ANCHORED] = {.name = "anchored", .kind = BATON_KIND_BOOL},
    [BT_PART_JOINTS] = {.name = "part_joints", .kind = BATON_KIND_MAP},
    [BT_PART_SEAL] = {.name = "part_seal", .kind = BATON_KIND_INT, .int_max = BT_HIGHEST_SEAL},
    [BT_PART_LABELS] = {.name = "part_labels",
                        .kind = BATON_KIND_MAP,
                        .audience = BATON_AUDIENCE_HOST},
};

typedef struct draft {
    baton_schema *schema;
    baton_type id;
    bt_type_declaration *type;
    bt_parts head;
    uint64_t structure;
    BT_ARRAY(bt_kind) kinds;
    BT_ARRAY(baton_pose) sockets;
    BT_ARRAY(const char *) names;
} draft;

static bool is_named(const bt_kind *kinds, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(kinds[i].name, name) == 0) return true;
    }
    return false;
}

static bool is_declared(const draft *self, const char *name) {
    for (baton_type id = 1; id <= self->schema->types.count; id++) {
        const bt_parts *parts = (const void *)bt_schema_type(self->schema, id)->parts.data;
        if (parts && is_named(bt_kinds_of(parts), parts->kind_count, name)) return true;
    }
    return is_named(self->kinds.items, self->kinds.count, name);
}

static bool is_weighty(double amount) {
    return amount >= 1e-9 && amount <= 1e15;
}

/* The error text lacks its subject. */
static baton_result add_kind(draft *self, const baton_part_config *config) {
    const baton_allocator *allocator = &self->schema->allocator;
    BT_TRY(bt_name_check(config->name));
    if (is_declared(self, config->name)) return REFUSE("is already declared. Choose another name.");
    bt_kind kind = {.mass = config->mass == 0 ? 1 : config->mass,
                    .inertia = config->inertia,
                    .first_socket = (uint32_t)self->sockets.count,
                    .socket_count = (uint32_t)config->socket_count};
    memcpy(kind.name, config->name, strlen(config->name));
    if (!is_weighty(kind.mass)) return REFUSE("has mass %g. Use 1e-9 to 1e15.", kind.mass);
    if (bt_dot(kind.inertia, kind.inertia) == 0) {
        kind.inertia = bt_times((baton_vec3){1, 1, 1}, kind.mass / 6);
    } else if (!is_weighty(kind.inertia.x) || !is_weighty(kind.inertia.y) ||
               !is_weighty(kind.inertia.z)) {
        return REFUSE("has inertia (%g, %g, %g). Use 1e-9 to 1e15 about each axis.", kind.inertia.x,
                      kind.inertia.y, kind.inertia.z);
    }
    if (config->socket_count > BATON_MAX_SOCKETS) {
        return BT_FAIL(BATON_ERROR_LIMIT, "has %zu sockets; the limit is %d.", config->socket_count,
                       BATON_MAX_SOCKETS);
    }
    if (config->socket_count && !config->sockets) return REFUSE("counts sockets, but has none.");
    for (size_t i = 0; i < config->socket_count; i++) {
        baton_pose socket;
        if (bt_accept_pose(&config->sockets[i], "has a socket that", &socket) != BATON_OK) {
            return BATON_ERROR_SCHEMA;
        }
        if (!BT_PUSH(allocator, self->sockets, socket)) return BATON_ERROR_MEMORY;
    }
    bool added =
        BT_PUSH(allocator, self->kinds, kind) && BT_PUSH(allocator, self->names, config->name);
    return added ? BATON_OK : BATON_ERROR_MEMORY;
}

/* The caller's structs may be of another version, so the first one's size is their stride. */
static baton_result add_kinds(draft *self, const baton_part_config *kinds, size_t count) {
    const baton_part_config only = {.size = sizeof only, .name = self->type->name};
    if (count == 0) kinds = &only;
    for (size_t i = 0; i < BT_MAX(count, 1); i++) {
        baton_part_config config;
        BT_TRY(bt_sized_read(&config, sizeof config, (const char *)kinds + (i * kinds->size),
                             "baton_part_config"));
        baton_result result = add_kind(self, &config);
        if (result == BATON_OK) continue;
        return BT_FAIL(result, "part \"%.80s\" %s", config.name ? config.name : "",
                       baton_error_text());
    }
    return BATON_OK;
}

static bool does_job_of(const baton_field_config *has, const baton_field_config *wanted) {
    if (wanted->position) return has->position;
    if (wanted->rotation) return has->rotation;
    if (wanted->attachment) return has->attachment || has->parent;
    return wanted->kind == BATON_KIND_VEC3 && strcmp(has->name, wanted->name) == 0;
}

static baton_result check_fit(const draft *self, const baton_field_config *has,
                              const baton_field_config *wanted) {
    bool of_motion = !wanted->position && !wanted->rotation && !wanted->attachment;
    const char *fault = NULL;
    if (of_motion && has->kind != BATON_KIND_VEC3) fault = "be a vec3";
    if (!of_motion && has->audience != BATON_AUDIENCE_EVERYONE) fault = "be for everyone";
    if (has->min != 0 || has->max != 0) fault = "have no range";
    if (has->writer != BATON_WRITER_HOST) fault = "be written by the host";
    if (has->lifetime != self->type->config.lifetime) fault = "live as long as its entity";
    if (has->parent) fault = "be only an attachment, so that a part outlives its root";
    if (!fault) return BATON_OK;
    return REFUSE("field \"%s.%s\" is a part's, so it must %s. Change it, or leave it out.",
                  self->type->name, has->name, fault);
}

/* `place` is the field's among those of the type. */
static baton_result provide(draft *self, const baton_field_config *wanted, uint32_t *place) {
    const bt_type_declaration *type = self->type;
    for (*place = 0; *place < type->field_count; ++*place) {
        const baton_field_config *has =
            &bt_schema_field(self->schema, type->fields[*place])->config;
        if (does_job_of(has, wanted)) return check_fit(self, has, wanted);
    }
    baton_field_config config = *wanted;
    config.size = sizeof config;
    if (config.kind == BATON_KIND_ENUM) {
        config.enum_names = self->names.items;
        config.enum_count = self->names.count;
    } else if (config.kind == BATON_KIND_MAP) {
        config.key = BATON_KIND_ENTITY;
        config.of = BATON_KIND_BYTES;
        config.capacity = BATON_MAX_JOINTS;
        config.max_bytes = JOINTS_BYTES;
    }
    return baton_schema_add_field(self->schema, self->id, &config, NULL);
}

static baton_result add_fields(draft *self) {
    uint32_t place;
    BT_TRY(provide(self, &POSITION, &place));
    BT_TRY(provide(self, &ROTATION, &place));
    BT_TRY(provide(self, &ATTACHMENT, &place));
    self->structure = UINT64_C(1) << place;
    for (size_t i = 0; i < BT_PART_FIELDS; i++) {
        BT_TRY(provide(self, &FIELDS[i], &place));
        self->head.fields[i] = self->type->fields[place];
        if (i >= BT_PART_KIND && i <= BT_PART_SEAL) self->structure |= UINT64_C(1) << place;
    }
    return BATON_OK;
}

static baton_result declare(draft *self, const baton_part_config *kinds, size_t count) {
    bt_type_declaration *type = self->type;
    BT_TRY(add_kinds(self, kinds, count));
    BT_TRY(add_fields(self));
    self->head.kind_count = self->kinds.count;
    bt_writer parts = bt_writer_growing(&self->schema->allocator);
    bt_write_bytes(&parts, &self->head, sizeof self->head);
    bt_write_bytes(&parts, self->kinds.items, self->kinds.count * sizeof(bt_kind));
    bt_write_bytes(&parts, self->sockets.items, self->sockets.count * sizeof(baton_pose));
    if (parts.failed) {
        bt_writer_free(&parts);
        return BATON_ERROR_MEMORY;
    }
    type->parts = parts;
    type->structure = self->structure;
    return BATON_OK;
}

baton_result baton_schema_add_parts(baton_schema *schema, baton_type type,
                                    const baton_part_config *kinds, size_t count) {
    BT_REQUIRE(schema);
    if (count) BT_REQUIRE(kinds);
    draft self = {.schema = schema, .id = type, .type = bt_schema_type(schema, type)};
    if (!self.type) return BATON_ERROR_ARGUMENT;
    if (self.type->parts.data) {
        return REFUSE("type \"%s\" has parts already. Give it all its kinds in one call.",
                      self.type->name);
    }
    if (type <= BATON_TYPE_PLAYER || self.type->config.mode != BATON_MODE_AUTHORITY) {
        return REFUSE("type \"%s\" cannot have parts. Use entities that only the host simulates.",
                      self.type->name);
    }
    size_t fields_before = schema->fields.count;
    baton_result result = declare(&self, kinds, count);
    if (result != BATON_OK) bt_schema_truncate_fields(schema, fields_before);
    bt_free(&schema->allocator, self.kinds.items);
    bt_free(&schema->allocator, self.sockets.items);
    bt_free(&schema->allocator, self.names.items);
    return result;
}
