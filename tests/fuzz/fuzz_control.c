/* The messages of a relay's control link, in both directions. Each has only one spelling. */
#include "fuzz/target.h"
#include "relay/control.h"

#include "base/memory.h"

void fuzz_prepare(bt_writer *sample) {
    const bt_title title = {.code = {"EQK7RM"}};
    for (bt_control_kind kind = BT_CONTROL_HOST; kind <= BT_CONTROL_ROLL; kind++) {
        bt_write_control_request(
            sample, &(bt_control_request){.kind = kind, .title = title, .listed = true});
        keep_sample(sample);
    }
    bt_page page = {.count = 2, .listings = {{.code = title.code, .name = "Ann's"}}};
    for (bt_control_kind kind = BT_CONTROL_PLACE; kind <= BT_CONTROL_PAGE; kind++) {
        bt_control_answer answer = {kind, {.title = title, .pass = 1}, true, "no lobby", &page};
        bt_write_control_answer(sample, &answer);
        keep_sample(sample);
    }
}

bool fuzz_input(bt_span input) {
    baton_allocator allocator = bt_allocator_or_default(NULL);
    bt_writer again = bt_writer_growing(&allocator);
    bt_control_request request;
    bt_page page;
    bt_control_answer answer = {.page = &page};
    if (bt_read_control_request(input, &request)) {
        bt_write_control_request(&again, &request);
    } else if (bt_read_control_answer(input, &answer)) {
        bt_write_control_answer(&again, &answer);
    } else {
        return false;
    }
    assert_int_equal(again.length, input.length);
    assert_memory_equal(again.data, input.data, input.length);
    bt_writer_free(&again);
    return true;
}
