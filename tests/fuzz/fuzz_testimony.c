/* Messages from a witness that says what it likes, to a host and its heir.
 *
 * A step is one message. Its control's lowest bit picks the hearer, the next cuts the two apart,
 * and the rest are the frames that pass after it. */
#include "fuzz/target.h"
#include "relay/witness_messages.h"
#include "session/fair.h"
#include "session/state.h"

enum {
    TO_HEIR = 1,
    CUT = 2,
    FRAME = 4,
    FRAME_MS = 100,
    MAX_FRAMES = 64
};

static party *open_party(void) {
    party *all = fair_empty((network){1, 1, 0});
    all->rules.tick_rate_hz = 1000 / FRAME_MS;
    all->frame_us = 1000 * FRAME_MS;
    fair_fill(all, 2);
    return all;
}

/* The witness is seated, and then grants the heir's sounding. */
void fuzz_prepare(bt_writer *sample) {
    party *all = open_party();
    const bt_line *line = &host_of(all)->session->proof.line;
    baton_allocator allocator = bt_allocator_or_default(NULL);
    bt_writer message = bt_writer_growing(&allocator);
    bt_testimony testimony = {{{7}}, line->side,          line->lineage, line->revision,
                              1,     *bt_line_host(line), true};
    bt_write_u8(&message, BT_WITNESS_TESTIMONY);
    bt_write_testimony(&message, &testimony);
    write_step(sample, 3 * FRAME, message.data, message.length);
    write_step(sample, TO_HEIR + CUT + 12 * FRAME, message.data, message.length);

    bt_writer_reset(&message);
    bt_write_u8(&message, BT_WITNESS_VOTE);
    bt_write_bytes(&message, &testimony.witness, sizeof testimony.witness);
    bt_write_vote(&message, &(bt_vote){.round = 2, .verdict = BT_VERDICT_GRANTED});
    write_step(sample, TO_HEIR + FRAME, message.data, message.length);
    keep_sample(sample);
    bt_writer_free(&message);
    fair_close(all);
}

bool fuzz_input(bt_span input) {
    party *all = open_party();
    bool accepted = true;
    unsigned frames = 0;
    bt_reader reader = bt_reader_over(input.data, input.length);
    for (step next = {0}; read_step(&reader, &next);) {
        const peer *hearer = &all->peers[next.control & TO_HEIR];
        if (is_live(hearer))
            accepted = bt_testimony_on_message(hearer->session, next.data) && accepted;
        if (next.control & CUT) cut_off(all->peers);
        frames += next.control / FRAME;
        if (frames <= MAX_FRAMES) run_for_ms(all, (uint64_t)(next.control / FRAME) * FRAME_MS);
    }
    accepted = accepted && all->peers[1].session->candidacy.stage == BT_CANDIDACY_STANDING;
    fair_close(all);
    return accepted;
}
