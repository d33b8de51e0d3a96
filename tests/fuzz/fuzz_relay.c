/* What a relay is sent by a lobby's host, its guest and a stranger: control messages, and datagrams
 * to forward. Whatever they do, another lobby's host keeps its code. */
#include "fuzz/target.h"
#include "relay/plaza.h"

#include <string.h>

enum {
    SENDERS = 3,
    FORWARD = 4, /* In a step's control, above the sender. */
    WITH_PASS = 8,
    LINGER = 16,
    MOST_STEPS = 24
};

static plaza *set_scene(void) {
    plaza *p = plaza_open((baton_relay_config){.max_lobbies = 3, .max_members = 3}, 0);
    bt_proof proof = dynasty_found();
    const caller *host = plaza_host_with(p, 0, NULL, &proof);
    dynasty_free(&proof);
    plaza_join(p, 1, host->status->code.text);
    bt_tether_browse(plaza_call(p, 2)->tether, (bt_page_query){0});
    plaza_host(p, 9);
    assert_ok(plaza_reserve(p, "WORLD", 70));
    return p;
}

static void keep_request(bt_writer *sample, unsigned sender, bt_control_request request,
                         const bt_proof *proof) {
    uint8_t bytes[8192];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    bt_write_control_request(&writer, &request);
    if (proof) bt_write_proof(&writer, proof, BT_MAX_DEEDS);
    write_step(sample, sender, bytes, writer.length);
    keep_sample(sample);
}

void fuzz_prepare(bt_writer *sample) {
    plaza *p = set_scene();
    bt_title title = {.code = p->callers[0].status->code};
    bt_proof proof = dynasty_found();
    dynasty_elect(&proof, 1, 0x1C);
    keep_request(sample, 1, (bt_control_request){.kind = BT_CONTROL_HOST, .title = title}, &proof);
    dynasty_free(&proof);
    proof = plaza_new_session(&p->callers[2]);
    keep_request(sample, 2, (bt_control_request){.kind = BT_CONTROL_HOST}, &proof);
    dynasty_free(&proof);
    keep_request(sample, 2, (bt_control_request){.kind = BT_CONTROL_JOIN, .title = title}, NULL);
    title.code = (bt_code){"WORLD"};
    keep_request(sample, 1, (bt_control_request){.kind = BT_CONTROL_JOIN, .title = title}, NULL);
    keep_request(sample, 0, (bt_control_request){.kind = BT_CONTROL_LIST, .listed = true}, NULL);
    keep_request(sample, 2, (bt_control_request){.kind = BT_CONTROL_BROWSE}, NULL);
    bt_span roll = {p->callers[1].identity.key.bytes, sizeof(bt_alias)};
    keep_request(sample, 0, (bt_control_request){.kind = BT_CONTROL_ROLL, .roll = roll}, NULL);

    uint8_t datagram[40] = {0};
    bt_alias host = bt_alias_of(&p->callers[0].identity.key);
    bt_write_forwarded(datagram, &(bt_forwarded){BT_FORWARDED, 0, host});
    write_step(sample, 1 | FORWARD | WITH_PASS, datagram, sizeof datagram);
    keep_sample(sample);
    plaza_close(p);
}

static void play(const plaza *p, step next) {
    const caller *sender = &p->callers[(next.control & 3) % SENDERS];
    if (!(next.control & FORWARD)) {
        (void)bt_link_send_reliable(sender->endpoint, bt_tether_link(sender->tether), 0,
                                    next.data.data, next.data.length);
        return;
    }
    if (next.data.length == 0 || next.data.length > BATON_MAX_DATAGRAM_BYTES) return;
    baton_datagram datagram = {.peer = p->callers[SENDERS].status->relay_address,
                               .length = (uint32_t)next.data.length};
    memcpy(datagram.data, next.data.data, next.data.length);
    if (next.control & WITH_PASS) {
        bt_writer writer = bt_writer_over(datagram.data + 1, sizeof(uint64_t));
        bt_write_u64(&writer, sender->status->pass);
    }
    baton_transport_send(sender->transport, &datagram, 1);
}

bool fuzz_input(bt_span input) {
    plaza *p = set_scene();
    bt_reader reader = bt_reader_over(input.data, input.length);
    size_t steps = 0;
    for (step next = {0}; read_step(&reader, &next);) {
        if (++steps > MOST_STEPS) continue;
        play(p, next);
        plaza_run_ms(p, next.control & LINGER ? 600 : 60);
    }
    plaza_run_ms(p, 100);
    assert_true(p->callers[SENDERS].status->hosting && p->callers[SENDERS].status->places == 1);
    bool accepted = plaza_count(p, "closed_misbehaved") + plaza_count(p, "dropped_stranger") == 0;
    plaza_close(p);
    return accepted;
}
