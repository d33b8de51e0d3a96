/* What libFuzzer calls. Samples are written to the folder that BATON_SAMPLES names, if any. */
#define _POSIX_C_SOURCE 200809L

#include "fuzz/target.h"

#include "base/memory.h"
#include "base/numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerInitialize(const int *argument_count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length);

static size_t sample_count;

void keep_sample(bt_writer *sample) {
    const char *folder = getenv("BATON_SAMPLES");
    assert_false(sample->failed);
    sample_count++;
    if (folder) {
        char path[4096];
        snprintf(path, sizeof path, "%s/sample-%zu", folder, sample_count);
        FILE *file = fopen(path, "wb");
        assert_non_null(file);
        assert_int_equal(fwrite(sample->data, 1, sample->length, file), sample->length);
        assert_int_equal(fclose(file), 0);
        if (!fuzz_input((bt_span){sample->data, sample->length}))
            fail_msg("%s is not accepted. The last error was: %s", path, baton_error_text());
    }
    bt_writer_reset(sample);
}

void write_step(bt_writer *sample, unsigned control, const void *data, size_t length) {
    assert_true(control <= UINT8_MAX && length <= UINT16_MAX);
    bt_write_u8(sample, control);
    bt_write_uint(sample, length, 2);
    bt_write_bytes(sample, data, length);
}

bool read_step(bt_reader *input, step *next) {
    free((void *)next->data.data);
    *next = (step){.control = bt_read_u8(input)};
    size_t claimed = (size_t)bt_read_uint(input, 2);
    if (input->failed) return false;
    size_t length = BT_MIN(claimed, input->left);
    uint8_t *data = malloc(length);
    assert_non_null(data);
    bt_read_bytes(input, data, length);
    next->data = (bt_span){data, length};
    return true;
}

char *text_from(bt_span input) {
    char *text = strndup((const char *)input.data, input.length);
    assert_non_null(text);
    return text;
}

static char file_path[] = "/tmp/baton-fuzz.XXXXXX";

static void remove_file(void) {
    unlink(file_path);
}

const char *file_from(bt_span contents) {
    static bool made;
    if (!made) {
        assert_int_equal(close(mkstemp(file_path)), 0);
        atexit(remove_file);
        made = true;
    }
    FILE *file = fopen(file_path, "r+b");
    assert_non_null(file);
    assert_int_equal(ftruncate(fileno(file), (off_t)contents.length), 0);
    assert_int_equal(fwrite(contents.data, 1, contents.length, file), contents.length);
    assert_int_equal(fclose(file), 0);
    return file_path;
}

int LLVMFuzzerInitialize(const int *argument_count, char ***arguments) {
    (void)argument_count;
    (void)arguments;
    /* Outside a cmocka test, a failed assertion would otherwise exit without its message. */
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    baton_allocator allocator = bt_allocator_or_default(NULL);
    bt_writer sample = bt_writer_growing(&allocator);
    fuzz_prepare(&sample);
    assert_int_not_equal(sample_count, 0);
    bt_writer_free(&sample);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length) {
    fuzz_input((bt_span){data, length});
    return 0;
}
