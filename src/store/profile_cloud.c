/* One exchange with the cloud: read its copy, merge the offer into it, put the offer on disk, write
 * over the version that was read, and take the result in. A refused write starts it again. */
#include "base/error.h"
#include "base/numbers.h"
#include "store/profile_state.h"
#include "store/sheet_merge.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_ATTEMPTS = 8 /* Of reading, in one exchange. */
};

void baton_cloud_provider_destroy(baton_cloud_provider *provider) {
    if (provider && provider->destroy) provider->destroy(provider->context);
}

/* The worker's jobs. */

static baton_result keep_download(void *context, const baton_cloud_file *file) {
    bt_profile_cloud *cloud = context;
    if (!file->version || !*file->version || strlen(file->version) >= sizeof cloud->version) {
        return BT_FAIL(BATON_ERROR_DENIED, "its copy has no version of 1 to %d bytes.",
                       BATON_MAX_CLOUD_VERSION_BYTES);
    }
    (void)snprintf(cloud->version, sizeof cloud->version, "%s", file->version);
    bt_write_bytes(&cloud->bytes, file->data, file->length);
    return cloud->bytes.failed ? BATON_ERROR_MEMORY : BATON_OK;
}

static baton_result download(void *context) {
    bt_profile_cloud *cloud = context;
    bt_writer_reset(&cloud->bytes);
    cloud->version[0] = '\0';
    baton_result result =
        cloud->provider.read(cloud->provider.context, cloud->name, keep_download, cloud);
    return result == BATON_ERROR_NOT_FOUND ? BATON_OK : result;
}

static baton_result upload(void *context) {
    const bt_profile_cloud *cloud = context;
    baton_cloud_file file = {.name = cloud->name,
                             .version = cloud->version[0] ? cloud->version : NULL,
                             .data = cloud->bytes.data,
                             .length = cloud->bytes.length};
    return cloud->provider.write(cloud->provider.context, &file);
}

static baton_result remove_copy(void *context) {
    const bt_profile_cloud *cloud = context;
    return cloud->provider.remove(cloud->provider.context, cloud->name, cloud->version);
}

/* Merging. */

static baton_result try_value(void *context, const bt_variable *variable) {
    return bt_profile_fits(context, variable);
}

static void describe(bt_span stored, char *text, size_t capacity) {
    bt_reader reader = bt_reader_over(stored.data, stored.length);
    baton_value value = {.kind = (baton_kind)stored.data[0]};
    if (!bt_stored_container_is_next(&reader)) bt_scalar_read(&reader, &value);
    if (value.kind == BATON_KIND_INT) {
        (void)snprintf(text, capacity, "%" PRId64, value.as.integer);
    } else if (value.kind == BATON_KIND_FLOAT) {
        (void)snprintf(text, capacity, "%g", value.as.numbers[0]);
    } else if (value.kind == BATON_KIND_STRING || value.kind == BATON_KIND_ENUM) {
        (void)snprintf(text, capacity, "\"%.*s\"", (int)BT_MIN(value.length, 64U),
                       (const char *)value.as.data);
    } else {
        (void)snprintf(text, capacity, "a %s", baton_kind_name(value.kind));
    }
}

static baton_result keep_other(void *context, const bt_variable *result, const bt_variable *other) {
    baton_profile *profile = context;
    const bt_variable *kept = bt_sheet_find(&profile->file.kept, other->name);
    if (bt_stats_is_award(other->name) || (kept && bt_spans_equal(kept->value, other->value))) {
        return BATON_OK;
    }
    BT_TRY(bt_sheet_put(&profile->allocator, &profile->file.kept, other));
    profile->disk.changes++;
    char texts[2][80];
    describe(result->value, texts[0], sizeof *texts);
    describe(other->value, texts[1], sizeof *texts);
    bt_profile_tell(profile, BATON_PROFILE_CONFLICT, other->name,
                    "the profile's \"%s\" was changed on two machines. It is now %s, and the other "
                    "value, %s, is kept.",
                    other->name, texts[0], texts[1]);
    return BATON_OK;
}

static baton_result merge(baton_profile *profile, const bt_sheet *base, bt_sheet *ours,
                          const bt_sheet *theirs) {
    bt_sheet_merger merger = {&profile->allocator, base, profile, try_value, keep_other};
    return bt_sheet_merge(&merger, ours, theirs);
}

static void swap(bt_sheet *a, bt_sheet *b) {
    bt_sheet held = *a;
    *a = *b;
    *b = held;
}

