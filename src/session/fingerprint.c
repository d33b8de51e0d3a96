/* BLAKE2b of the link's version and the schema as a JOIN carries it. */
#include "session/fingerprint.h"

#include "base/error.h"
#include "link/endpoint.h"
#include "session/books.h"
#include "world/hosting.h"

#include <sodium.h>

baton_result bt_world_fingerprint(const baton_allocator *allocator, const baton_world *world,
                                  uint64_t *fingerprint) {
    bt_writer build = bt_writer_growing(allocator);
    bt_write_u8(&build, BT_LINK_VERSION);
    bt_world_write_schema(world, &build);
    bool written = !build.failed;
    if (written) {
        uint8_t hash[crypto_generichash_BYTES];
        crypto_generichash(hash, sizeof hash, build.data, build.length, NULL, 0);
        bt_reader reader = bt_reader_over(hash, sizeof hash);
        *fingerprint = bt_read_u64(&reader) | 1;
    }
    bt_writer_free(&build);
    return written ? BATON_OK : BATON_ERROR_MEMORY;
}

baton_result bt_schema_fingerprint(const baton_allocator *allocator, const baton_schema *schema,
                                   uint64_t *fingerprint) {
    baton_schema *whole;
    BT_TRY(bt_schema_clone(schema, allocator, &whole));
    bt_books books = {0};
    baton_world_config config = {.size = sizeof config, .schema = whole, .allocator = allocator};
    baton_result result = bt_books_declare(&books, whole);
    if (result == BATON_OK) result = baton_world_create(&config, &books.world);
    if (result == BATON_OK) result = bt_world_fingerprint(allocator, books.world, fingerprint);
    baton_world_destroy(books.world);
    baton_schema_destroy(whole);
    return result;
}
