/* Each record becomes a row as it comes, under its own id, so references need no mending and order
 * does not matter. What depends on other records waits for the end: see revival.c. */
#include "store/load.h"

#include "base/error.h"
#include "base/numbers.h"
#include "store/kept.h"
#include "store/migration.h"
#include "store/read_ahead.h"
#include "store/revival.h"
#include "store/stored_field.h"
#include "world/ids.h"
#include "world/levels.h"
#include "world/preset.h"
#include "world/receiving.h"
#include "world/state.h"

#include <inttypes.h>

enum {
    LOOK_AHEAD = 4,
    MANY_ROWS = 4096
};

typedef struct loader {
    const bt_load *load;
    bt_tracker *tracker;
    baton_world *world;
    const bt_saved_type *last_type;
    uint64_t records;
    bool has_owners;
    bt_writer migrated[2], unknown, kept;
} loader;

static const bt_span no_name = {0};

static baton_result note_stranger(const loader *self, bt_span first, bt_span second,
                                  bt_span third) {
    return bt_strangers_add(self->tracker->allocator, self->load->strangers, first, second, third);
}

static baton_result migrate(loader *self, bt_stored_record *record) {
    for (size_t i = 0; i < self->load->migration_count; i++) {
        bt_writer *spare = &self->migrated[record->fields.data == self->migrated[0].data];
        BT_TRY(bt_migrate(&self->load->migrations[i], record, spare));
    }
    return BATON_OK;
}

static const bt_saved_type *find_type(loader *self, bt_span name) {
    if (self->last_type && bt_spans_equal(self->last_type->name, name)) return self->last_type;
    for (uint32_t rank = 0; rank < bt_world_layout(self->world)->type_count; rank++) {
        const bt_saved_type *saved = &self->tracker->types[rank];
        if (saved->type && bt_spans_equal(saved->name, name)) return self->last_type = saved;
    }
    return NULL;
}

/* Fields are stored in the order of their names, so it is nearly always the first that is tried. */
static const bt_field *find_field(const bt_saved_type *saved, uint64_t among, bt_span name) {
    while (among) {
        const bt_field *field = bt_take_field(saved->type, &among);
        if (bt_spans_equal(bt_saved_field_name(saved, field), name)) return field;
    }
    return NULL;
}

static baton_result keep_record(loader *self, const bt_stored_record *record) {
    bt_reader fields = bt_reader_over(record->fields.data, record->fields.length);
    for (bt_span name; bt_stored_next_field(&fields, &name);) bt_stored_value_take(&fields);
    if (fields.failed) return bt_stored_record_damaged(record->id, "has a malformed field");
    bt_writer *bytes = &self->unknown;
    bt_writer_reset(bytes);
    bt_stored_record_begin(bytes, record);
    bt_write_bytes(bytes, record->fields.data, record->fields.length);
    bt_stored_record_end(bytes, 0, record->id);
    if (bytes->failed) return BATON_ERROR_MEMORY;
    bt_kept_note(&self->kept, &(bt_kept){record->id, true, {bytes->data, bytes->length}});
    self->tracker->records++;
    if (!find_type(self, record->type)) return note_stranger(self, record->type, no_name, no_name);
    return note_stranger(self, record->level, record->key, no_name);
}

/* A value with an unknown member is both read and kept, and the kept one's name ends in '~'. */
static baton_result keep_field(loader *self, const bt_saved_type *saved, bt_span name,
                               bt_span member, bt_span value) {
    bt_write_varint(&self->unknown, name.length + (member.length > 0));
    bt_write_bytes(&self->unknown, name.data, name.length);
    if (member.length) bt_write_u8(&self->unknown, '~');
    bt_write_bytes(&self->unknown, value.data, value.length);
    return note_stranger(self, saved->name, name, member);
}

static baton_result read_field(loader *self, const bt_saved_type *saved, bt_row *row, bt_span name,
                               bt_reader *fields, uint64_t *unread) {
    const bt_field *field = find_field(saved, *unread, name);
    if (!field && (field = find_field(saved, saved->fields, name))) {
        return BT_FAIL(BATON_ERROR_SCHEMA, "field \"%s.%s\" has two saved values. Drop one.",
                       saved->type->name, field->name);
    }
    if (!field) return keep_field(self, saved, name, no_name, bt_stored_value_take(fields));
    *unread &= ~bt_field_bit(field);
    bt_reader start = *fields;
    bt_span stranger = no_name;
    BT_TRY(bt_stored_field_read(fields, self->world, row, field, &stranger));
    if (!stranger.length) return BATON_OK;
    return keep_field(self, saved, name, stranger, bt_stored_value_take(&start));
}

static baton_result read_fields(loader *self, const bt_saved_type *saved, bt_row *row,
                                bt_span bytes) {
    uint64_t unread = saved->fields;
    bt_writer_reset(&self->unknown);
    bt_reader fields = bt_reader_over(bytes.data, bytes.length);
    for (bt_span name; bt_stored_next_field(&fields, &name);) {
        BT_TRY(read_field(self, saved, row, name, &fields, &unread));
    }
    if (fields.failed) return bt_stored_record_damaged(row->id, "has a malformed field");
    if (self->unknown.failed) return BATON_ERROR_MEMORY;
    if (self->unknown.length) {
        bt_kept_note(&self->kept,
                     &(bt_kept){row->id, false, {self->unknown.data, self->unknown.length}});
    }
    uint64_t presets = saved->type->preset & (unread | ~saved->fields);
    return presets ? bt_row_restart(self->world, row, presets) : BATON_OK;
}

