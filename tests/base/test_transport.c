/* Addresses, and the transport that wraps a driver. */
#include "base/address.h"
#include "base/transport.h"
#include "support/check.h"
#include "support/counting_allocator.h"

#include <string.h>

static const baton_address ipv4 = {.family = 4, .port = 7777, .bytes = {192, 0, 2, 1}};

static baton_address ipv6_of(const uint16_t *groups) {
    baton_address address = {.family = BATON_FAMILY_IPV6, .port = 5};
    for (size_t i = 0; i < 16; i++) address.bytes[i] = (uint8_t)(groups[i / 2] >> (i % 2 ? 0 : 8));
    return address;
}

TEST(addresses_are_formatted_as_rfc_5952_says) {
    static const struct {
        uint16_t groups[8];
        const char *text;
    } cases[] = {
        {{0}, "[::]:5"},
        {{[7] = 1}, "[::1]:5"},
        {{0xAB}, "[ab::]:5"},
        {{1, 0, 2, 3, 4, 5, 6, 7}, "[1:0:2:3:4:5:6:7]:5"},
        {{1, 0, 0, 2, 0, 0, 3, 4}, "[1::2:0:0:3:4]:5"},
        {{1, 0, 0, 2, 0, 0, 0, 4}, "[1:0:0:2::4]:5"},
    };
    char text[BATON_ADDRESS_TEXT_BYTES];
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        baton_address address = ipv6_of(cases[i].groups);
        assert_string_equal(baton_address_format(&address, text, sizeof text), cases[i].text);
    }
    baton_address longest = {.family = BATON_FAMILY_IPV6, .port = 65535, .scope = UINT32_MAX};
    memset(longest.bytes, 0xFF, sizeof longest.bytes);
    assert_contains(baton_address_format(&longest, text, sizeof text), "ffff%4294967295]:65535");
    assert_string_equal(baton_address_format(&ipv4, text, sizeof text), "192.0.2.1:7777");
    assert_string_equal(baton_address_format(&ipv4, text, 4), "192");
    assert_string_equal(baton_address_format(NULL, text, sizeof text), "no address");
}

TEST(loopback_is_all_of_127_and_one_ipv6_address) {
    assert_true(baton_address_is_loopback(&(baton_address){.family = 4, .bytes = {127, 1, 2, 3}}));
    assert_true(baton_address_is_loopback(&(baton_address){.family = 6, .bytes = {[15] = 1}}));
    assert_false(baton_address_is_loopback(&(baton_address){.family = 6, .bytes = {127}}));
    assert_false(baton_address_is_loopback(&ipv4));
    assert_false(baton_address_is_loopback(NULL));
}

TEST(addresses_cross_the_wire_without_their_scope) {
    baton_address addresses[] = {ipv4, ipv6_of((uint16_t[8]){0xFE80, [7] = 1}), {0}};
    addresses[1].scope = 3;
    uint8_t bytes[7 + 19 + 1];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    for (size_t i = 0; i < 3; i++) bt_write_address(&writer, &addresses[i]);
    assert_memory_equal(bytes, "\x04\x61\x1E\xC0\x00\x02\x01", 7);
    addresses[1].scope = 0;
    bt_reader reader = bt_reader_over(bytes, writer.length);
    for (size_t i = 0; i < 3; i++) {
        baton_address got = bt_read_address(&reader);
        assert_true(bt_address_equal(&got, &addresses[i]));
        assert_false(bt_address_equal(&got, &addresses[(i + 1) % 3]));
    }
    assert_true(bt_reader_done(&reader));
    reader = bt_reader_over("\x05", 1);
    bt_read_address(&reader);
    assert_true(reader.failed);
}

static uint64_t fixed_time(void *context) {
    (void)context;
    return 42;
}

static void all_ones(void *context, void *bytes, size_t length) {
    (void)context;
    memset(bytes, 1, length);
}

static void count_close(void *closes) {
    ++*(int *)closes;
}

static baton_driver clock_driver(void *closes) {
    return (baton_driver){.size = sizeof(baton_driver),
                          .context = closes,
                          .now_us = fixed_time,
                          .random = all_ones,
                          .close = count_close};
}

TEST(a_driver_with_only_a_clock_is_safe_to_call_in_every_way) {
    int closes = 0;
    baton_driver driver = clock_driver(&closes);
    baton_transport *transport;
    assert_ok(baton_transport_open(&driver, NULL, &transport));
    assert_int_equal(baton_transport_now_us(transport), 42);
    baton_datagram datagram = {.peer = ipv4};
    baton_transport_random(transport, datagram.data, 1);
    assert_int_equal(datagram.data[0], 1);
    baton_transport_send(transport, &datagram, 1);
    baton_transport_wait(transport, UINT64_MAX);
    assert_int_equal(baton_transport_receive(transport, &datagram, 1), 0);
    baton_transport_address(transport, &datagram.peer);
    assert_int_equal(datagram.peer.family, BATON_FAMILY_NONE);
    size_t count;
    assert_fails(baton_transport_resolve(transport, "localhost:5", &datagram.peer, 1, &count),
                 BATON_ERROR_ARGUMENT, "no network");
    assert_ptr_equal(bt_transport_context(transport, count_close), &closes);
    assert_null(bt_transport_context(transport, NULL));
    baton_transport_close(transport);
    assert_int_equal(closes, 1);
}

static void check_in_alone(void *context, baton_absence *absence) {
    (void)context;
    absence->silent_us = 0;
}

TEST(a_failed_creation_changes_nothing) {
    int closes = 0;
    baton_driver driver = clock_driver(&closes);
    baton_transport *first;
    assert_ok(baton_transport_open(&driver, NULL, &first));
    counting_allocator counter;
    counting_allocator_start(&counter);
    counter.refuse_at = 1;
    baton_transport *transport = first;
    assert_fails(baton_transport_open(&driver, &counter.allocator, &transport), BATON_ERROR_MEMORY,
                 "out of memory");
    driver.check_in = check_in_alone;
    assert_fails(baton_transport_open(&driver, NULL, &transport), BATON_ERROR_ARGUMENT, "or none");
    driver.random = NULL;
    assert_fails(baton_transport_open(&driver, NULL, &transport), BATON_ERROR_ARGUMENT, "random");
    assert_ptr_equal(transport, first);
    assert_int_equal(closes, 0);
    baton_transport_close(first);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_are_formatted_as_rfc_5952_says),
        cmocka_unit_test(loopback_is_all_of_127_and_one_ipv6_address),
        cmocka_unit_test(addresses_cross_the_wire_without_their_scope),
        cmocka_unit_test(a_driver_with_only_a_clock_is_safe_to_call_in_every_way),
        cmocka_unit_test(a_failed_creation_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
