/* Remote Storage as a profile's cloud. Its calls reach only this machine's copy, which Steam syncs
 * around a run of the game, so comparing and then writing is as good as one step. A file's version
 * is its hash. All this runs on a profile's worker, so its memory is the C library's. */
#include "base/error.h"
#include "base/memory.h"
#include "steam/state.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

enum {
    HASH_BYTES = 16
};

typedef struct copy {
    uint8_t *data;
    size_t length;
    char version[2 * HASH_BYTES + 1]; /* Empty if there is no such file. */
} copy;

/* The caller frees the data, whatever the result. */
static baton_result fetch(const bt_steam_api *api, const char *name, copy *file) {
    *file = (copy){0};
    bool for_account = api->is_cloud_on_for_account(api->storage);
    if (!for_account || !api->is_cloud_on_for_app(api->storage)) {
        return BT_FAIL(BATON_ERROR_DENIED, "Steam Cloud is turned off for this %s.",
                       for_account ? "game" : "account");
    }
    if (!api->file_exists(api->storage, name)) return BATON_OK;
    int32_t length = api->file_size(api->storage, name);
    if (length < 0 || length > BATON_MAX_PROFILE_BYTES) {
        return BT_FAIL(BATON_ERROR_DENIED, "Steam Cloud's \"%s\" has %ld bytes; its limit is %d.",
                       name, (long)length, BATON_MAX_PROFILE_BYTES);
    }
    baton_allocator allocator = bt_allocator_or_default(NULL);
    file->length = (size_t)length;
    file->data = bt_allocate(&allocator, file->length + 1, 1);
    if (!file->data) return BATON_ERROR_MEMORY;
    if (length && api->read_file(api->storage, name, file->data, length) != length) {
        return BT_FAIL(BATON_ERROR_UNAVAILABLE, "Steam Cloud's \"%s\" could not be read.", name);
    }
    uint8_t hash[HASH_BYTES];
    crypto_generichash(hash, sizeof hash, file->data, file->length, NULL, 0);
    sodium_bin2hex(file->version, sizeof file->version, hash, sizeof hash);
    return BATON_OK;
}

static baton_result check_version(const bt_steam_api *api, const char *name, const char *version) {
    copy present;
    baton_result result = fetch(api, name, &present);
    free(present.data);
    if (result != BATON_OK || strcmp(present.version, version ? version : "") == 0) return result;
    return BT_FAIL(BATON_ERROR_STATE, "Steam Cloud's \"%s\" has changed.", name);
}

static baton_result put(const bt_steam_api *api, const baton_cloud_file *file) {
    if (file->length > BATON_MAX_PROFILE_BYTES) {
        return BT_FAIL(BATON_ERROR_DENIED, "\"%s\" has %zu bytes; its limit is %d.", file->name,
                       file->length, BATON_MAX_PROFILE_BYTES);
    }
    if (api->write_file(api->storage, file->name, file->data, (int32_t)file->length)) {
        return BATON_OK;
    }
    uint64_t total_bytes;
    uint64_t free_bytes;
    if (api->get_quota(api->storage, &total_bytes, &free_bytes) && free_bytes < file->length) {
        return BT_FAIL(
            BATON_ERROR_DENIED,
            "Steam Cloud is full: \"%s\" has %zu bytes, and %llu of this game's %llu are "
            "free.",
            file->name, file->length, (unsigned long long)free_bytes,
            (unsigned long long)total_bytes);
    }
    return BT_FAIL(BATON_ERROR_UNAVAILABLE, "Steam Cloud would not write \"%s\".", file->name);
}

static baton_result cloud_read(void *context, const char *name, baton_cloud_visitor visit,
                               void *visit_context) {
    const bt_steam_api *api = context;
    copy found;
    baton_result result = fetch(api, name, &found);
    if (result == BATON_OK && !found.data) {
        result = BT_FAIL(BATON_ERROR_NOT_FOUND, "Steam Cloud has no \"%s\".", name);
    }
    baton_cloud_file file = {
        .name = name, .version = found.version, .data = found.data, .length = found.length};
    if (result == BATON_OK) result = visit(visit_context, &file);
    free(found.data);
    api->release_thread_memory();
    return result;
}

static baton_result cloud_write(void *context, const baton_cloud_file *file) {
    const bt_steam_api *api = context;
    baton_result result = check_version(api, file->name, file->version);
    if (result == BATON_OK) result = put(api, file);
    api->release_thread_memory();
    return result;
}

static baton_result cloud_remove(void *context, const char *name, const char *version) {
    const bt_steam_api *api = context;
    baton_result result = check_version(api, name, version);
    if (result == BATON_OK && !api->delete_file(api->storage, name)) {
        result = BT_FAIL(BATON_ERROR_UNAVAILABLE, "Steam Cloud would not delete \"%s\".", name);
    }
    api->release_thread_memory();
    return result;
}

baton_result baton_steam_cloud(baton_steam *steam, const baton_cloud_provider **provider) {
    BT_REQUIRE(steam);
    BT_REQUIRE(provider);
    if (!steam->api.storage) {
        return BT_FAIL(BATON_ERROR_UNAVAILABLE, "Steam has no ISteamRemoteStorage.");
    }
    steam->cloud = (baton_cloud_provider){.size = sizeof steam->cloud,
                                          .context = &steam->api,
                                          .read = cloud_read,
                                          .write = cloud_write,
                                          .remove = cloud_remove};
    *provider = &steam->cloud;
    return BATON_OK;
}
