/* Migrations rewrite a stored record before a load reads it, so they need no old schema. */
#ifndef BT_STORE_MIGRATION_H
#define BT_STORE_MIGRATION_H

#include "store/stored_record.h"

#include <baton/store.h>

/* Applies one migration. If that changes the record's fields, they are then in `scratch`, which
 * they must not be in already. A record that is dropped is left with an empty type.
 * Errors: DATA, MEMORY; SCHEMA if a conversion fails. */
baton_result bt_migrate(const baton_migration *migration, bt_stored_record *record,
                        bt_writer *scratch);

#endif
