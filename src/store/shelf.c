/* Providers, names, and looking at saved worlds with no schema or session. */
#include "store/shelf.h"

#include "base/error.h"
#include "base/sized.h"
#include "base/text.h"
#include "store/stored_record.h"

void baton_store_provider_destroy(baton_store_provider *provider) {
    if (provider && provider->destroy) provider->destroy(provider->context);
}

baton_result bt_shelf_accept(baton_store_provider *ours, const baton_store_provider *theirs) {
    BT_TRY(bt_sized_read(ours, sizeof *ours, theirs, "baton_store_provider"));
    if (ours->open && ours->close && ours->read && ours->write && ours->copy && ours->remove &&
        ours->rename && ours->list) {
        return BATON_OK;
    }
    return BT_FAIL(BATON_ERROR_ARGUMENT, "a provider needs every function but destroy.");
}

static baton_result check_name(const char *name, size_t most_bytes) {
    size_t length = name ? strlen(name) : 0;
    if (length == 0 || length > most_bytes) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "a world's name is 1 to %zu bytes, not %zu.",
                       most_bytes, length);
    }
    if (bt_is_printable(name, length) && !strpbrk(name, "/\\:*?\"<>|") && !strchr(".- ", name[0]) &&
        !strchr(". ", name[length - 1])) {
        return BATON_OK;
    }
    return BT_FAIL(BATON_ERROR_ARGUMENT,
                   "\"%s\" cannot be a world's name. Use printable text without /\\:*?\"<>|, that "
                   "neither starts with a dash nor has a dot or a space at either end.",
                   name);
}

baton_result baton_check_world_name(const char *name) {
    return check_name(name, BATON_MAX_WORLD_NAME_BYTES);
}

baton_result bt_shelf_check_name(const char *name) {
    return check_name(name, BATON_MAX_STORED_NAME_BYTES);
}

baton_result bt_shelf_explain(baton_result result, const char *name) {
    const char *state = "cannot be loaded";
    const char *advice = "";
    switch (result) {
    case BATON_OK:
    case BATON_ERROR_ARGUMENT: return result;
    case BATON_ERROR_NOT_FOUND: state = "is missing"; break;
    case BATON_ERROR_UNAVAILABLE: state = "is unavailable"; break;
    case BATON_ERROR_DATA:
        state = "is damaged";
        advice = " Nothing was changed; restore a backup.";
        break;
    case BATON_ERROR_TOO_NEW:
        state = "is too new";
        advice = " Nothing was changed; open it with a newer build.";
        break;
    default: break;
    }
    return BT_FAIL(result, "world \"%s\" %s: %s%s", name, state, baton_error_text(), advice);
}

static baton_result check_record(const baton_store_record *raw) {
    bt_stored_record record;
    BT_TRY(bt_stored_record_read(raw, &record));
    bt_reader fields = bt_reader_over(record.fields.data, record.fields.length);
    for (bt_span name; bt_stored_next_field(&fields, &name);) bt_stored_value_take(&fields);
    return fields.failed ? bt_stored_record_damaged(raw->id, "has a malformed field") : BATON_OK;
}

typedef struct tour {
    const bt_inspection *inspection;
    uint64_t heads, records;
} tour;

/* The head is read again, since a server may have written since it was fetched. */
static baton_result inspect_record(void *context, const baton_store_record *raw) {
    tour *on = context;
    const bt_inspection *inspection = on->inspection;
    bool head = raw->id == BT_HEAD_ID;
    BT_TRY(head ? bt_head_read(raw, inspection->head) : check_record(raw));
    on->heads += head;
    on->records += !head;
    return inspection->visit ? inspection->visit(inspection->context, raw) : BATON_OK;
}

baton_result bt_shelf_inspect_open(const baton_store_provider *provider, void *world,
                                   const bt_inspection *inspection) {
    BT_TRY(bt_head_fetch(provider, world, inspection->head));
    if (!inspection->whole) return BATON_OK;
    tour on = {.inspection = inspection};
    BT_TRY(provider->read(world, 0, INT64_MAX, inspect_record, &on));
    if (on.heads != 1) return BT_FAIL(BATON_ERROR_UNAVAILABLE, "it went while it was being read.");
    return bt_head_check_count(inspection->head, on.records);
}

baton_result bt_shelf_inspect(const baton_store_provider *theirs, const char *name,
                              const bt_inspection *inspection) {
    baton_store_provider provider;
    BT_TRY(bt_shelf_accept(&provider, theirs));
    BT_TRY(bt_shelf_check_name(name));
    void *world;
    BT_TRY(
        bt_shelf_explain(provider.open(provider.context, name, BATON_STORE_READ, 0, &world), name));
    baton_result result =
        bt_shelf_explain(bt_shelf_inspect_open(&provider, world, inspection), name);
    provider.close(world);
    return result;
}

baton_result baton_describe_saved_world(const baton_store_provider *provider, const char *name,
                                        baton_world_stamp *stamp) {
    bt_head head = {0};
    BT_TRY(bt_shelf_inspect(provider, name, &(bt_inspection){.head = &head}));
    baton_world_stamp ours = {.world_id = head.world_id,
                              .lineage = head.lineage,
                              .epoch = head.moment.epoch,
                              .tick = head.moment.tick,
                              .revision = head.revision,
                              .records = head.records,
                              .clock_us = head.clock_us,
                              .saved_unix_s = head.saved_unix_s,
                              .version = head.version};
    return bt_sized_write(stamp, &ours, sizeof ours, "baton_world_stamp");
}

baton_result baton_check_saved_world(const baton_store_provider *provider, const char *name) {
    bt_head head;
    return bt_shelf_inspect(provider, name, &(bt_inspection){.head = &head, .whole = true});
}

baton_result baton_compare_saved_worlds(const baton_store_provider *provider, const char *name,
                                        const baton_store_provider *other_provider,
                                        const char *other_name, baton_copy_relation *relation) {
    BT_REQUIRE(relation);
    bt_head first;
    bt_head second;
    BT_TRY(bt_shelf_inspect(provider, name, &(bt_inspection){.head = &first}));
    BT_TRY(bt_shelf_inspect(other_provider, other_name, &(bt_inspection){.head = &second}));
    *relation = bt_head_compare(&first, &second);
    return BATON_OK;
}
