/* Folders and locks on POSIX. */
#define _GNU_SOURCE

#include "store/folder.h"

#include "base/error.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static baton_result refuse(baton_result result, const char *act, const char *path) {
    return BT_FAIL(result, "cannot %s %s: %s.", act, path, strerror(errno));
}

/* A link whose target is away, on a disk that is not mounted say, is not a missing file. */
baton_result bt_file_find(const char *path) {
    struct stat status;
    if (lstat(path, &status) == 0) return BATON_OK;
    if (errno != ENOENT) return refuse(BATON_ERROR_UNAVAILABLE, "look for", path);
    return BT_FAIL(BATON_ERROR_NOT_FOUND, "there is no %s.", path);
}

baton_result bt_folder_make(const char *path) {
    char part[BT_MAX_PATH_BYTES];
    for (size_t end = 1; end <= strlen(path); end++) {
        if (path[end] && path[end] != '/') continue;
        (void)snprintf(part, sizeof part, "%.*s", (int)end, path);
        if (access(part, F_OK) != 0 && mkdir(part, S_IRWXU) != 0 && errno != EEXIST) {
            return refuse(BATON_ERROR_UNAVAILABLE, "make", part);
        }
    }
    return BATON_OK;
}

baton_result bt_folder_list(const char *path, const char *suffix, baton_name_visitor visit,
                            void *context) {
    DIR *folder = opendir(path);
    if (!folder) return errno == ENOENT ? BATON_OK : refuse(BATON_ERROR_UNAVAILABLE, "read", path);
    baton_result result = BATON_OK;
    // cppcheck-suppress readdirCalled ; no other thread has this stream.
    for (struct dirent *entry; result == BATON_OK && (entry = readdir(folder));) {
        size_t length = strlen(entry->d_name);
        size_t stem = length > strlen(suffix) ? length - strlen(suffix) : 0;
        if (stem == 0 || strcmp(entry->d_name + stem, suffix) != 0) continue;
        char name[BT_MAX_PATH_BYTES];
        (void)snprintf(name, sizeof name, "%.*s", (int)stem, entry->d_name);
        result = visit(context, name);
    }
    (void)closedir(folder);
    return result;
}

static bool sync_path(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    bool synced = fsync(file) == 0 || errno == EINVAL;
    (void)close(file);
    return synced;
}

baton_result bt_folder_rename(const char *folder, const char *from_path, const char *to_path) {
    if (sync_path(from_path) && rename(from_path, to_path) == 0 && sync_path(folder)) {
        return BATON_OK;
    }
    return refuse(BATON_ERROR_SYSTEM, "write", to_path);
}

static baton_result read_rest(FILE *file, const char *path, size_t most_bytes, bt_writer *bytes) {
    uint8_t block[4096];
    for (size_t got; (got = fread(block, 1, sizeof block, file)) > 0;) {
        bt_write_bytes(bytes, block, got);
        if (bytes->failed) return BATON_ERROR_MEMORY;
        if (bytes->length > most_bytes) return BT_FAIL(BATON_ERROR_DATA, "it is too large.");
    }
    return ferror(file) ? refuse(BATON_ERROR_UNAVAILABLE, "read", path) : BATON_OK;
}

baton_result bt_file_read(const char *path, size_t most_bytes, bt_writer *bytes) {
    BT_TRY(bt_file_find(path));
    FILE *file = fopen(path, "rbe");
    if (!file) return refuse(BATON_ERROR_UNAVAILABLE, "read", path);
    baton_result result = read_rest(file, path, most_bytes, bytes);
    (void)fclose(file);
    return result;
}

baton_result bt_file_replace(const char *folder, const char *path, bt_span bytes) {
    char draft[BT_MAX_PATH_BYTES];
    (void)snprintf(draft, sizeof draft, "%s.new", path);
    FILE *file = fopen(draft, "wbe");
    if (!file) return refuse(BATON_ERROR_SYSTEM, "write", path);
    bool whole = !bytes.length || fwrite(bytes.data, 1, bytes.length, file) == bytes.length;
    baton_result result = fclose(file) == 0 && whole ? bt_folder_rename(folder, draft, path)
                                                     : refuse(BATON_ERROR_SYSTEM, "write", path);
    if (result != BATON_OK) (void)remove(draft);
    return result;
}

/* The last holder deletes the file, so a lock counts only if its file still has the name. */
static bool has_name(int file, const char *path) {
    struct stat held;
    struct stat named;
    return fstat(file, &held) == 0 && stat(path, &named) == 0 && held.st_ino == named.st_ino;
}

baton_result bt_lock_take(const char *path, int64_t *lock) {
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0) return refuse(BATON_ERROR_UNAVAILABLE, "make", path);
    bool locked = flock(file, LOCK_EX | LOCK_NB) == 0;
    bool taken = locked || errno == EWOULDBLOCK;
    if (locked && has_name(file, path)) {
        *lock = file;
        return BATON_OK;
    }
    baton_result result = refuse(BATON_ERROR_UNAVAILABLE, "lock", path);
    if (taken) bt_set_error_text("it is in use by another process, which holds %s.", path);
    (void)close(file);
    return result;
}

void bt_lock_release(const char *path, int64_t lock) {
    (void)unlink(path);
    (void)close((int)lock);
}
