/* A profile's file, and its copy in the cloud. docs/protocol/profiles.md has the layouts. */
#ifndef BT_STORE_PROFILE_FILES_H
#define BT_STORE_PROFILE_FILES_H

#include "store/sheet.h"

enum {
    BT_MAX_UPLOADERS = 64
};

typedef struct bt_upload {
    uint64_t device, offer_id;
    uint64_t generation; /* That it gave the copy. */
} bt_upload;

/* Which uploads a cloud copy has had. A copy that is made anew has another lineage. */
typedef struct bt_cloud_mark {
    uint64_t lineage, upload_count;
    bt_upload uploads[BT_MAX_UPLOADERS]; /* Each machine's last, the latest first; then zeros. */
} bt_cloud_mark;

/* What the variables that are not permanent belong to. */
typedef struct bt_whereabouts {
    uint64_t session_id, run, travels;
} bt_whereabouts;

typedef struct bt_profile_file {
    uint64_t device; /* Drawn when the file was made. */
    bt_whereabouts at;
    bt_sheet own;
    bt_sheet kept; /* The other value of each variable's last conflict. */
    bt_cloud_mark base_mark;
    bt_sheet base; /* The cloud's copy, as it was last taken in. */
    /* Nonzero while `offer` may or may not have reached the cloud. It is sent unchanged until that
     * is known, so that a sum is never added twice. */
    uint64_t offer_id;
    bt_sheet offer;
} bt_profile_file;

typedef struct bt_cloud_copy {
    bt_cloud_mark mark;
    bt_sheet sheet;
} bt_cloud_copy;

/* Each read is into one that is all zero, and leaves it so if it fails.
 * Errors of a read: DATA, TOO_NEW, MEMORY. Of a write, which starts the writer again: LIMIT,
 * MEMORY. */

baton_result bt_profile_file_read(const baton_allocator *allocator, bt_span bytes,
                                  bt_profile_file *file);
baton_result bt_profile_file_write(bt_writer *writer, const bt_profile_file *file);
void bt_profile_file_free(const baton_allocator *allocator, bt_profile_file *file);

baton_result bt_cloud_copy_read(const baton_allocator *allocator, bt_span bytes,
                                bt_cloud_copy *copy);
baton_result bt_cloud_copy_write(bt_writer *writer, const bt_cloud_copy *copy);
void bt_cloud_copy_free(const baton_allocator *allocator, bt_cloud_copy *copy);

#endif
