/* The DIR of a command line. */
#ifndef BT_CLI_GAME_FOLDER_H
#define BT_CLI_GAME_FOLDER_H

#include <stdbool.h>

/* Whether `folder` holds a main.lua. If not, says why on standard error: exit with
 * BT_EXIT_FAILURE. */
bool bt_game_folder_check(const char *folder);

#endif
