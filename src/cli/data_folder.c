/* The folder holds player.key, standby.key and an empty player.lock. The system drops a lock when
 * its process ends, however it ends, so there is never a stale one to clear. */
#define _POSIX_C_SOURCE 200809L

#include "cli/data_folder.h"

#include "cli/console.h"
#include "cli/key_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* By the XDG Base Directory Specification, which has a relative path ignored. */
static bool find_usual_place(bt_path *path) {
    const char *data_home = getenv("XDG_DATA_HOME");
    const char *home = getenv("HOME");
    if (data_home && data_home[0] == '/') return bt_path_join(path, data_home, "baton");
    return home && home[0] && bt_path_join(path, home, ".local/share/baton");
}

static void open_usual_place(bt_data_folder *folder) {
    bt_path path = {0};
    if (!find_usual_place(&path)) {
        bt_note(BATON_LOG_WARNING, "there is no data folder, since HOME is not set; use --data");
    } else if (!bt_make_folder(path.text, 0700) || access(path.text, W_OK) != 0) {
        bt_note(BATON_LOG_WARNING, "cannot use the data folder \"%s\": %s; use --data", path.text,
                strerror(errno));
    } else {
        folder->path = path;
    }
}

bool bt_data_folder_open(bt_data_folder *folder, const char *path) {
    *folder = (bt_data_folder){.lock = -1};
    if (!path) {
        open_usual_place(folder);
    } else if (bt_make_folder(path, 0700)) {
        snprintf(folder->path.text, sizeof folder->path.text, "%s", path);
    } else {
        bt_fail("cannot make the data folder \"%s\": %s.", path, strerror(errno));
        return false;
    }
    return true;
}

void bt_data_folder_close(bt_data_folder *folder) {
    if (folder->lock >= 0) close(folder->lock);
    folder->lock = -1;
}

static bool fail_to_use(const bt_data_folder *folder) {
    bt_fail("cannot use the data folder \"%s\": %s.", folder->path.text, strerror(errno));
    return false;
}

static bool load_key(const bt_data_folder *folder, const char *name, baton_transport *entropy,
                     uint8_t *key) {
    bt_path path = {0};
    if (!bt_path_join(&path, folder->path.text, name)) return fail_to_use(folder);
    return bt_key_file_load(path.text, entropy, key);
}

bool bt_data_folder_claim_player(bt_data_folder *folder, baton_transport *entropy,
                                 baton_session_config *config) {
    if (!folder->path.text[0]) {
        bt_note(BATON_LOG_WARNING, "playing under a temporary identity");
        return true;
    }
    bt_path path = {0};
    if (!bt_path_join(&path, folder->path.text, "player.lock")) return fail_to_use(folder);
    folder->lock = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (folder->lock < 0) return fail_to_use(folder);

    struct flock whole_file = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fcntl(folder->lock, F_SETLK, &whole_file) == 0) {
        config->secret = folder->player_key;
        return load_key(folder, "player.key", entropy, folder->player_key);
    }
    if (errno != EACCES && errno != EAGAIN) return fail_to_use(folder);
    bt_note(BATON_LOG_WARNING,
            "the data folder \"%s\" is in use, so this process plays under a temporary identity; "
            "give it its own --data to keep one",
            folder->path.text);
    return true;
}

bool bt_data_folder_share_standby_key(bt_data_folder *folder, const char *path,
                                      baton_transport *entropy, baton_session_config *config) {
    if (!path && !folder->path.text[0]) return true;
    config->standby_secret = folder->standby_key;
    if (path) return bt_key_file_load(path, entropy, folder->standby_key);
    return load_key(folder, "standby.key", entropy, folder->standby_key);
}
