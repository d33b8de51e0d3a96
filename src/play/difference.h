/* Putting into words how two states of a match differ. */
#ifndef BT_PLAY_DIFFERENCE_H
#define BT_PLAY_DIFFERENCE_H

#include "base/reader.h"
#include "world/layout.h"

enum {
    BT_DIFFERENCE_BYTES = 256
};

/* The first difference, such as "Fighter.hp of entity 7 is 90, and should be 100". Either state may
 * be malformed. */
void bt_describe_difference(const bt_layout *layout, bt_span found, bt_span expected,
                            char text[BT_DIFFERENCE_BYTES]);

#endif
