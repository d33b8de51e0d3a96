/* Messages to a lobby's witness. The code may go only to a host that the session really had.
 *
 * A step is one message. Its control's low three bits are the sender, and the rest are the tenths
 * of a second that pass before it. */
#include "fuzz/target.h"
#include "relay/witness.h"
#include "session/dynasty.h"

#include <baton/sim.h>

enum {
    SENDERS = 8,
    HOSTS = 3,
    LATER = 20 * SENDERS
};

static bt_key senders[SENDERS];
static bt_proof first;

static void add_step(bt_writer *sample, unsigned control, bt_writer *message) {
    write_step(sample, control, message->data, message->length);
    bt_writer_reset(message);
}

static void add_spell(bt_writer *sample, unsigned host, const bt_proof *proof) {
    baton_allocator allocator = bt_allocator_or_default(NULL);
    bt_writer message = bt_writer_growing(&allocator);
    const bt_line *line = &proof->line;
    bt_write_u8(&message, BT_WITNESS_PROOF);
    bt_write_proof(&message, proof, 1);
    add_step(sample, host + LATER, &message);
    bt_write_u8(&message, BT_WITNESS_REPORT);
    bt_write_report(&message, &(bt_report){line->side, line->term, 500000, 1000000, 10000000});
    add_step(sample, host, &message);
    bt_write_u8(&message, BT_WITNESS_WHO);
    add_step(sample, host + 1, &message);
    bt_write_u8(&message, BT_WITNESS_ASK);
    bt_write_ask(&message,
                 &(bt_ask){true, line->revision.round + 1, host + 2, line->side, line->revision});
    add_step(sample, host + 1 + LATER, &message);
    bt_writer_free(&message);
}

void fuzz_prepare(bt_writer *sample) {
    for (size_t i = 0; i < SENDERS; i++) senders[i] = dynasty_voter(i).key;
    first = dynasty_found();
    bt_proof proof = dynasty_found();
    bt_line_set_witness(&proof.line, &senders[SENDERS - 1]);
    dynasty_revise(&proof);
    add_spell(sample, 0, &proof);
    dynasty_elect(&proof, 1, 0x1c);
    add_spell(sample, 1, &proof);
    dynasty_drift(&proof, 2, 7);
    add_spell(sample, 2, &proof);
    keep_sample(sample);
    dynasty_free(&proof);
}

static bool hear_all(bt_witness *witness, bt_hearing *hearing, bt_span input) {
    bt_writer reply = bt_writer_growing(hearing->allocator);
    bt_reader steps = bt_reader_over(input.data, input.length);
    bool accepted = true;
    for (step next = {0}; read_step(&steps, &next);) {
        hearing->sender = &senders[next.control % SENDERS];
        hearing->now_us += (uint64_t)(next.control / SENDERS) * 100000;
        bt_reader reader = bt_reader_over(next.data.data, next.data.length);
        unsigned kind = bt_read_u8(&reader);
        bt_writer_reset(&reply);
        accepted = bt_witness_hear(witness, hearing, kind, &reader, &reply) && accepted;

        bool real = false;
        for (size_t i = 0; i < HOSTS; i++)
            real = real || bt_key_equal(bt_witness_host(witness), &senders[i]);
        assert_true(real);
    }
    bt_writer_free(&reply);
    return accepted && bt_key_equal(bt_witness_host(witness), &senders[HOSTS - 1]);
}

bool fuzz_input(bt_span input) {
    baton_allocator allocator = bt_allocator_or_default(NULL);
    bt_proof offered = dynasty_copy(&first, 1);
    bt_hearing hearing = {&allocator, NULL, &offered, 1, 0, &senders[0]};
    baton_sim *sim;
    baton_machine machine;
    assert_ok(baton_sim_create(&(baton_sim_config){.size = sizeof(baton_sim_config)}, &sim));
    assert_ok(baton_sim_add_machine(sim, &machine));
    assert_ok(baton_sim_open(sim, machine, 1, &hearing.transport));

    bt_witness witness = {0};
    assert_true(bt_witness_claim(&witness, &hearing));
    bool accepted = hear_all(&witness, &hearing, input);
    bt_witness_free(&allocator, &witness);
    dynasty_free(&offered);
    baton_transport_close(hearing.transport);
    baton_sim_destroy(sim);
    return accepted;
}
