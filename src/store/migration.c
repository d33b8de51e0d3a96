/* A migration's path has one to three parts, and so is about a type, a field or a member. */
#include "store/migration.h"

#include "base/error.h"

#include <inttypes.h>

enum {
    TYPE,
    FIELD,
    MEMBER,
    MAX_PARTS
};

typedef struct step {
    const baton_migration *migration;
    bt_span parts[MAX_PARTS];
    size_t last; /* The part that it is about; MAX_PARTS for a path that is too long. */
} step;

static step step_of(const baton_migration *migration) {
    step made = {.migration = migration};
    for (const char *at = migration->path; made.last < MAX_PARTS; made.last++) {
        size_t length = strcspn(at, ".");
        made.parts[made.last] = (bt_span){(const uint8_t *)at, length};
        if (!at[length]) break;
        at += length + 1;
    }
    return made;
}

static bool is_name(bt_span name) {
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789";
    return name.length > 0 && name.length <= BATON_MAX_NAME_BYTES &&
           strspn((const char *)name.data, letters) == name.length;
}

static bool names_a_record(bt_span name) {
    return bt_spans_equal(name, bt_span_of_text("shared")) ||
           bt_spans_equal(name, bt_span_of_text("player"));
}

/* NULL if nothing is wrong with it. */
static const char *fault_of(const baton_migration *migration) {
    if (!migration->path) return "has no path";
    step each = step_of(migration);
    bool named = each.last < MAX_PARTS;
    for (size_t i = 0; named && i <= each.last; i++) named = is_name(each.parts[i]);
    if (!named) return "needs a path like \"Type\", \"Type.field\" or \"Type.field.member\"";
    bt_span rename = bt_span_of_text(migration->rename ? migration->rename : "");
    if (migration->rename && !is_name(rename)) return "must rename to one plain name, with no dot";
    if (migration->rename && migration->convert) return "both renames and converts; make it two";
    if (each.last != TYPE) return NULL;
    if (migration->convert) return "converts a whole type; name a field";
    bool of_a_record = names_a_record(each.parts[TYPE]) || names_a_record(rename);
    return of_a_record ? "is about the whole of a record; name its fields" : NULL;
}

baton_result baton_check_migrations(const baton_migration *migrations, size_t count,
                                    uint32_t version) {
    if (count > BATON_MAX_MIGRATIONS || (count && !migrations)) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "migrations must be an array of at most %d.",
                       BATON_MAX_MIGRATIONS);
    }
    for (size_t i = 0; i < count; i++) {
        const char *fault = fault_of(&migrations[i]);
        if (fault) return BT_FAIL(BATON_ERROR_ARGUMENT, "migration %zu %s.", i + 1, fault);
        if (migrations[i].version < (i ? migrations[i - 1].version : 2) ||
            migrations[i].version > version) {
            return BT_FAIL(BATON_ERROR_ARGUMENT,
                           "migration %zu is for version %" PRIu32
                           ". Their versions must rise from 2 to the game's, which is %" PRIu32 ".",
                           i + 1, migrations[i].version, version);
        }
    }
    return BATON_OK;
}

static baton_result copy_scalar(const baton_migration *converting, bt_reader *from, bt_writer *to) {
    baton_value value;
    bt_scalar_read(from, &value);
    if (converting && !from->failed) {
        if (value.kind == BATON_KIND_ENUM) value.kind = BATON_KIND_STRING;
        bt_set_error_text("it gave no reason.");
        if (converting->convert(converting->context, &value) != BATON_OK) {
            return BT_FAIL(BATON_ERROR_SCHEMA, "converting \"%s\" failed: %s", converting->path,
                           baton_error_text());
        }
        if (value.kind < BATON_KIND_BOOL || value.kind > BATON_KIND_PLAYER ||
            value.kind == BATON_KIND_ENUM) {
            return BT_FAIL(BATON_ERROR_SCHEMA,
                           "converting \"%s\" must give one value, and an enum as its name.",
                           converting->path);
        }
    }
    bt_scalar_write(to, &value);
    return BATON_OK;
}

/* `member` is the one to convert or drop. */
static baton_result copy_elements(const baton_migration *migration,
                                  const bt_stored_container *stored, size_t member, bt_reader *from,
                                  bt_writer *to) {
    for (size_t index = 0; index < stored->length; index++) {
        if (stored->kind == BATON_KIND_MAP) BT_TRY(copy_scalar(NULL, from, to));
        for (size_t i = 0; i < stored->member_count; i++) {
            if (i != member || migration->convert) {
                BT_TRY(copy_scalar(i == member ? migration : NULL, from, to));
            } else {
                bt_stored_value_take(from);
            }
        }
    }
    return BATON_OK;
}

static baton_result change_container(const step *each, bt_reader *from, bt_writer *to) {
    const baton_migration *migration = each->migration;
    bt_stored_container stored;
    bt_stored_container_read(from, &stored);
    bt_span name = each->last == MEMBER ? each->parts[MEMBER] : bt_span_of_text("");
    size_t member = 0;
    while (member < stored.member_count && !bt_spans_equal(stored.members[member], name)) member++;
    bool found = member < stored.member_count;
    if (!found && each->last == FIELD) {
        return BT_FAIL(BATON_ERROR_SCHEMA, "\"%s\" holds records. Convert one of its members.",
                       migration->path);
    }
    bt_stored_container changed = stored;
    if (found && migration->rename) {
        changed.members[member] = bt_span_of_text(migration->rename);
        member = SIZE_MAX;
    } else if (found && !migration->convert) {
        if (stored.member_count == 1) {
            return BT_FAIL(BATON_ERROR_SCHEMA, "\"%s\" is the only member. Drop the field.",
                           migration->path);
        }
        memmove(changed.members + member, changed.members + member + 1,
                (--changed.member_count - member) * sizeof(bt_span));
    }
    bt_stored_container_write(to, &changed);
    return copy_elements(migration, &stored, member, from, to);
}

static baton_result migrate_field(const step *each, bt_span name, bt_span value, bt_writer *to) {
    const baton_migration *migration = each->migration;
    bt_reader from = bt_reader_over(value.data, value.length);
    bool container = bt_stored_container_is_next(&from);
    bool meant = bt_spans_equal(name, each->parts[FIELD]) && (each->last == FIELD || container);
    if (meant && each->last == FIELD && !migration->convert) {
        if (!migration->rename) return BATON_OK;
        name = bt_span_of_text(migration->rename);
        meant = false;
    }
    bt_write_blob(to, name.data, name.length);
    if (meant)
        return container ? change_container(each, &from, to) : copy_scalar(migration, &from, to);
    bt_write_bytes(to, value.data, value.length);
    return BATON_OK;
}

baton_result bt_migrate(const baton_migration *migration, bt_stored_record *record,
                        bt_writer *scratch) {
    step each = step_of(migration);
    if (!bt_spans_equal(record->type, each.parts[TYPE])) return BATON_OK;
    if (each.last == TYPE) {
        record->type = bt_span_of_text(migration->rename ? migration->rename : "");
        return BATON_OK;
    }
    bt_writer_reset(scratch);
    bt_reader fields = bt_reader_over(record->fields.data, record->fields.length);
    for (bt_span name; bt_stored_next_field(&fields, &name);) {
        bt_span value = bt_stored_value_take(&fields);
        if (!fields.failed) BT_TRY(migrate_field(&each, name, value, scratch));
    }
    if (fields.failed) return bt_stored_record_damaged(record->id, "has a malformed field");
    if (scratch->failed) return BATON_ERROR_MEMORY;
    record->fields = (bt_span){scratch->data, scratch->length};
    return BATON_OK;
}
