/* Raw datagrams, to an endpoint whose link goes through a relay and may be punched: forwarded
 * packets, the relay's notices, probes and echoes.
 *
 * A step's lowest bit says that it comes from the relay, and not from the peer's own address. */
#include "base/address.h"
#include "base/numbers.h"
#include "fuzz/target.h"
#include "link/rig.h"

#include <string.h>

static const baton_address relay = {BATON_FAMILY_IPV4, 7770, .bytes = {192, 0, 2, 1}};

typedef struct scene {
    rig *net;
    bt_writer *sample; /* Once set, what is bound for b is recorded. */
    bool cut;
} scene;

/* It is the relay too. A node's alias and its pass are both its machine's number. */
static bool meddle(void *context, baton_machine from, baton_machine to,
                   const baton_datagram *datagram) {
    scene *self = context;
    baton_datagram passed = *datagram;
    bool relayed = bt_is_forwarded(datagram);
    if (self->cut) return false;
    if (relayed) {
        to = (baton_machine)bt_read_forwarded(datagram).alias;
        bt_write_forwarded(passed.data, &(bt_forwarded){BT_FORWARDED, to, from});
        passed.local = relay;
        passed.peer = address_of(&self->net->nodes[to - 1]);
        assert_ok(baton_sim_inject(self->net->sim, &passed, 0));
    }
    if (self->sample && to == self->net->b->machine) {
        write_step(self->sample, relayed, passed.data, passed.length);
    }
    return !relayed;
}

static void punch(const node *from, const node *to) {
    baton_address address = address_of(to);
    bt_link_punch(from->endpoint, from->link, &address, 1);
}

static void set_scene(scene *self) {
    rig *net = self->net = rig_of((rig_config){.frame_ms = 1});
    baton_sim_set_tap(net->sim, meddle, self);
    for (node *each = net->a; each <= net->b; each++) {
        each->unnumbered = true;
        bt_detour_config config = {relay, each->machine, 1000000, 1000000, .patience_us = 150000};
        bt_endpoint_set_detour(each->endpoint, &config);
    }
    baton_address address = bt_relayed_address(net->b->machine);
    assert_ok(bt_link_dial(net->a->endpoint, &address, NULL, &net->a->link));
    run_until(net, &net->b->opened, 1, 1000);
    punch(net->b, net->a);
}

void fuzz_prepare(bt_writer *sample) {
    scene here = {0};
    set_scene(&here);
    here.sample = sample;
    assert_ok(send_numbered(here.net->a, 0, 20));
    punch(here.net->a, here.net->b);
    run_for_ms(here.net, 10);
    rig_destroy(here.net);
    keep_sample(sample);
}

bool fuzz_input(bt_span input) {
    scene here = {0};
    set_scene(&here);
    here.cut = true;
    rig *net = here.net;
    bt_reader reader = bt_reader_over(input.data, input.length);
    for (step next = {0}; read_step(&reader, &next);) {
        baton_datagram datagram = {.peer = address_of(net->b),
                                   .local = next.control & 1 ? relay : address_of(net->a)};
        datagram.length = (uint32_t)BT_MIN(next.data.length, sizeof datagram.data);
        memcpy(datagram.data, next.data.data, datagram.length);
        run_for_ms(net, 1);
        assert_ok(baton_sim_inject(net->sim, &datagram, 0));
    }
    run_for_ms(net, 2);
    bool accepted = net->b->messages > 0 && !net->b->closed && !info_of(net->b).relayed;
    rig_destroy(net);
    return accepted;
}
