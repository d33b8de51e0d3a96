/* Prometheus's text format. No figure passes through a float, whose point a game's locale could
 * turn into a comma. */
#ifndef BT_INSPECT_EXPOSITION_H
#define BT_INSPECT_EXPOSITION_H

#include "kit/prose.h"

/* Names are given without "baton_". One that ends in "_total" is a counter. The value of one that
 * ends in "_seconds" or "_ratio" is given in millionths. */
typedef struct bt_family {
    bt_prose *out;
    const char *name;
} bt_family;

bt_family bt_family_begin(bt_prose *out, const char *name, const char *help);
/* `label` is NULL for none. Its value has no control characters. */
void bt_family_add(const bt_family *family, const char *label, const char *label_value,
                   uint64_t value);
/* A family of one. */
void bt_metric(bt_prose *out, const char *name, const char *help, uint64_t value);
void bt_print_millionths(bt_prose *out, uint64_t value);

#endif
