/* SIGINT and SIGTERM as a request to stop. A second one ends the process at once. */
#ifndef BT_CLI_SIGNALS_H
#define BT_CLI_SIGNALS_H

#include <stdbool.h>

/* Starts to catch them. A signal cuts a wait short. */
void bt_catch_stop_signals(void);
/* Whether one has come. */
bool bt_stop_requested(void);

/* Makes a write to a closed pipe fail, where it would have ended the process. main does this. */
void bt_survive_closed_pipes(void);

#endif
