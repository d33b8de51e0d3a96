/* The parts of a profile. `file.own` is the truth: the world is a view of its declared variables,
 * whose changes are captured into it, and stats live there alone. The disk and the cloud have a
 * worker each, so that a slow upload never holds up a write. */
#ifndef BT_STORE_PROFILE_STATE_H
#define BT_STORE_PROFILE_STATE_H

#include "store/folder.h"
#include "store/profile_files.h"
#include "store/stats.h"
#include "store/worker.h"

typedef char bt_report_text[BT_MAX_REPORT_BYTES + 1];

typedef struct bt_profile_report {
    baton_profile_news_kind kind;
    bt_variable_name name;
    bt_report_text text;
} bt_profile_report;

typedef struct bt_profile_view {
    baton_world *world;
    baton_world *trial; /* Where a value is tried first, since a failed read leaves anything. */
    baton_merge rules[BATON_MAX_FIELDS]; /* By rank. */
    uint64_t unread;                     /* The fields whose stored values do not fit them. */
    uint64_t revision;                   /* Of the world, at the last capture. */
    bt_writer bytes;
} bt_profile_view;

typedef struct bt_profile_disk {
    char folder[BT_MAX_PATH_BYTES / 2]; /* Empty if nothing is kept. */
    char path[BT_MAX_PATH_BYTES - 16];
    bool locked, frozen, urgent;
    int64_t lock;
    uint64_t changes, writing, written; /* Counts of changes: made, in hand and on disk. */
    uint64_t began_us, writes;
    bt_worker worker;
    bt_writer bytes; /* The worker's while it is busy. */
    baton_result result;
    bt_report_text failure;
} bt_profile_disk;

typedef enum bt_cloud_stage {
    BT_CLOUD_IDLE,
    BT_CLOUD_READING,
    BT_CLOUD_REMOVING,
    BT_CLOUD_OFFERING, /* The disk has yet to get the offer, and what its merge kept. */
    BT_CLOUD_WRITING
} bt_cloud_stage;

typedef struct bt_profile_cloud {
    baton_cloud_provider provider;
    bool in_use, reached;
    bt_cloud_stage stage;
    unsigned attempts;
    uint64_t began_us, offered_changes, uploads;
    bt_cloud_copy copy;
    bt_worker worker;
    /* The worker's while it is busy, and so from the C library's allocator. */
    baton_allocator allocator;
    bt_writer bytes;
    char name[BATON_MAX_STORED_NAME_BYTES + 1];
    char version[BATON_MAX_CLOUD_VERSION_BYTES + 1]; /* Empty if there is no copy. */
    bt_report_text failure;
} bt_profile_cloud;

struct baton_profile {
    baton_allocator allocator;
    baton_logger logger;
    uint64_t interval_us, cloud_interval_us, now_us;
    bool load_tried, loaded;
    bt_profile_file file;
    bt_profile_view view;
    bt_profile_disk disk;
    bt_profile_cloud cloud;
    bt_stats stats;
    BT_ARRAY(bt_profile_report) reports;
    size_t reports_taken;
};

/* What they share, by the file that has each. Unless it says otherwise, a result is MEMORY. */

/* profile.c */
/* Errors: ARGUMENT, STATE. */
baton_result bt_profile_require(const baton_profile *profile, bool loaded);
void bt_profile_tell(baton_profile *profile, baton_profile_news_kind kind, const char *name,
                     const char *format, ...) BT_PRINTF(4, 5);
/* Never 0. */
uint64_t bt_profile_draw_id(void);

/* profile_view.c */
baton_result bt_profile_capture(baton_profile *profile);
/* Loads the variables that are not as they were in `before`. Capture first. */
baton_result bt_profile_show(baton_profile *profile, const bt_sheet *before);
/* True of any variable that this build does not declare. Errors: SCHEMA, MEMORY. */
baton_result bt_profile_fits(baton_profile *profile, const bt_variable *variable);
baton_result bt_profile_clear(baton_profile *profile, baton_lifetime lifetime);

/* profile_disk.c */
/* Errors: those of baton_profile_load. */
baton_result bt_profile_disk_load(baton_profile *profile);
void bt_profile_disk_close(baton_profile *profile);
void bt_profile_disk_step(baton_profile *profile);
/* Errors: those of baton_profile_flush. */
baton_result bt_profile_disk_flush(baton_profile *profile);
/* Keeps the cloud's bytes, or with NULL the local file. If it cannot, it freezes the profile. */
bool bt_profile_quarantine(baton_profile *profile, const bt_span *bytes, const char *fault);

/* profile_cloud.c */
void bt_profile_cloud_step(baton_profile *profile);
/* Blocks until the cloud and the profile agree, or that has failed. */
void bt_profile_cloud_settle(baton_profile *profile);
bool bt_profile_cloud_lacks(const baton_profile *profile);

#endif
