/* Checking the text that says where a database is. */
#ifndef BT_POSTGRES_ADDRESS_H
#define BT_POSTGRES_ADDRESS_H

#include <baton/core.h>

/* Errors: ARGUMENT, with a sentence that has nothing of the text in it. */
baton_result bt_pg_check_address(const char *address);

#endif
