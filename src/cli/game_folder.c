/* Telling apart the ways in which DIR can fail to be a game. */
#define _POSIX_C_SOURCE 200809L

#include "cli/game_folder.h"

#include "cli/console.h"
#include "cli/paths.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

bool bt_game_folder_check(const char *folder) {
    struct stat found;
    bt_path script = {0};
    if (stat(folder, &found) != 0) {
        bt_fail("cannot open the game's folder \"%s\": %s. A game is a folder with a main.lua; "
                "`baton new` writes one.",
                folder, strerror(errno));
    } else if (!S_ISDIR(found.st_mode)) {
        bt_fail("\"%s\" is a file. Name the folder that holds the game's main.lua.", folder);
    } else if (bt_path_join(&script, folder, "main.lua") && stat(script.text, &found) == 0) {
        return true;
    } else if (errno == ENOENT) {
        bt_fail("the folder \"%s\" has no main.lua; `baton new` writes one.", folder);
    } else {
        bt_fail("cannot read the main.lua in \"%s\": %s.", folder, strerror(errno));
    }
    return false;
}
