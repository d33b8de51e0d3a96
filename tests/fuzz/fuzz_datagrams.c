/* Raw datagrams, to an endpoint that is dialling and to the one that it dials. Neither hears the
 * other, but the simulator repeats their keys, so a recording of their talk opens both ends.
 *
 * A step's lowest bit picks the receiver, and the rest are the milliseconds to wait first. */
#include "base/numbers.h"
#include "fuzz/target.h"
#include "link/handshake.h"
#include "link/rig.h"

#include <string.h>

typedef struct recorder {
    const rig *net;
    bt_writer *sample;
    uint64_t last_ms;
    baton_datagram cookie;
} recorder;

static bool record(void *context, baton_machine from, baton_machine to,
                   const baton_datagram *datagram) {
    recorder *self = context;
    unsigned waited_ms = (unsigned)(rig_now_ms(self->net) - self->last_ms);
    (void)from;
    self->last_ms += waited_ms;
    if (datagram->data[0] == BT_COOKIE) self->cookie = *datagram;
    write_step(self->sample, waited_ms << 1 | (to == self->net->b->machine), datagram->data,
               datagram->length);
    return true;
}

static bool drop(void *context, baton_machine from, baton_machine to,
                 const baton_datagram *datagram) {
    (void)context;
    (void)from;
    (void)to;
    (void)datagram;
    return false;
}

static rig *start_dialling(void) {
    rig *net = rig_of((rig_config){.delay_ms = 2, .frame_ms = 4});
    net->a->unnumbered = net->b->unnumbered = true;
    dial(net->a, net->b);
    return net;
}

void fuzz_prepare(bt_writer *sample) {
    rig *net = start_dialling();
    recorder tap = {.net = net, .sample = sample, .last_ms = rig_now_ms(net)};
    baton_sim_set_tap(net->sim, record, &tap);
    run_until(net, &net->b->opened, 1, 1000);
    assert_ok(send_numbered(net->a, 0, 20));
    assert_ok(send_numbered(net->b, UNRELIABLE, 20));
    run_for_ms(net, 20);
    /* The dialler's game is away for a while, so it pulses. */
    bt_endpoint_allow_absence(net->a->endpoint, 20000, 1000000);
    assert_ok(baton_sim_stall(net->sim, net->a->machine));
    run_for_ms(net, 50);
    assert_int_not_equal(info_of(net->b).pulsed_us, 0);
    assert_ok(baton_sim_resume(net->sim, net->a->machine));
    bt_link_close(net->a->endpoint, net->a->link, BT_CLOSE_FIRST_OWN, "goodbye");
    run_for_ms(net, 20);
    rig_destroy(net);
    keep_sample(sample);

    /* A refusal starts as a cookie does. */
    uint8_t *refusal = tap.cookie.data;
    size_t length = 1 + BT_CONNECTION_ID_BYTES + BT_ECHO_BYTES;
    refusal[0] = BT_REFUSAL;
    refusal[length++] = BT_REFUSED_FULL;
    refusal[length++] = BT_LINK_VERSION;
    write_step(sample, 0, refusal, length);
    keep_sample(sample);
}

bool fuzz_input(bt_span input) {
    rig *net = start_dialling();
    baton_sim_set_tap(net->sim, drop, NULL);
    bt_reader reader = bt_reader_over(input.data, input.length);
    for (step next = {0}; read_step(&reader, &next);) {
        bool to_acceptor = next.control & 1;
        baton_datagram datagram = {.peer = address_of(to_acceptor ? net->b : net->a),
                                   .local = address_of(to_acceptor ? net->a : net->b)};
        datagram.length = (uint32_t)BT_MIN(next.data.length, sizeof datagram.data);
        memcpy(datagram.data, next.data.data, datagram.length);
        run_for_ms(net, next.control >> 1);
        assert_ok(baton_sim_inject(net->sim, &datagram, net->config.delay_ms * 1000));
    }
    run_for_ms(net, 20);
    bool accepted = net->b->messages > 0 || net->a->close_code == BT_CLOSE_TURNED_AWAY;
    rig_destroy(net);
    return accepted;
}