static baton_result make_row(loader *self, const bt_saved_type *saved,
                             const bt_stored_record *record, const bt_row *pattern) {
    bool shared = saved->type->id == BATON_TYPE_SHARED;
    bt_row *row = bt_world_row(self->world, record->id);
    if (shared != (record->id == BATON_SHARED) || (row && !shared)) {
        return bt_stored_record_damaged(record->id, "has an id that is not its own");
    }
    if (pattern) {
        BT_TRY(bt_world_make_authored(self->world, pattern, UINT64_MAX));
        row = bt_world_row(self->world, record->id);
        BT_TRY(bt_row_set_owner(self->world, row, record->owner));
    } else if (!shared) {
        BT_TRY(bt_world_insert(self->world, saved->type, record->id, record->owner, &row));
    }
    BT_ASSERT(row);
    self->has_owners = self->has_owners || (record->owner && !saved->type->record);
    baton_result result = read_fields(self, saved, row, record->fields);
    if (result == BATON_ERROR_SCHEMA) {
        return BT_FAIL(result, "in record %" PRIu64 ", %s", record->id, baton_error_text());
    }
    BT_TRY(result);
    return bt_tracker_note_stored(self->tracker, row->id, row) ? BATON_OK : BATON_ERROR_MEMORY;
}

static baton_result take_authored(loader *self, const bt_saved_type *saved,
                                  const bt_stored_record *record) {
    const bt_row *pattern = bt_pattern_of(self->world, record->id);
    if (!pattern || !self->tracker->types[pattern->type->rank].type) {
        return keep_record(self, record);
    }
    if (saved != &self->tracker->types[pattern->type->rank]) {
        const bt_authored *listing = bt_catalogue_find(bt_world_catalogue(self->world), record->id);
        return BT_FAIL(BATON_ERROR_SCHEMA,
                       "\"%s\" of level \"%s\" was saved as a \"%.*s\", and is now a \"%s\". If it "
                       "is another thing, give it another key.",
                       listing->key, listing->level, (int)record->type.length,
                       (const char *)record->type.data, pattern->type->name);
    }
    if (!record->tombstone) return make_row(self, saved, record, pattern);
    return bt_tracker_note_stored(self->tracker, record->id, NULL) ? BATON_OK : BATON_ERROR_MEMORY;
}

static baton_result take_record(loader *self, const baton_store_record *raw) {
    bt_stored_record record;
    BT_TRY(bt_stored_record_read(raw, &record));
    self->records++;
    BT_TRY(migrate(self, &record));
    if (!record.type.length) return BATON_OK;
    const bt_saved_type *saved = find_type(self, record.type);
    if (bt_id_is_authored(record.id)) return take_authored(self, saved, &record);
    return saved ? make_row(self, saved, &record, NULL) : keep_record(self, &record);
}

/* Rows of a type that has many are likely to go on coming. Any too many are spares for later. */
static void order_page(const loader *self, size_t rows, bt_blank *blank) {
    const bt_type *type = self->last_type ? self->last_type->type : NULL;
    const bt_table *table = type ? &self->world->store.tables[type->rank] : NULL;
    if (!table || table->count < MANY_ROWS || table->allocated - table->count > MANY_ROWS) return;
    void *page = bt_resize(self->tracker->allocator, NULL, rows, bt_row_bytes(type));
    *blank = (bt_blank){page, rows * bt_row_bytes(type), type};
}

static baton_result take_records(void *context, const baton_store_record *records, size_t count,
                                 bt_blank *blank) {
    loader *self = context;
    bt_blank page = *blank;
    *blank = (bt_blank){0};
    if (page.block && !bt_store_add_page(&self->world->store, page.purpose, page.block,
                                         page.bytes / bt_row_bytes(page.purpose))) {
        return BATON_ERROR_MEMORY;
    }
    if (self->records == 0) BT_TRY(bt_world_expect(self->world, self->load->head->records));
    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count) bt_world_prefetch(self->world, records[i + LOOK_AHEAD].id);
        BT_TRY(take_record(self, &records[i]));
    }
    order_page(self, count, blank);
    return BATON_OK;
}

static baton_result read_all(loader *self, const baton_store_provider *provider, void *world) {
    const bt_load *load = self->load;
    bt_reading reading = {.allocator = load->tracker->allocator,
                          .provider = provider,
                          .world = world,
                          .first = BT_HEAD_ID + 1,
                          .last = INT64_MAX,
                          .threaded = load->threaded,
                          .visit = take_records,
                          .context = self};
    BT_TRY(bt_read_ahead(&reading));
    BT_TRY(bt_head_check_count(load->head, self->records));
    BT_TRY(bt_revive_world(load->session, load->tracker, load->head, self->has_owners));
    return bt_kept_enter(load->tracker->books, &self->kept);
}

baton_result bt_load_world(const bt_load *load, const baton_store_provider *provider, void *world) {
    loader self = {.load = load, .tracker = load->tracker, .world = load->tracker->books->world};
    bt_writer *writers[] = {&self.migrated[0], &self.migrated[1], &self.unknown, &self.kept};
    for (size_t i = 0; i < BT_COUNT_OF(writers); i++) {
        *writers[i] = bt_writer_growing(load->tracker->allocator);
    }
    baton_result result = read_all(&self, provider, world);
    for (size_t i = 0; i < BT_COUNT_OF(writers); i++) bt_writer_free(writers[i]);
    return result;
}
