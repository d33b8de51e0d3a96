/* A stamp is a number that shows that a dialler has done some work on its cookie. Each level costs
 * four times the last, and has handshake places of its own, so a flood that holds all the ordinary
 * places keeps no one out unless it also outworks them. */
#ifndef BT_LINK_STAMP_H
#define BT_LINK_STAMP_H

#include <baton/core.h>

enum {
    BT_COOKIE_BYTES = 16,
    BT_STAMP_LEVELS = 5, /* Above level 0, which is no stamp. */
    BT_STAMP_PLACES = 8, /* Half-open handshakes, at each of them. */
    /* A place turns over once a second, and a cookie lasts for up to 20. */
    BT_SPENT_STAMPS = 20 * BT_STAMP_PLACES
};

unsigned bt_stamp_level(const uint8_t cookie[BT_COOKIE_BYTES], uint64_t stamp);

/* A dialler's search. All zero at first, and for each new cookie. */
typedef struct bt_stamp_search {
    uint64_t tried, best;
    unsigned level;
} bt_stamp_search;

/* Tries `count` more. One as good as the best replaces it, since that may have been spent. */
void bt_stamp_search_on(bt_stamp_search *search, const uint8_t cookie[BT_COOKIE_BYTES],
                        unsigned count);

/* Marks of the latest stamps of one level that have won a place. All zero is none. */
typedef struct bt_spent_stamps {
    uint32_t marks[BT_SPENT_STAMPS];
    size_t count;
} bt_spent_stamps;

bool bt_stamp_is_spent(const bt_spent_stamps *spent, uint32_t mark);
void bt_stamp_spend(bt_spent_stamps *spent, uint32_t mark);

#endif
