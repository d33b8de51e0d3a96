/* Between the sheet and the world that the game reads and writes. A variable is stored only once it
 * has been written, so a default never counts as a change, and never replaces another machine's. */
#include "base/error.h"
#include "store/profile_state.h"
#include "store/stored_field.h"
#include "world/hosting.h"
#include "world/state.h"

#include <stdio.h>

static bt_row *record_of(const baton_world *world) {
    return bt_world_row(world, BATON_SHARED);
}

static const bt_field *field_named(const baton_world *world, const char *name) {
    const bt_type *type = record_of(world)->type;
    for (const bt_field *field = type->fields; field < type->fields + type->field_count; field++) {
        if (strcmp(field->name, name) == 0 && !bt_field_is_own(field)) return field;
    }
    return NULL;
}

static baton_result find_field(const baton_profile *profile, baton_field id,
                               const bt_field **field) {
    const bt_layout *layout = bt_world_layout(profile->view.world);
    *field = id && id <= layout->field_count ? layout->field_by_id[id] : NULL;
    if (*field && (*field)->type->id == BATON_TYPE_SHARED) return BATON_OK;
    return BT_FAIL(BATON_ERROR_ARGUMENT, "that field is not one of the profile's variables.");
}

baton_result baton_profile_set_merge(baton_profile *profile, baton_field field, baton_merge rule) {
    static const struct {
        unsigned kinds;
        const char *words;
    } takes[] = {
        [BATON_MERGE_LATER] = {~0U, ""},
        [BATON_MERGE_LARGER] = {BT_KIND(BOOL) | BT_KIND(INT) | BT_KIND(FLOAT),
                                "the larger is for a bool, an int or a float"},
        [BATON_MERGE_SUM] = {BT_KIND(INT) | BT_KIND(FLOAT), "a sum is for an int or a float"},
        [BATON_MERGE_UNION] = {BT_KIND(LIST) | BT_KIND(MAP), "a union is for a list or map"}};
    const bt_field *found;
    BT_TRY(bt_profile_require(profile, false));
    BT_TRY(find_field(profile, field, &found));
    if ((unsigned)rule > BATON_MERGE_UNION) return BT_FAIL(BATON_ERROR_ARGUMENT, "no such rule.");
    if (!(takes[rule].kinds & 1U << found->shape.kind)) {
        return BT_FAIL(BATON_ERROR_SCHEMA, "\"%s\" is %s, and %s.", found->name,
                       baton_kind_name(found->shape.kind), takes[rule].words);
    }
    if (rule && found->lifetime != BATON_LIFETIME_PERMANENT) {
        return BT_FAIL(BATON_ERROR_SCHEMA, "\"%s\" is not permanent, so it is never merged.",
                       found->name);
    }
    profile->view.rules[found->rank] = rule;
    return BATON_OK;
}

static baton_result describe(baton_profile *profile, const bt_field *field, bt_variable *variable) {
    bt_profile_view *view = &profile->view;
    *variable = (bt_variable){.rule = view->rules[field->rank], .lifetime = field->lifetime};
    (void)snprintf(variable->name, sizeof variable->name, "%s", field->name);
    bt_writer_reset(&view->bytes);
    bt_stored_field_write(&view->bytes, record_of(view->world), field);
    size_t length = view->bytes.length;
    if (variable->rule == BATON_MERGE_SUM) {
        baton_field_config config = {.size = sizeof config};
        BT_TRY(baton_schema_describe_field(view->world->schema, field->id, &config));
        bt_scalar_write(&view->bytes, config.default_value);
    }
    if (view->bytes.failed) return BATON_ERROR_MEMORY;
    variable->value = (bt_span){view->bytes.data, length};
    variable->origin = (bt_span){view->bytes.data + length, view->bytes.length - length};
    return BATON_OK;
}

static baton_result capture_field(baton_profile *profile, const bt_field *field) {
    bt_profile_file *file = &profile->file;
    bt_variable variable;
    BT_TRY(describe(profile, field, &variable));
    const bt_variable *old = bt_sheet_find(&file->own, field->name);
    if (old && bt_spans_equal(old->value, variable.value)) return BATON_OK;
    if (old && profile->view.unread & bt_field_bit(field)) {
        BT_TRY(bt_sheet_put(&profile->allocator, &file->kept, old));
    }
    BT_TRY(bt_sheet_put(&profile->allocator, &file->own, &variable));
    profile->view.unread &= ~bt_field_bit(field);
    profile->disk.changes++;
    return BATON_OK;
}

