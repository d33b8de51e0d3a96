/* Nothing is ever replaced but by a world that was played on from it. Any other copy that has the
 * name is first copied aside, or, if it cannot be read, left where it is. */
#include "store/berth.h"

#include "base/error.h"
#include "base/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define SIDE ".side-"

void bt_berth_close(bt_berth *berth) {
    if (berth->world) berth->provider.close(berth->world);
    berth->world = NULL;
    berth->tenure = berth->backup_version = 0;
}

baton_result bt_berth_open(bt_berth *berth, const char *name, baton_store_access access,
                           uint64_t fence) {
    if (berth->world && access != BATON_STORE_SEIZE && strcmp(berth->name, name) == 0) {
        return BATON_OK;
    }
    bt_berth_close(berth);
    void *world = NULL;
    BT_TRY(berth->provider.open(berth->provider.context, name, access, fence, &world));
    berth->world = world;
    (void)snprintf(berth->name, sizeof berth->name, "%s", name);
    return BATON_OK;
}

static void name_beside(bt_stored_name name, const bt_batch *batch) {
    (void)snprintf(name, sizeof(bt_stored_name), "%s" SIDE "%016" PRIx64, batch->tenure.world,
                   bt_head_side(&batch->head));
}

/* The last host of this side may still hold a shared copy. */
static baton_result take(bt_berth *berth, const char *name, const bt_batch *batch) {
    baton_store_access access = berth->provider.shared ? BATON_STORE_SEIZE : BATON_STORE_CREATE;
    return bt_berth_open(berth, name, access, batch->fence);
}

static baton_result open_beside(bt_berth *berth, const bt_batch *batch,
                                baton_copy_relation relation, const char *why) {
    bt_stored_name name;
    name_beside(name, batch);
    BT_TRY(take(berth, name, batch));
    berth->other.relation = relation;
    (void)snprintf(berth->other.text, sizeof berth->other.text,
                   "\"%s\" is left as it is, since %s, and this world is saved as \"%s\".",
                   batch->tenure.world, why, name);
    return BATON_OK;
}

typedef struct search {
    bt_berth *berth;
    const bt_head *ours;
} search;

static baton_result weigh_side_copy(void *context, const char *name) {
    const search *looking = context;
    bt_berth *berth = looking->berth;
    const baton_store_provider *provider = &berth->provider;
    size_t length = strlen(berth->name);
    void *world = NULL;
    if (strncmp(name, berth->name, length) != 0 ||
        strncmp(name + length, SIDE, strlen(SIDE)) != 0 ||
        provider->open(provider->context, name, BATON_STORE_READ, 0, &world) != BATON_OK) {
        return BATON_OK;
    }
    bt_head found;
    if (bt_head_fetch(provider, world, &found) == BATON_OK &&
        bt_head_compare(&found, looking->ours) == BATON_COPY_NEWER) {
        berth->other.relation = BATON_COPY_NEWER;
        (void)snprintf(berth->other.text, sizeof berth->other.text,
                       "\"%s\" was played on from \"%s\" without a majority. To go on from there, "
                       "load that one.",
                       name, berth->name);
    }
    provider->close(world);
    return BATON_OK;
}

void bt_berth_look_beside(bt_berth *berth, const bt_head *ours) {
    (void)berth->provider.list(berth->provider.context, weigh_side_copy, &(search){berth, ours});
}

/* The name says which copy it is, so one that is there already is from an earlier attempt. */
static baton_result copy_aside(const bt_berth *berth, const char *label, const bt_head *head,
                               bt_stored_name name) {
    uint64_t mark = bt_mix(bt_mix(bt_head_side(head) + head->revision) + head->moment.tick);
    (void)snprintf(name, sizeof(bt_stored_name), "%.*s.%s-%016" PRIx64, BATON_MAX_WORLD_NAME_BYTES,
                   berth->name, label, mark);
    baton_result result = berth->provider.copy(berth->world, name);
    return result == BATON_ERROR_STATE ? BATON_OK : result;
}

static baton_result back_up(bt_berth *berth) {
    bt_head head;
    bt_stored_name name;
    char label[16];
    (void)snprintf(label, sizeof label, "v%" PRIu32, berth->backup_version);
    BT_TRY(bt_head_fetch(&berth->provider, berth->world, &head));
    BT_TRY(copy_aside(berth, label, &head, name));
    berth->backup_version = 0;
    return BATON_OK;
}

