/* Where the command keeps worlds: in a database, or in the data folder. */
#ifndef BT_CLI_WORLDS_H
#define BT_CLI_WORLDS_H

#include "cli/data_folder.h"

#include <baton/store_provider.h>

#define BT_DATABASE_HELP                                                                           \
    "Keeps worlds in PostgreSQL, such as postgresql://USER@HOST/NAME. Also BATON_DATABASE."

/* `database` is the flag's value, or NULL. With neither a database nor a folder, the provider is
 * NULL. Returns false once it has said what is wrong. */
bool bt_worlds_open(const bt_data_folder *data, const char *database,
                    baton_store_provider **provider);

#endif