baton_result bt_profile_capture(baton_profile *profile) {
    bt_profile_view *view = &profile->view;
    const bt_row *record = record_of(view->world);
    for (uint64_t changed = bt_row_changes(record, view->revision); changed;) {
        const bt_field *field = bt_take_field(record->type, &changed);
        if (!bt_field_is_own(field)) BT_TRY(capture_field(profile, field));
    }
    view->revision = baton_world_revision(view->world);
    return BATON_OK;
}

static baton_result read_into(baton_world *world, const bt_variable *variable) {
    const bt_field *field = field_named(world, variable->name);
    if (!field) return BATON_OK;
    bt_reader reader = bt_reader_over(variable->value.data, variable->value.length);
    bt_span stranger = {0};
    baton_result result = bt_stored_field_read(&reader, world, record_of(world), field, &stranger);
    return result == BATON_ERROR_DATA ? BATON_ERROR_SCHEMA : result;
}

baton_result bt_profile_fits(baton_profile *profile, const bt_variable *variable) {
    return read_into(profile->view.trial, variable);
}

/* The sentence of a failed read starts with the field, as a world's record has it. */
static const char *fault_of_last_read(void) {
    const char *after_name = strstr(baton_error_text(), "\" ");
    return after_name ? after_name + 2 : baton_error_text();
}

static baton_result show_variable(baton_profile *profile, const bt_field *field,
                                  const bt_variable *variable) {
    baton_result result = bt_profile_fits(profile, variable);
    profile->view.unread &= ~bt_field_bit(field);
    if (result != BATON_ERROR_SCHEMA) {
        return result == BATON_OK ? read_into(profile->view.world, variable) : result;
    }
    profile->view.unread |= bt_field_bit(field);
    bt_profile_tell(profile, BATON_PROFILE_UNREAD, field->name,
                    "the profile's \"%s\" was not loaded: it %s", field->name,
                    fault_of_last_read());
    return BATON_OK;
}

baton_result bt_profile_show(baton_profile *profile, const bt_sheet *before) {
    bt_profile_view *view = &profile->view;
    baton_result result = BATON_OK;
    for (size_t i = 0; i < profile->file.own.count && result == BATON_OK; i++) {
        bt_variable *variable = &profile->file.own.items[i];
        const bt_field *field = field_named(view->world, variable->name);
        if (!field) continue;
        const bt_variable *old = bt_sheet_find(before, variable->name);
        variable->rule = view->rules[field->rank];
        variable->lifetime = field->lifetime;
        if (old && bt_spans_equal(old->value, variable->value)) continue;
        result = show_variable(profile, field, variable);
    }
    view->revision = baton_world_revision(view->world);
    return result;
}

baton_result bt_profile_clear(baton_profile *profile, baton_lifetime lifetime) {
    bt_sheet *own = &profile->file.own;
    BT_TRY(bt_profile_capture(profile));
    BT_TRY(bt_world_clear(profile->view.world, lifetime));
    profile->view.revision = baton_world_revision(profile->view.world);
    for (size_t i = own->count; i-- > 0;) {
        if (own->items[i].lifetime > lifetime) continue;
        bt_sheet_remove(&profile->allocator, own, i);
        profile->disk.changes++;
    }
    profile->stats.unstored = true;
    return BATON_OK;
}

baton_result baton_profile_swap_kept(baton_profile *profile, baton_field field) {
    const bt_field *found;
    BT_TRY(bt_profile_require(profile, true));
    BT_TRY(find_field(profile, field, &found));
    BT_TRY(bt_profile_capture(profile));
    bt_sheet *kept = &profile->file.kept;
    const bt_variable *other = bt_sheet_find(kept, found->name);
    if (!other) return BT_FAIL(BATON_ERROR_NOT_FOUND, "\"%s\" has no kept value.", found->name);
    BT_TRY(bt_profile_fits(profile, other));
    bt_variable present;
    BT_TRY(describe(profile, found, &present));
    BT_TRY(read_into(profile->view.world, other));
    BT_TRY(bt_sheet_put(&profile->allocator, kept, &present));
    return capture_field(profile, found);
}
