/* Transfers, message streams and a link's figures, from scripts. */
#include "party.h"

/* Each joiner uploads a picture, which the host passes back. What is lost is sent again. */
static const char gallery[] =
    "local function picture(name) return (name .. '\\0\\255'):rep(400000) end\n"
    "local function upload() net.sendTransfer('picture', picture(net.me().name)) collectgarbage() "
    "end\n"
    "net.on('joined', function() if not net.isServer() then upload() end end)\n"
    "net.on('hold', function() if net.me().name == 'C' then upload() end end)\n"
    "net.on('transferOffered', function(offer)\n"
    "  assert(offer.incoming and offer.state == 'offered' and offer.size == 1200000)\n"
    "  assert(net.acceptTransfer(offer) and not net.acceptTransfer(offer))\n"
    "end)\n"
    "net.on('transferEnded', function(transfer, data)\n"
    "  assert(not net.cancelTransfer(transfer))\n"
    "  if not data then return print('sent', transfer.name, transfer.state, transfer.reason) end\n"
    "  print('got', transfer.name, data == picture((transfer.player or net.me()).name))\n"
    "  if transfer.player then net.sendTransfer('copy', data, { to = transfer.player }) end\n"
    "end)";

TEST(a_picture_goes_to_the_host_and_back_before_and_after_a_takeover) {
    static const char exchange[] = "sent\tpicture\tdone\tnil\ngot\tcopy\ttrue\n";
    script_party *party = party_playing(gallery);
    member *host = start(party, BT_SCRIPT_START_HOST);
    member *heir = start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 3000);
    member *late = start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 4000);
    assert_running(host);
    assert_string_equal(heir->printed, exchange);
    assert_string_equal(late->printed, exchange);
    assert_int_equal(occurrences(host->printed, "got\tpicture\ttrue\n"), 2);
    crash(host);
    run_for_ms(party, 4000);
    assert_running(heir);
    assert_running(late);
    assert_int_equal(occurrences(late->printed, exchange), 2);
    party_destroy(party);
}

TEST(offline_an_offer_with_no_handler_is_refused_and_bad_calls_raise) {
    script_party *party = party_playing(
        "net.configure { maxTransferBytes = 10 }\n"
        "net.on('transferEnded', function(t) print(t.incoming, t.state, t.reason) end)\n"
        "net.on('joined', function()\n"
        "  net.sendTransfer('note', 'hello')\n"
        "  print(pcall(net.sendTransfer, 'note', 'hello, world'))\n"
        "  print(pcall(net.sendTransfer, 'note', {}))\n"
        "  print(pcall(net.sendTransfer, 'note', '', { too = 1 }))\n"
        "  print(pcall(net.acceptTransfer, 7))\n"
        "  print(pcall(net.rpc, 'x', nil, { stream = 1 }))\n"
        "  print(pcall(net.rpc, 'x', nil, { to = 'all', stream = 4 }))\n"
        "end)");
    member *alone = start(party, BT_SCRIPT_START_OFFLINE);
    run_for_ms(party, 300);
    assert_running(alone);
    assert_contains(alone->printed, "is 12 bytes; its limit is 10");
    assert_contains(alone->printed, "the data must be a string");
    assert_contains(alone->printed, "\"too\"");
    assert_contains(alone->printed, "must be a transfer");
    assert_contains(alone->printed, "`stream` goes with `to`");
    assert_contains(alone->printed, "net.rpc: stream must be");
    assert_contains(alone->printed, "false\trefused\tthe receiver has no handler");
    party_destroy(party);
}

TEST(streams_keep_their_own_order_and_links_have_figures) {
    script_party *party = party_playing(
        "local sent, got, start = 0, { [0] = 0, 0, 0, 0 }, net.joinProgress().fraction\n"
        "net.on('tick', function()\n"
        "  if not net.isServer() or #net.players() < 2 or sent == 100 then return end\n"
        "  sent = sent + 1\n"
        "  for s = 0, 3 do net.rpc('n', { s, sent }, { to = 'all', stream = s }) end\n"
        "end)\n"
        "net.onRpc('n', function(args)\n"
        "  got[args[1]] = got[args[1]] + 1\n"
        "  assert(got[args[1]] == args[2])\n"
        "  if got[0] + got[1] + got[2] + got[3] < 400 then return end\n"
        "  local link = net.link(net.isServer() and net.players()[2] or nil)\n"
        "  print(link.roundTripMs > 90 and link.roundTripMs < 160, link.sentBytesPerSecond > 0,\n"
        "        start, net.joinProgress().fraction)\n"
        "end)");
    member *host = start(party, BT_SCRIPT_START_HOST);
    member *guest = start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 5000);
    assert_running(guest);
    assert_string_equal(host->printed, "true\ttrue\t0.0\t1.0\n");
    assert_string_equal(guest->printed, "true\ttrue\t0.0\t1.0\n");
    party_destroy(party);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_picture_goes_to_the_host_and_back_before_and_after_a_takeover),
        cmocka_unit_test(offline_an_offer_with_no_handler_is_refused_and_bad_calls_raise),
        cmocka_unit_test(streams_keep_their_own_order_and_links_have_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
