/* Three sheets of a profile, as its file and a cloud hold them. Whatever is read can be merged, and
 * the result written and read again. */
#include "base/memory.h"
#include "fuzz/target.h"
#include "store/profile_files.h"
#include "store/sheet_merge.h"

#include <stdio.h>
#include <xxhash.h>

static baton_allocator allocator;

static void put(bt_sheet *sheet, baton_merge rule, baton_kind container, int64_t number) {
    uint8_t bytes[64];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    baton_value value = {BATON_KIND_INT, .as.integer = number};
    if (container) {
        bt_stored_container_write(&writer, &(bt_stored_container){container, 1, .length = 1});
    }
    if (container == BATON_KIND_MAP) bt_scalar_write(&writer, &value);
    bt_scalar_write(&writer, &value);
    bt_variable variable = {
        .rule = rule, .lifetime = BATON_LIFETIME_PERMANENT, .value = {bytes, writer.length}};
    snprintf(variable.name, sizeof variable.name, "v%d%d", rule, container);
    assert_ok(bt_sheet_put(&allocator, sheet, &variable));
}

void fuzz_prepare(bt_writer *sample) {
    allocator = bt_allocator_or_default(NULL);
    bt_profile_file file = {0};
    bt_sheet *sheets[] = {&file.own, &file.base, &file.offer};
    for (int i = 0; i < 3; i++) {
        put(sheets[i], BATON_MERGE_SUM, BATON_KIND_NONE, i);
        put(sheets[i], BATON_MERGE_LARGER, BATON_KIND_NONE, i);
        put(sheets[i], BATON_MERGE_UNION, BATON_KIND_LIST, i);
        put(sheets[i], BATON_MERGE_UNION, BATON_KIND_MAP, i);
    }
    assert_ok(bt_profile_file_write(sample, &file));
    sample->length -= sizeof(uint64_t);
    keep_sample(sample);
    assert_ok(bt_cloud_copy_write(sample, &(bt_cloud_copy){{.upload_count = 1}, file.own}));
    sample->length -= sizeof(uint64_t);
    keep_sample(sample);
    bt_profile_file_free(&allocator, &file);
}

static baton_result fits(void *context, const bt_variable *variable) {
    (void)context, (void)variable;
    return BATON_OK;
}

static baton_result keep(void *context, const bt_variable *result, const bt_variable *other) {
    (void)result;
    return bt_sheet_put(&allocator, context, other);
}

/* An input lacks its checksum, which a fuzzer could not work out. */
bool fuzz_input(bt_span input) {
    bt_writer bytes = bt_writer_growing(&allocator);
    bt_write_bytes(&bytes, input.data, input.length);
    bt_write_u64(&bytes, XXH3_64bits(input.data, input.length));
    bt_span sealed = {bytes.data, bytes.length};
    bt_cloud_copy copy = {0};
    bt_profile_file file = {0};
    bool accepted = bt_cloud_copy_read(&allocator, sealed, &copy) == BATON_OK;
    if (bt_profile_file_read(&allocator, sealed, &file) == BATON_OK) {
        accepted = true;
        bt_sheet_merger merger = {&allocator, &file.base, &file.kept, fits, keep};
        assert_ok(bt_sheet_merge(&merger, &file.own, &file.offer));
        assert_ok(bt_profile_file_write(&bytes, &file));
        bt_profile_file_free(&allocator, &file);
        assert_ok(bt_profile_file_read(&allocator, (bt_span){bytes.data, bytes.length}, &file));
    }
    bt_profile_file_free(&allocator, &file);
    bt_cloud_copy_free(&allocator, &copy);
    bt_writer_free(&bytes);
    return accepted;
}
