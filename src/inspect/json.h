/* Values as the page takes them. */
#ifndef BT_INSPECT_JSON_H
#define BT_INSPECT_JSON_H

#include "kit/prose.h"

#include <baton/session.h>

#include <jansson.h>

/* Digits in quotes, since JavaScript's numbers have 53 bits. 0 is null. */
json_t *bt_page_id(uint64_t id);
/* For a count, which is exact up to 2^53. */
json_t *bt_page_count(uint64_t count);
/* For a figure that goes to or comes from the page in 32 bits: a larger one is the largest. */
uint32_t bt_page_narrow(uint64_t figure);
json_t *bt_page_prose(const bt_prose *prose);
/* What the player is called; null for 0, or one that this machine does not know. */
json_t *bt_page_player_name(baton_session *session, baton_player player);

#endif
