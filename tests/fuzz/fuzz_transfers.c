/* Messages about transfers, to an endpoint that has offered one and accepts any small one.
 *
 * A step is one message. If its control is odd, a frame passes after it. */
#include "fuzz/target.h"
#include "link/rig.h"
#include "link/transfers.h"

enum {
    OFFER = 1,
    BLOCK = 2,
    WITHDRAW = 3,
    RECEIPT = 4,
    DECLINE = 5,
    OWN_BYTES = BT_BLOCK_BYTES + 100
};

static const uint8_t zeros[OWN_BYTES];

static bt_writer *compose(bt_writer *message, unsigned kind) {
    bt_writer_reset(message);
    bt_write_u8(message, kind);
    bt_write_varint(message, 1);
    return message;
}

static void write_upload(bt_writer *sample, bt_block_coder *coder, bt_writer *message,
                         bt_span data) {
    bt_write_varint(compose(message, OFFER), data.length);
    bt_write_text(message, "map");
    write_step(sample, 1, message->data, message->length);
    for (size_t at = 0; at < data.length;) {
        at += bt_write_block(coder, (bt_span){data.data + at, data.length - at},
                             compose(message, BLOCK));
        write_step(sample, 0, message->data, message->length);
    }
}

void fuzz_prepare(bt_writer *sample) {
    baton_allocator allocator = bt_allocator_or_default(NULL);
    bt_block_coder coder = {.allocator = &allocator};
    bt_writer message = bt_writer_growing(&allocator);
    uint8_t varied[1000];
    for (size_t i = 0; i < sizeof varied; i++) varied[i] = (uint8_t)('a' + i * i * i % 997 % 7);
    const bt_span uploads[] = {{zeros, sizeof zeros}, {varied, sizeof varied}};
    for (size_t i = 0; i < 2; i++) {
        write_upload(sample, &coder, &message, uploads[i]);
        keep_sample(sample);
    }
    for (size_t done = 0; done <= OWN_BYTES; done += OWN_BYTES) {
        bt_write_varint(compose(&message, RECEIPT), done);
        write_step(sample, 1, message.data, message.length);
    }
    keep_sample(sample);
    for (unsigned kind = WITHDRAW; kind <= DECLINE; kind += 2) {
        bt_write_u8(compose(&message, kind), BATON_TRANSFER_CANCELLED);
        bt_write_text(&message, "enough");
        write_step(sample, 1, message.data, message.length);
    }
    keep_sample(sample);
    bt_writer_free(&message);
    bt_block_coder_free(&coder);
}

/* Returns how many transfers ended. */
static size_t run_frame(bt_transfers *transfers) {
    size_t ended = 0;
    const bt_transfer *transfer;
    for (bt_transfer_news news; (news = bt_transfers_poll(transfers, 1, &transfer));) {
        assert_true(transfer->done_bytes <= transfer->total_bytes);
        if (news == BT_TRANSFER_WAS_OFFERED && transfer->total_bytes <= OWN_BYTES) {
            assert_ok(bt_transfers_accept(transfers, transfer->id));
        }
        ended += news == BT_TRANSFER_HAS_ENDED;
    }
    bt_transfers_send(transfers);
    bt_transfers_tidy(transfers, 1);
    return ended;
}

bool fuzz_input(bt_span input) {
    rig *net = linked_rig_of((rig_config){.delay_ms = 1, .frame_ms = 4});
    bt_transfers transfers;
    bt_transfers_start(&transfers, &net->a->memory.allocator);
    transfers.endpoint = net->a->endpoint;
    transfers.max_bytes = BATON_DEFAULT_TRANSFER_BYTES;
    baton_transfer_config own = {.name = "own", .data = zeros, .length = sizeof zeros};
    bt_transfer *offered;
    assert_ok(bt_transfers_offer(&transfers, &own, &offered));
    bt_transfer_route(&transfers, offered, net->a->link);
    size_t ended = run_frame(&transfers);

    bool broken = false;
    bt_transfer_source source = {.link = net->a->link};
    bt_reader reader = bt_reader_over(input.data, input.length);
    for (step next = {0}; read_step(&reader, &next);) {
        broken = broken || bt_transfers_take(&transfers, &source, next.data) == BT_TRANSFER_BROKEN;
        if (next.control & 1) ended += run_frame(&transfers);
    }
    ended += run_frame(&transfers);
    bt_transfers_free(&transfers);
    rig_destroy(net);
    return !broken && ended > 0;
}
