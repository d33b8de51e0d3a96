/* Paths and folders on POSIX. */
#define _POSIX_C_SOURCE 200809L

#include "cli/paths.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

bool bt_path_join(bt_path *path, const char *folder, const char *name) {
    size_t length = strlen(folder);
    const char *slash = length && folder[length - 1] == '/' ? "" : "/";
    path->text[0] = '\0'; /* cppcheck takes snprintf to read its buffer */
    int wanted = snprintf(path->text, sizeof path->text, "%s%s%s", folder, slash, name);
    if (wanted >= 0 && (size_t)wanted < sizeof path->text) return true;
    errno = ENAMETOOLONG;
    return false;
}

static bool make_one_folder(const char *folder, unsigned mode) {
    if (mkdir(folder, (mode_t)mode) == 0) return true;
    int failure = errno;
    struct stat found;
    if (stat(folder, &found) == 0 && S_ISDIR(found.st_mode)) return true;
    errno = failure == EEXIST ? ENOTDIR : failure;
    return false;
}

bool bt_make_folder(const char *folder, unsigned mode) {
    bt_path path = {0};
    if (!bt_path_join(&path, folder, "")) return false;
    for (char *slash = path.text; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (!make_one_folder(path.text, mode)) return false;
        *slash = '/';
    }
    return true;
}