static baton_result make_way(bt_berth *berth, const bt_head *found, const bt_head *ours) {
    baton_copy_relation relation = bt_head_compare(found, ours);
    if (relation == BATON_COPY_SAME || relation == BATON_COPY_OLDER) return BATON_OK;
    const char *what = "has diverged from this one";
    if (relation == BATON_COPY_NEWER) what = "was played on further than this one";
    if (relation == BATON_COPY_UNRELATED) what = "is a different world";
    bt_stored_name name;
    BT_TRY(copy_aside(berth, "other", found, name));
    berth->other.relation = relation;
    (void)snprintf(berth->other.text, sizeof berth->other.text,
                   "the \"%s\" that was here %s, and is kept as \"%s\".", berth->name, what, name);
    return BATON_OK;
}

static baton_result take_name(bt_berth *berth, const bt_batch *batch) {
    bt_stored_name beside;
    name_beside(beside, batch);
    if (strcmp(berth->name, beside) == 0) memcpy(berth->outgrown, beside, sizeof beside);
    bt_head found;
    baton_result result = take(berth, batch->tenure.world, batch);
    if (result == BATON_OK) result = bt_head_fetch(&berth->provider, berth->world, &found);
    if (result == BATON_OK && found.version > batch->head.version) result = BATON_ERROR_TOO_NEW;
    if (result == BATON_ERROR_DATA || result == BATON_ERROR_TOO_NEW) {
        berth->outgrown[0] = '\0';
        return open_beside(berth, batch, BATON_COPY_UNREADABLE,
                           result == BATON_ERROR_DATA ? "it is damaged" : "it is too new");
    }
    if (result == BATON_ERROR_NOT_FOUND && berth->world) return BATON_OK;
    return result == BATON_OK ? make_way(berth, &found, &batch->head) : result;
}

/* A machine that has no copy of its own has none to stay apart from. */
static bool is_name_free(const bt_berth *berth, const char *name) {
    const baton_store_provider *provider = &berth->provider;
    if (provider->shared) return false;
    void *world = NULL;
    baton_result result = provider->open(provider->context, name, BATON_STORE_READ, 0, &world);
    if (result == BATON_OK) provider->close(world);
    return result == BATON_ERROR_NOT_FOUND;
}

static baton_result find_place(bt_berth *berth, const bt_batch *batch) {
    if (batch->tenure.apart && !is_name_free(berth, batch->tenure.world)) {
        return open_beside(berth, batch, BATON_COPY_DIVERGED, "this side has lost its majority");
    }
    return take_name(berth, batch);
}

typedef struct reading {
    const baton_store_record *written;
    bool matches;
} reading;

static baton_result compare_record(void *context, const baton_store_record *record) {
    reading *back = context;
    back->matches = record->length == back->written->length &&
                    memcmp(record->data, back->written->data, record->length) == 0;
    return BATON_OK;
}

static baton_result read_back(const bt_berth *berth, const bt_batch *batch, baton_player player) {
    reading back = {0};
    for (size_t i = 0; i < batch->records.count && batch->records.items[i].id <= player; i++) {
        if (batch->records.items[i].id == player) back.written = &batch->records.items[i];
    }
    if (!back.written || !back.written->length) return BATON_OK;
    BT_TRY(berth->provider.read(berth->world, player, player, compare_record, &back));
    if (back.matches) return BATON_OK;
    return BT_FAIL(BATON_ERROR_SYSTEM, "a player's record did not read back as it was written.");
}

static baton_result write_records(bt_berth *berth, bt_batch *batch) {
    if (berth->tenure != batch->tenure.number) {
        if (!batch->whole) return BT_FAIL(BATON_ERROR_STATE, "the world is no longer open.");
        BT_TRY(find_place(berth, batch));
        berth->tenure = batch->tenure.number;
    }
    if (berth->backup_version) BT_TRY(back_up(berth));
    bt_batch_sort(batch);
    baton_store_batch records = {.records = batch->records.items,
                                 .count = batch->records.count,
                                 .fence = batch->fence,
                                 .replace = batch->whole};
    BT_TRY(berth->provider.write(berth->world, &records));
    for (size_t i = 0; i < batch->leavers.count; i++) {
        BT_TRY(read_back(berth, batch, batch->leavers.items[i]));
    }
    if (berth->outgrown[0] && strcmp(berth->name, batch->tenure.world) == 0) {
        (void)berth->provider.remove(berth->provider.context, berth->outgrown);
    }
    berth->outgrown[0] = '\0';
    return BATON_OK;
}

baton_result bt_berth_write(bt_berth *berth, bt_batch *batch) {
    if (batch->records.count) BT_TRY(write_records(berth, batch));
    if (batch->last) bt_berth_close(berth);
    return BATON_OK;
}
