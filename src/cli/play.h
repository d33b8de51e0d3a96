/* One machine of a game, on the real network and the real clock: the body of `run` and `serve`. */
#ifndef BT_CLI_PLAY_H
#define BT_CLI_PLAY_H

#include "cli/play_options.h"

/* Returns the exit status. */
int bt_play(const bt_play_options *options);

#endif
