/* --inspect, for `run`, `serve` and `relay`. In a build without the inspector, it is refused. */
#ifndef BT_CLI_INSPECTING_H
#define BT_CLI_INSPECTING_H

#include <baton/inspector.h>

/* Does nothing for a NULL `address`. Returns an exit status, having said what was wrong. */
int bt_inspecting_start(const char *command, const char *address, bool metrics_only,
                        baton_inspector **inspector);
/* For a script. Returns a sentence that says why not, or NULL and the page's address. */
const char *bt_inspecting_open(unsigned port, baton_inspector **inspector, const char **url);

/* These take NULL for no inspector. */
void bt_inspecting_follow(baton_inspector *inspector, baton_session *session);
void bt_inspecting_follow_relay(baton_inspector *inspector, const baton_relay *relay);
void bt_inspecting_serve(baton_inspector *inspector);
void bt_inspecting_stop(baton_inspector *inspector);

#endif