/* The cloud's copy has all that is in `sent`. What the game has changed since stays on top. */
static baton_result take_in(baton_profile *profile, const bt_sheet *sent) {
    bt_profile_file *file = &profile->file;
    bt_cloud_copy *copy = &profile->cloud.copy;
    BT_TRY(bt_profile_capture(profile));
    bt_sheet other = {0};
    baton_result result = BATON_OK;
    for (size_t i = 0; i < file->own.count && result == BATON_OK; i++) {
        result = bt_sheet_put(&profile->allocator, &other, &file->own.items[i]);
    }
    if (result == BATON_OK) result = merge(profile, sent, &other, &copy->sheet);
    if (result == BATON_OK) {
        swap(&file->own, &other);
        swap(&file->base, &copy->sheet);
        bt_sheet_free(&profile->allocator, &file->offer);
        profile->disk.changes +=
            file->offer_id || memcmp(&file->base_mark, &copy->mark, sizeof copy->mark) != 0;
        file->base_mark = copy->mark;
        file->offer_id = 0;
        result = bt_profile_show(profile, &other);
    }
    bt_sheet_free(&profile->allocator, &other);
    BT_TRY(result);
    profile->cloud.stage = BT_CLOUD_IDLE;
    profile->cloud.failure[0] = '\0';
    return bt_stats_judge(profile);
}

/* NULL if the mark has none. */
static const bt_upload *last_upload(const bt_cloud_mark *mark, uint64_t device) {
    for (size_t i = 0; i < mark->upload_count; i++) {
        if (mark->uploads[i].device == device) return &mark->uploads[i];
    }
    return NULL;
}

static void sign(bt_cloud_mark *mark, const bt_profile_file *file) {
    bt_upload latest = {file->device, file->offer_id, mark->uploads[0].generation + 1};
    const bt_upload *last = last_upload(mark, file->device);
    if (!last && mark->upload_count < BT_MAX_UPLOADERS) mark->upload_count++;
    size_t newer = (size_t)(last ? (uint64_t)(last - mark->uploads) : mark->upload_count - 1);
    memmove(mark->uploads + 1, mark->uploads, newer * sizeof *mark->uploads);
    mark->uploads[0] = latest;
    if (!mark->lineage) mark->lineage = bt_profile_draw_id();
}

/* A copy that was made anew, or put back from a backup, was not played on from the base. The latest
 * generation alone would not show that, once other machines had raised it again. */
static bool follows(const bt_cloud_mark *copy, const bt_cloud_mark *base) {
    if (base->lineage && base->lineage != copy->lineage) return false;
    const bt_upload *oldest = &copy->uploads[BT_MAX_UPLOADERS - 1]; /* Zero until it is full. */
    for (size_t i = 0; i < base->upload_count; i++) {
        const bt_upload *last = last_upload(copy, base->uploads[i].device);
        if ((last ? last : oldest)->generation < base->uploads[i].generation) return false;
    }
    return true;
}

static baton_result make_offer(baton_profile *profile, const bt_sheet *base) {
    bt_profile_file *file = &profile->file;
    bt_profile_cloud *cloud = &profile->cloud;
    if (!file->offer_id) {
        BT_TRY(bt_sheet_copy_permanent(&profile->allocator, &file->offer, &file->own));
        file->offer_id = bt_profile_draw_id();
        profile->disk.changes++;
    }
    bt_sheet merged = {0};
    baton_result result = bt_sheet_copy_permanent(&profile->allocator, &merged, &file->offer);
    if (result == BATON_OK) result = merge(profile, base, &merged, &cloud->copy.sheet);
    swap(&merged, &cloud->copy.sheet);
    bt_sheet_free(&profile->allocator, &merged);
    BT_TRY(result);
    sign(&cloud->copy.mark, file);
    BT_TRY(bt_cloud_copy_write(&cloud->bytes, &cloud->copy));
    cloud->offered_changes = profile->disk.changes;
    cloud->stage = BT_CLOUD_OFFERING;
    profile->disk.urgent = true;
    return BATON_OK;
}

static baton_result weigh_copy(baton_profile *profile) {
    const bt_profile_file *file = &profile->file;
    const bt_cloud_mark *mark = &profile->cloud.copy.mark;
    const bt_upload *last = last_upload(mark, file->device);
    if (file->offer_id && last && last->offer_id == file->offer_id) {
        return take_in(profile, &file->offer);
    }
    BT_TRY(bt_profile_capture(profile));
    if (!follows(mark, &file->base_mark)) return make_offer(profile, NULL);
    if (file->offer_id || bt_sheet_has_changes(&file->own, &file->base)) {
        return make_offer(profile, &file->base);
    }
    return take_in(profile, &file->base);
}

/* The exchange. */

static void start_job(bt_profile_cloud *cloud, bt_cloud_stage stage, bt_job job) {
    cloud->stage = stage;
    bt_worker_give(&cloud->worker, job, cloud);
}

