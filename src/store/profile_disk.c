/* The file NAME.profile, its lock, and the folder `quarantine` beside them. */
#include "base/error.h"
#include "store/profile_state.h"

#include <inttypes.h>
#include <stdio.h>

typedef char file_path[BT_MAX_PATH_BYTES];

static void name_lock(const bt_profile_disk *disk, file_path path) {
    (void)snprintf(path, sizeof(file_path), "%s.lock", disk->path);
}

static baton_result put_aside(const baton_profile *profile, const bt_span *bytes, file_path path) {
    const bt_profile_disk *disk = &profile->disk;
    char folder[sizeof disk->folder + 16];
    (void)snprintf(folder, sizeof folder, "%s/quarantine", disk->folder);
    (void)snprintf(path, sizeof(file_path), "%s/%s-%016" PRIx64 "-%s", folder,
                   bytes ? "cloud" : "local", bt_profile_draw_id(), profile->cloud.name);
    BT_TRY(bt_folder_make(folder));
    return bytes ? bt_file_replace(folder, path, *bytes)
                 : bt_folder_rename(folder, disk->path, path);
}

bool bt_profile_quarantine(baton_profile *profile, const bt_span *bytes, const char *fault) {
    bt_profile_disk *disk = &profile->disk;
    const char *which = bytes ? "the cloud's copy of the profile" : "the profile";
    char why[64];
    (void)snprintf(why, sizeof why, "%.*s", (int)strcspn(fault, "."), fault);
    file_path path;
    if (put_aside(profile, bytes, path) == BATON_OK) {
        bt_profile_tell(profile, BATON_PROFILE_QUARANTINED, "",
                        "%s is unreadable, since %s, and is kept as %s.", which, why, path);
        return true;
    }
    disk->frozen = true;
    disk->result = BATON_ERROR_DENIED;
    profile->cloud.in_use = false;
    (void)snprintf(disk->failure, sizeof disk->failure,
                   "%s is unreadable and could not be kept, so nothing is written: %s", which,
                   baton_error_text());
    bt_profile_tell(profile, BATON_PROFILE_FROZEN, "", "%s", disk->failure);
    return false;
}

static baton_result read_file(baton_profile *profile) {
    bt_profile_disk *disk = &profile->disk;
    file_path lock;
    name_lock(disk, lock);
    BT_TRY(bt_folder_make(disk->folder));
    BT_TRY(bt_lock_take(lock, &disk->lock));
    disk->locked = true;
    BT_TRY(bt_file_read(disk->path, BATON_MAX_PROFILE_BYTES, &disk->bytes));
    return bt_profile_file_read(&profile->allocator,
                                (bt_span){disk->bytes.data, disk->bytes.length}, &profile->file);
}

baton_result bt_profile_disk_load(baton_profile *profile) {
    const bt_profile_disk *disk = &profile->disk;
    baton_result result = disk->folder[0] ? read_file(profile) : BATON_ERROR_NOT_FOUND;
    if (result == BATON_ERROR_DATA) bt_profile_quarantine(profile, NULL, baton_error_text());
    if (result == BATON_ERROR_DATA || result == BATON_ERROR_NOT_FOUND) {
        profile->file.device = bt_profile_draw_id();
        return BATON_OK;
    }
    if (result == BATON_OK || result == BATON_ERROR_MEMORY) return result;
    if (result == BATON_ERROR_TOO_NEW) {
        return BT_FAIL(result, "%s is too new: %s Nothing was changed; open it with a newer build.",
                       disk->path, baton_error_text());
    }
    return BT_FAIL(result, "the profile is unavailable: %s", baton_error_text());
}

void bt_profile_disk_close(baton_profile *profile) {
    bt_profile_disk *disk = &profile->disk;
    bt_worker_stop(&disk->worker, &profile->allocator);
    bt_writer_free(&disk->bytes);
    file_path lock;
    name_lock(disk, lock);
    if (disk->locked) bt_lock_release(lock, disk->lock);
}

static baton_result write_file(void *context) {
    const bt_profile_disk *disk = context;
    return bt_file_replace(disk->folder, disk->path,
                           (bt_span){disk->bytes.data, disk->bytes.length});
}

static void note_result(baton_profile *profile, baton_result result, const char *failure) {
    bt_profile_disk *disk = &profile->disk;
    if (result == BATON_OK) {
        disk->written = disk->writing;
        disk->writes++;
    }
    if (disk->frozen) return;
    disk->failure[0] = '\0';
    if (result != BATON_OK) {
        (void)snprintf(disk->failure, sizeof disk->failure,
                       "the profile could not be saved: %.450s", failure);
    }
    if (result != BATON_OK && result != disk->result) {
        bt_profile_tell(profile, BATON_PROFILE_SAVE_FAILED, "", "%s", disk->failure);
    }
    disk->result = result;
}

static void collect(baton_profile *profile, bool wait) {
    bt_worker *worker = &profile->disk.worker;
    if (bt_worker_collect(worker, wait)) note_result(profile, worker->result, worker->failure);
}

static void begin_write(baton_profile *profile) {
    bt_profile_disk *disk = &profile->disk;
    disk->urgent = false;
    if (!disk->folder[0]) disk->written = disk->changes;
    if (disk->frozen || disk->written == disk->changes) return;
    disk->began_us = profile->now_us;
    disk->writing = disk->changes;
    baton_result result = bt_profile_file_write(&disk->bytes, &profile->file);
    if (result == BATON_OK) {
        bt_worker_give(&disk->worker, write_file, disk);
    } else {
        note_result(profile, result, baton_error_text());
    }
}

void bt_profile_disk_step(baton_profile *profile) {
    const bt_profile_disk *disk = &profile->disk;
    collect(profile, false);
    if (disk->worker.busy) return;
    if (disk->urgent || profile->now_us - disk->began_us >= profile->interval_us) {
        begin_write(profile);
        collect(profile, false);
    }
}

baton_result bt_profile_disk_flush(baton_profile *profile) {
    const bt_profile_disk *disk = &profile->disk;
    collect(profile, true);
    begin_write(profile);
    collect(profile, true);
    if (disk->written == disk->changes) return BATON_OK;
    return BT_FAIL(disk->result, "%s", disk->failure);
}
