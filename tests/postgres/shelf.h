/* Calls on the provider under test, with text for records. */
#ifndef TESTS_POSTGRES_SHELF_H
#define TESTS_POSTGRES_SHELF_H

#include "support/check.h"

#include <baton/store.h>

extern baton_store_provider *shelf;

void *hold(const char *name, baton_store_access access, uint64_t fence);
/* Opens and closes it. */
baton_result try_open(const char *name, baton_store_access access, uint64_t fence);
/* `records` is such as "1=a 2=" and may start with "!", to replace all. */
baton_result put(void *world, uint64_t fence, const char *records);
/* Those from `first` to `last` and below 100, in that form. It lives until the next call. */
const char *contents(void *world, uint64_t first, uint64_t last);
const char *contents_of(const char *name);

#endif
