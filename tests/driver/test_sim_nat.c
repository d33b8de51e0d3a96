/* The simulator's routers. C stands for a server on the open network. */
#include "driver/post.h"
#include "driver/trio.h"
#include "support/check.h"

static bool arrives(trio *net, baton_machine from, baton_address at, baton_machine to) {
    post(net->at[from], at, 0, 1, 4);
    return trio_count_after(net, 1000, to) == 1;
}

static baton_address seen_by_server(trio *net, baton_machine machine) {
    trio_post(net, machine, C, 1, 4);
    baton_datagram datagram;
    assert_int_equal(baton_transport_receive(net->at[C], &datagram, 1), 1);
    return datagram.peer;
}

static trio behind(baton_nat kind) {
    trio net = trio_from((baton_sim_config){.seed = 1});
    assert_ok(baton_sim_set_nat(net.sim, A, kind));
    assert_ok(baton_sim_set_nat(net.sim, B, kind));
    return net;
}

TEST(only_answers_get_in_and_only_for_half_a_minute) {
    for (baton_nat kind = BATON_NAT_ORDINARY; kind <= BATON_NAT_RANDOM; kind++) {
        trio net = behind(kind);
        assert_false(trio_reaches(&net, C, A));
        assert_true(trio_reaches(&net, A, A));
        baton_address outer = seen_by_server(&net, A);
        assert_false(arrives(&net, B, outer, A));
        baton_sim_advance(net.sim, 29000000);
        assert_true(arrives(&net, C, outer, A));
        baton_sim_advance(net.sim, 30000000);
        assert_false(arrives(&net, C, outer, A));
        trio_end(&net);
    }
}

TEST(a_punch_gets_through_ordinary_routers_and_not_through_random_ones) {
    for (baton_nat kind = BATON_NAT_ORDINARY; kind <= BATON_NAT_RANDOM; kind++) {
        trio net = behind(kind);
        baton_address a = seen_by_server(&net, A);
        baton_address b = seen_by_server(&net, B);
        assert_false(arrives(&net, A, b, B));
        assert_int_equal(arrives(&net, B, a, A), kind == BATON_NAT_ORDINARY);
        assert_int_equal(arrives(&net, A, b, B), kind == BATON_NAT_ORDINARY);
        trio_end(&net);
    }
}

TEST(a_router_that_is_set_again_forgets_its_flows) {
    trio net = behind(BATON_NAT_ORDINARY);
    baton_address before = seen_by_server(&net, A);
    assert_ok(baton_sim_set_nat(net.sim, A, BATON_NAT_ORDINARY));
    assert_int_not_equal(seen_by_server(&net, A).port, before.port);
    assert_false(arrives(&net, C, before, A));
    assert_fails(baton_sim_set_nat(net.sim, A, (baton_nat)3), BATON_ERROR_ARGUMENT, "baton_nat");
    assert_ok(baton_sim_set_nat(net.sim, A, BATON_NAT_NONE));
    assert_true(trio_reaches(&net, B, A));
    trio_end(&net);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_answers_get_in_and_only_for_half_a_minute),
        cmocka_unit_test(a_punch_gets_through_ordinary_routers_and_not_through_random_ones),
        cmocka_unit_test(a_router_that_is_set_again_forgets_its_flows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
