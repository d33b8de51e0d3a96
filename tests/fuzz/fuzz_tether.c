/* What a member is told by its relay. Whatever it is, the member's sentence is fit to show. */
#include "base/text.h"
#include "fuzz/target.h"
#include "relay/plaza.h"

#include <string.h>

static void keep_answer(bt_writer *sample, const bt_control_answer *answer) {
    uint8_t bytes[BT_MAX_ANSWER_BYTES];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    bt_write_control_answer(&writer, answer);
    write_step(sample, 0, bytes, writer.length);
    keep_sample(sample);
}

void fuzz_prepare(bt_writer *sample) {
    bt_page page = {.count = 1, .listings = {{.code = {"QK7RM"}, .name = "Ann's"}}};
    bt_placement place = {
        .title.code = {"QK7RM"}, .pass = 1, .public_address.family = BATON_FAMILY_IPV6};
    keep_answer(sample, &(bt_control_answer){.kind = BT_CONTROL_PLACE, .place = place});
    keep_answer(sample, &(bt_control_answer){.kind = BT_CONTROL_STARTING, .sentence = "waking"});
    keep_answer(sample, &(bt_control_answer){.kind = BT_CONTROL_REFUSAL, .sentence = "no"});
    keep_answer(sample, &(bt_control_answer){.kind = BT_CONTROL_PAGE, .page = &page});
}

static void assert_printable(const char *text) {
    assert_true(bt_is_printable(text, strlen(text)));
}

bool fuzz_input(bt_span input) {
    plaza *p = plaza_open((baton_relay_config){0}, 0);
    const caller *host = plaza_host(p, 0);
    bt_reader reader = bt_reader_over(input.data, input.length);
    for (step next = {0}; read_step(&reader, &next);) {
        bt_link_event event = {
            .kind = BT_LINK_MESSAGE, .link = bt_tether_link(host->tether), .data = next.data};
        if (!event.link) continue;
        if (next.control & 1) bt_tether_join(host->tether, NULL, NULL);
        bt_tether_news news = bt_tether_take(host->tether, &event);
        for (size_t i = 0; news.page && i < news.page->count; i++) {
            assert_printable(news.page->listings[i].name);
        }
        assert_printable(host->status->sentence);
        assert_printable(host->status->code.text);
        if (next.control & 2) plaza_run_ms(p, PLAZA_STEP_MS);
    }
    bool accepted = host->status->state != BT_TETHER_REFUSED;
    plaza_close(p);
    return accepted;
}
