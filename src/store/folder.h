/* What the SQLite provider and profiles need of a file system. Each platform has one file that
 * supplies it. */
#ifndef BT_STORE_FOLDER_H
#define BT_STORE_FOLDER_H

#include "base/reader.h"
#include "base/writer.h"

#include <baton/store_provider.h>

enum {
    BT_MAX_PATH_BYTES = 4096
};

/* Errors: NOT_FOUND only where it is certain; UNAVAILABLE. */
baton_result bt_file_find(const char *path);
/* With its parents, for this user alone. Errors: UNAVAILABLE. */
baton_result bt_folder_make(const char *path);
/* Visits the names in it that end in `suffix`, without that. A folder that is missing has none.
 * Errors: UNAVAILABLE, and the visitor's. */
baton_result bt_folder_list(const char *path, const char *suffix, baton_name_visitor visit,
                            void *context);
/* Renames a file of `folder`, and returns once a power cut cannot undo that. Errors: SYSTEM. */
baton_result bt_folder_rename(const char *folder, const char *from_path, const char *to_path);
/* Appends the whole file. Errors: NOT_FOUND, UNAVAILABLE, MEMORY; DATA, if it is too large. */
baton_result bt_file_read(const char *path, size_t most_bytes, bt_writer *bytes);
/* Whole or not at all, and durably, by way of PATH.new. Errors: SYSTEM. */
baton_result bt_file_replace(const char *folder, const char *path, bt_span bytes);

/* Makes the file, and holds it against every other taker, in this process too, until it is let go
 * or the process ends. Errors: UNAVAILABLE. */
baton_result bt_lock_take(const char *path, int64_t *lock);
/* Also deletes the file. */
void bt_lock_release(const char *path, int64_t lock);

#endif
