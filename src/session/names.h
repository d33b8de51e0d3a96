/* Checks on what the game hands to a session: names, payloads and players. */
#ifndef BT_SESSION_NAMES_H
#define BT_SESSION_NAMES_H

#include "session/messages.h"

/* `what` is how an error calls the text, such as "a scene's name". Errors: ARGUMENT, LIMIT. */
baton_result bt_copy_name(char *to, size_t capacity, const char *name, const char *what);
/* `kind` is "request" or "message". The parcel points at `data`. Errors: ARGUMENT, LIMIT. */
baton_result bt_parcel_from_game(bt_parcel *parcel, const char *kind, const char *name,
                                 const void *data, size_t length, uint64_t limit_bytes);
/* Errors: STALE. */
baton_result bt_require_seat(const baton_session *session, baton_player player, baton_entity *seat);
baton_result bt_require_present(const baton_session *session, baton_player player);

#endif
