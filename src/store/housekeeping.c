/* Making, renaming and deleting worlds. */
#include "base/error.h"
#include "store/shelf.h"

#include <baton/archive.h>

#include <string.h>

static baton_result explain(baton_result result, const char *name, const char *done) {
    if (result == BATON_OK || result == BATON_ERROR_NOT_FOUND)
        return bt_shelf_explain(result, name);
    return BT_FAIL(result, "world \"%s\" cannot be %s: %s", name, done, baton_error_text());
}

static baton_result make(const baton_store_provider *provider, const char *name) {
    void *world;
    baton_result found = provider->open(provider->context, name, BATON_STORE_READ, 0, &world);
    if (found == BATON_OK) provider->close(world);
    if (found == BATON_OK || found == BATON_ERROR_DATA || found == BATON_ERROR_TOO_NEW) {
        return BT_FAIL(BATON_ERROR_STATE, "it is there already.");
    }
    if (found != BATON_ERROR_NOT_FOUND) return found;
    BT_TRY(provider->open(provider->context, name, BATON_STORE_CREATE, 0, &world));
    provider->close(world);
    return BATON_OK;
}

baton_result baton_make_saved_world(const baton_store_provider *provider, const char *name) {
    baton_store_provider shelf;
    BT_TRY(bt_shelf_accept(&shelf, provider));
    BT_TRY(baton_check_world_name(name));
    return explain(make(&shelf, name), name, "made");
}

baton_result baton_rename_saved_world(const baton_store_provider *provider, const char *name,
                                      const char *new_name) {
    baton_store_provider shelf;
    BT_TRY(bt_shelf_accept(&shelf, provider));
    BT_TRY(bt_shelf_check_name(name));
    BT_TRY(baton_check_world_name(new_name));
    if (strcmp(name, new_name) == 0) {
        return BT_FAIL(BATON_ERROR_STATE, "the old name and the new are both \"%s\".", name);
    }
    return explain(shelf.rename(shelf.context, name, new_name), name, "renamed");
}

baton_result baton_delete_saved_world(const baton_store_provider *provider, const char *name) {
    baton_store_provider shelf;
    BT_TRY(bt_shelf_accept(&shelf, provider));
    BT_TRY(bt_shelf_check_name(name));
    return explain(shelf.remove(shelf.context, name), name, "deleted");
}
