/* Why a row is in a viewer's view or out of it, as the world now is. It changes nothing. */
#ifndef BT_REPLICATE_EXPLAINING_H
#define BT_REPLICATE_EXPLAINING_H

#include "replicate/interest.h"
#include "replicate/relevance.h"

#include <baton/reasons.h>

/* Sets `rule`, `decider`, `distance` and `range`. False if it is withheld. */
bool bt_find_rule(const bt_interest *interest, const bt_row *row, baton_view_reason *reason);
/* The same in a word. It does not tell those that wait. */
bt_relevance bt_explain(const bt_interest *interest, const bt_row *row);

#endif
