/* While the game runs a step, whoever asked for the step has the first say on what it may change.
 */
#ifndef BT_WORLD_RIGHTS_H
#define BT_WORLD_RIGHTS_H

#include "world/rows.h"

/* Each returns BATON_PENDING to leave the matter to the usual rules, and may be NULL for the same.
 * With any other result, `spawn`, `despawn` and `give` have done the work or left an error text. */
typedef struct bt_rights {
    baton_result (*check_write)(void *context, const bt_row *row, const bt_field *field);
    baton_result (*spawn)(void *context, const bt_type *type, baton_player owner,
                          baton_entity *entity);
    baton_result (*despawn)(void *context, bt_row *row);
    baton_result (*give)(void *context, bt_row *row, baton_player owner);
    void (*note_read)(void *context, const bt_row *row, const bt_field *field);
} bt_rights;

/* `rights` is borrowed until it is replaced, and NULL ends the step. While there are any, a viewer
 * may group its writes too. */
void bt_world_set_rights(baton_world *world, const bt_rights *rights, void *context);

#endif
