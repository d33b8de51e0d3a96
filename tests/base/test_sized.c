/* Public structs that are older or newer than the library. */
#include "base/sized.h"
#include "support/check.h"

typedef struct older {
    size_t size, first;
} older;

typedef struct newer {
    size_t size, first, second;
} newer;

TEST(what_an_older_caller_lacks_is_zero_and_is_never_written) {
    older theirs = {sizeof theirs, 1};
    newer ours = {9, 9, 9};
    assert_ok(bt_sized_read(&ours, sizeof ours, &theirs, "thing"));
    assert_true(ours.first == 1 && ours.second == 0);
    ours = (newer){0, 5, 6};
    assert_ok(bt_sized_write(&theirs, &ours, sizeof ours, "thing"));
    assert_true(theirs.size == sizeof theirs && theirs.first == 5);
}

TEST(a_newer_caller_may_not_set_what_the_library_lacks) {
    newer theirs = {sizeof theirs, 1, 0};
    older ours;
    assert_ok(bt_sized_read(&ours, sizeof ours, &theirs, "thing"));
    theirs.second = 2;
    assert_fails(bt_sized_read(&ours, sizeof ours, &theirs, "thing"), BATON_ERROR_ARGUMENT,
                 baton_version());
    assert_ok(bt_sized_write(&theirs, &ours, sizeof ours, "thing"));
    assert_true(theirs.size == sizeof theirs && theirs.first == 1 && theirs.second == 0);
}

TEST(a_size_that_was_never_set_is_explained) {
    static const size_t sizes[] = {0, 13, 1 << 20};
    older ours = {0};
    for (size_t i = 0; i < 3; i++) {
        older theirs = {sizes[i], 1};
        assert_fails(bt_sized_read(&ours, sizeof ours, &theirs, "thing"), BATON_ERROR_ARGUMENT,
                     "Set it to sizeof(thing)");
        assert_fails(bt_sized_write(&theirs, &ours, sizeof ours, "thing"), BATON_ERROR_ARGUMENT,
                     "thing.size");
    }
    assert_fails(bt_sized_read(&ours, sizeof ours, NULL, "thing"), BATON_ERROR_ARGUMENT, "NULL");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_an_older_caller_lacks_is_zero_and_is_never_written),
        cmocka_unit_test(a_newer_caller_may_not_set_what_the_library_lacks),
        cmocka_unit_test(a_size_that_was_never_set_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
