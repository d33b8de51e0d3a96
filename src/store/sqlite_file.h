/* One world's SQLite file: a table of records, in WAL mode. The errors are a provider's. */
#ifndef BT_STORE_SQLITE_FILE_H
#define BT_STORE_SQLITE_FILE_H

#include <baton/store_provider.h>

#include <sqlite3.h>

/* Both write a file that nothing else knows of yet: an empty world, and a copy of one. */
baton_result bt_sqlite_make(const char *path);
baton_result bt_sqlite_copy(sqlite3 *from, const char *path);
/* Likewise, of these records. It has no log until it is written to, so it can be read anywhere. */
baton_result bt_sqlite_make_backup(const char *path, const baton_store_batch *batch);
/* Plays a closed file's log into it, if that can be done. */
void bt_sqlite_empty_log(const char *path);

/* The file must exist. Close `file` even after a failure. With `keep_log`, closing leaves the
 * write-ahead log as it is, unless something has been written. */
baton_result bt_sqlite_open(const char *path, bool keep_log, sqlite3 **file);
baton_result bt_sqlite_read(sqlite3 *file, uint64_t first, uint64_t last,
                            baton_record_visitor visit, void *context);
baton_result bt_sqlite_write(sqlite3 *file, const baton_store_batch *batch);

#endif
