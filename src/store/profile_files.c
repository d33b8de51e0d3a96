/* Both are four letters, a format, a body and a checksum. That frame never changes, so a later
 * format is told from damage. */
#include "store/profile_files.h"

#include "base/error.h"

#include <xxhash.h>

enum {
    FORMAT = 1,
    LETTERS = 4,
    CHECKSUM_BYTES = 8
};

static const char file_letters[] = "BTNP";
static const char cloud_letters[] = "BTNC";

static void begin_frame(bt_writer *writer, const char *letters) {
    bt_writer_reset(writer);
    bt_write_bytes(writer, letters, LETTERS);
    bt_write_u8(writer, FORMAT);
}

static baton_result end_frame(bt_writer *writer) {
    if (!writer->failed) bt_write_u64(writer, XXH3_64bits(writer->data, writer->length));
    if (writer->failed) return BATON_ERROR_MEMORY;
    if (writer->length <= BATON_MAX_PROFILE_BYTES) return BATON_OK;
    return BT_FAIL(BATON_ERROR_LIMIT, "it would be %zu bytes, and its limit is %d. Store less.",
                   writer->length, BATON_MAX_PROFILE_BYTES);
}

static baton_result open_frame(bt_span bytes, const char *letters, bt_reader *body) {
    if (bytes.length <= LETTERS + CHECKSUM_BYTES || memcmp(bytes.data, letters, LETTERS) != 0) {
        return BT_FAIL(BATON_ERROR_DATA, "it is not a profile.");
    }
    size_t summed = bytes.length - CHECKSUM_BYTES;
    bt_reader sum = bt_reader_over(bytes.data + summed, CHECKSUM_BYTES);
    if (bt_read_u64(&sum) != XXH3_64bits(bytes.data, summed)) {
        return BT_FAIL(BATON_ERROR_DATA, "it fails its checksum.");
    }
    *body = bt_reader_over(bytes.data + LETTERS, summed - LETTERS);
    unsigned format = bt_read_u8(body);
    if (format < FORMAT) bt_reader_fail(body);
    if (format <= FORMAT) return BATON_OK;
    return BT_FAIL(BATON_ERROR_TOO_NEW, "it has format %u, and this library reads %d.", format,
                   FORMAT);
}

static baton_result close_frame(const bt_reader *body) {
    return bt_reader_done(body) ? BATON_OK : BT_FAIL(BATON_ERROR_DATA, "it is malformed.");
}

static void write_mark(bt_writer *writer, const bt_cloud_mark *mark) {
    bt_write_u64(writer, mark->lineage);
    bt_write_varint(writer, mark->upload_count);
    for (size_t i = 0; i < mark->upload_count; i++) {
        bt_write_u64(writer, mark->uploads[i].device);
        bt_write_u64(writer, mark->uploads[i].offer_id);
        bt_write_varint(writer, mark->uploads[i].generation);
    }
}

static void read_mark(bt_reader *reader, bt_cloud_mark *mark) {
    mark->lineage = bt_read_u64(reader);
    mark->upload_count = bt_read_at_most(reader, BT_MAX_UPLOADERS);
    for (size_t i = 0; i < mark->upload_count; i++) {
        mark->uploads[i].device = bt_read_u64(reader);
        mark->uploads[i].offer_id = bt_read_u64(reader);
        mark->uploads[i].generation = bt_read_varint(reader);
    }
}

baton_result bt_profile_file_write(bt_writer *writer, const bt_profile_file *file) {
    begin_frame(writer, file_letters);
    bt_write_u64(writer, file->device);
    bt_write_u64(writer, file->at.session_id);
    bt_write_varint(writer, file->at.run);
    bt_write_varint(writer, file->at.travels);
    write_mark(writer, &file->base_mark);
    bt_write_u64(writer, file->offer_id);
    bt_sheet_write(writer, &file->own);
    bt_sheet_write(writer, &file->kept);
    bt_sheet_write(writer, &file->base);
    bt_sheet_write(writer, &file->offer);
    return end_frame(writer);
}

static baton_result read_file(const baton_allocator *allocator, bt_span bytes,
                              bt_profile_file *file) {
    bt_reader reader;
    BT_TRY(open_frame(bytes, file_letters, &reader));
    file->device = bt_read_u64(&reader);
    file->at.session_id = bt_read_u64(&reader);
    file->at.run = bt_read_varint(&reader);
    file->at.travels = bt_read_varint(&reader);
    read_mark(&reader, &file->base_mark);
    file->offer_id = bt_read_u64(&reader);
    BT_TRY(bt_sheet_read(allocator, &reader, &file->own));
    BT_TRY(bt_sheet_read(allocator, &reader, &file->kept));
    BT_TRY(bt_sheet_read(allocator, &reader, &file->base));
    BT_TRY(bt_sheet_read(allocator, &reader, &file->offer));
    return close_frame(&reader);
}

baton_result bt_profile_file_read(const baton_allocator *allocator, bt_span bytes,
                                  bt_profile_file *file) {
    baton_result result = read_file(allocator, bytes, file);
    if (result != BATON_OK) bt_profile_file_free(allocator, file);
    return result;
}

void bt_profile_file_free(const baton_allocator *allocator, bt_profile_file *file) {
    bt_sheet_free(allocator, &file->own);
    bt_sheet_free(allocator, &file->kept);
    bt_sheet_free(allocator, &file->base);
    bt_sheet_free(allocator, &file->offer);
    *file = (bt_profile_file){0};
}

baton_result bt_cloud_copy_write(bt_writer *writer, const bt_cloud_copy *copy) {
    begin_frame(writer, cloud_letters);
    write_mark(writer, &copy->mark);
    bt_sheet_write(writer, &copy->sheet);
    return end_frame(writer);
}

static baton_result read_copy(const baton_allocator *allocator, bt_span bytes,
                              bt_cloud_copy *copy) {
    bt_reader reader;
    BT_TRY(open_frame(bytes, cloud_letters, &reader));
    read_mark(&reader, &copy->mark);
    BT_TRY(bt_sheet_read(allocator, &reader, &copy->sheet));
    return close_frame(&reader);
}

baton_result bt_cloud_copy_read(const baton_allocator *allocator, bt_span bytes,
                                bt_cloud_copy *copy) {
    baton_result result = read_copy(allocator, bytes, copy);
    if (result != BATON_OK) bt_cloud_copy_free(allocator, copy);
    return result;
}

void bt_cloud_copy_free(const baton_allocator *allocator, bt_cloud_copy *copy) {
    bt_sheet_free(allocator, &copy->sheet);
    *copy = (bt_cloud_copy){0};
}
