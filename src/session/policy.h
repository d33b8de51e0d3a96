/* What the door demands. It is kept in the session's record, where only a host and its heirs can
 * read it. */
#ifndef BT_SESSION_POLICY_H
#define BT_SESSION_POLICY_H

#include "session/books.h"
#include "session/person.h"

/* The bits of BT_RECORD_DEMANDS. */
typedef enum bt_demand {
    BT_DEMAND_IDENTITY = 1,
    BT_DEMAND_LISTING = 2,
    BT_DEMAND_KNOCK = 4
} bt_demand;

/* On the first host. Errors: ARGUMENT, LIMIT, MEMORY. */
baton_result bt_policy_found(baton_session *session, const baton_session_config *config);

static inline bool bt_policy_demands(const bt_books *books, bt_demand demand) {
    return (bt_record_number(books, BT_RECORD_DEMANDS) & demand) != 0;
}

/* False if there is none. */
bool bt_policy_password(const bt_books *books, bt_password *password);
bool bt_policy_has_audience(const bt_books *books, const char *audience);
/* Whether their key or their account is on `list`: BT_RECORD_ALLOWED or BT_RECORD_DENIED. */
bool bt_policy_lists(const bt_books *books, bt_entry list, const bt_person *person);

#endif