static baton_result read_again(bt_profile_cloud *cloud) {
    if (++cloud->attempts > MAX_ATTEMPTS) {
        return BT_FAIL(BATON_ERROR_UNAVAILABLE, "its copy changed %d times in a row.",
                       MAX_ATTEMPTS);
    }
    start_job(cloud, BT_CLOUD_READING, download);
    return BATON_OK;
}

static baton_result take_download(baton_profile *profile) {
    bt_profile_cloud *cloud = &profile->cloud;
    bt_span bytes = {cloud->bytes.data, cloud->bytes.length};
    cloud->reached = true;
    bt_cloud_copy_free(&profile->allocator, &cloud->copy);
    baton_result result =
        cloud->version[0] ? bt_cloud_copy_read(&profile->allocator, bytes, &cloud->copy) : BATON_OK;
    if (result != BATON_ERROR_DATA) return result == BATON_OK ? weigh_copy(profile) : result;
    cloud->stage = BT_CLOUD_IDLE;
    if (bt_profile_quarantine(profile, &bytes, baton_error_text())) {
        start_job(cloud, BT_CLOUD_REMOVING, remove_copy);
    }
    return BATON_OK;
}

static baton_result take_result(baton_profile *profile) {
    bt_profile_cloud *cloud = &profile->cloud;
    baton_result result = cloud->worker.result;
    if (result == BATON_ERROR_STATE) return read_again(cloud);
    if (result != BATON_OK) {
        /* Each further try would fill the quarantine with the same bytes. */
        if (cloud->stage == BT_CLOUD_REMOVING) cloud->reached = false;
        return BT_FAIL(result, "%s", cloud->worker.failure);
    }
    if (cloud->stage == BT_CLOUD_READING) return take_download(profile);
    if (cloud->stage == BT_CLOUD_REMOVING) return read_again(cloud);
    cloud->uploads++;
    return take_in(profile, &profile->file.offer);
}

static void note_failure(baton_profile *profile, baton_result result) {
    bt_profile_cloud *cloud = &profile->cloud;
    bool repeated = cloud->failure[0] != '\0';
    cloud->stage = BT_CLOUD_IDLE;
    cloud->in_use = cloud->reached && result != BATON_ERROR_TOO_NEW;
    (void)snprintf(cloud->failure, sizeof cloud->failure, "%s: %.450s",
                   cloud->in_use ? "the profile could not be uploaded"
                                 : "the cloud is not used until the next start",
                   baton_error_text());
    if (repeated && cloud->in_use) return;
    bt_profile_tell(profile, cloud->in_use ? BATON_PROFILE_UPLOAD_FAILED : BATON_PROFILE_NO_CLOUD,
                    "", "%s", cloud->failure);
}

/* False if it has to wait. */
static bool advance(baton_profile *profile, bool wait) {
    bt_profile_cloud *cloud = &profile->cloud;
    baton_result result = BATON_OK;
    if (cloud->stage == BT_CLOUD_IDLE) return false;
    if (cloud->stage == BT_CLOUD_OFFERING) {
        if (wait) result = bt_profile_disk_flush(profile);
        if (profile->disk.written >= cloud->offered_changes) {
            start_job(cloud, BT_CLOUD_WRITING, upload);
            return true;
        }
        if (!wait) return false;
    } else if (bt_worker_collect(&cloud->worker, wait)) {
        result = take_result(profile);
    } else {
        return false;
    }
    if (result != BATON_OK) note_failure(profile, result);
    return true;
}

static void advance_all(baton_profile *profile, bool wait) {
    for (bool moved = true; moved;) moved = advance(profile, wait);
}

static void begin_exchange(baton_profile *profile) {
    profile->cloud.began_us = profile->now_us;
    profile->cloud.attempts = 1;
    start_job(&profile->cloud, BT_CLOUD_READING, download);
}

bool bt_profile_cloud_lacks(const baton_profile *profile) {
    const bt_profile_file *file = &profile->file;
    return profile->cloud.in_use && (file->offer_id || profile->cloud.stage ||
                                     bt_sheet_has_changes(&file->own, &file->base));
}

void bt_profile_cloud_step(baton_profile *profile) {
    bt_profile_cloud *cloud = &profile->cloud;
    if (!cloud->stage && profile->now_us - cloud->began_us >= profile->cloud_interval_us) {
        cloud->began_us = profile->now_us;
        if (bt_profile_cloud_lacks(profile)) begin_exchange(profile);
    }
    advance_all(profile, false);
}

/* The first exchange may only finish an offer that was made before the last changes. */
void bt_profile_cloud_settle(baton_profile *profile) {
    const bt_profile_cloud *cloud = &profile->cloud;
    for (int round = 0; round < 2 && cloud->in_use; round++) {
        if (round && (cloud->failure[0] || !bt_profile_cloud_lacks(profile))) return;
        if (!cloud->stage) begin_exchange(profile);
        advance_all(profile, true);
    }
}
