/* What a load sends. After the relay's header:
 *
 *     lobby 4, when it was sent 8, then bytes that follow from that time
 *
 * Each member sends to the next of its lobby. Times are on the first station's clock. */
#include "base/error.h"
#include "base/numbers.h"
#include "relay/load.h"

enum {
    FILL_AT = BT_FORWARDED_HEADER_BYTES + 12,
    LEAST_BYTES = 32
};

static uint64_t now_us(const baton_relay_load *load) {
    return baton_transport_now_us(load->stations[0].sieve.transport);
}

static const bt_station *neighbour_of(const bt_station *station, size_t steps) {
    const baton_relay_load *load = station->load;
    return &load->stations[((size_t)(station - load->stations) + steps) % load->members];
}

static void compose(const bt_station *station, size_t lobby, uint64_t sent_us,
                    baton_datagram *datagram) {
    const bt_tether_status *status = bt_tether_status_of(station->tethers[lobby]);
    datagram->peer = status->relay_address;
    datagram->local = (baton_address){0};
    bt_forwarded header = {BT_FORWARDED, status->pass,
                           bt_alias_of(&neighbour_of(station, 1)->identity.key)};
    bt_write_forwarded(datagram->data, &header);
    bt_writer writer = bt_writer_over(datagram->data + BT_FORWARDED_HEADER_BYTES,
                                      FILL_AT - BT_FORWARDED_HEADER_BYTES);
    bt_write_uint(&writer, lobby, 4);
    bt_write_u64(&writer, sent_us);
    for (size_t i = FILL_AT; i < datagram->length; i++) datagram->data[i] = (uint8_t)(sent_us + i);
}

/* Sends the station's share of the turns from `load->turn` to `end`. */
static void send_share(const baton_relay_load *load, size_t place, size_t end, size_t bytes) {
    bt_station *station = &load->stations[place];
    baton_datagram *batch = station->sieve.batch;
    size_t turn = load->turn + (place + load->members - load->turn % load->members) % load->members;
    while (turn < end) {
        uint64_t sent_us = now_us(load);
        size_t count = 0;
        for (; count < BT_SIEVE_BATCH && turn < end; count++, turn += load->members) {
            batch[count].length = (uint32_t)bytes;
            compose(station, turn / load->members % load->lobbies, sent_us, &batch[count]);
        }
        baton_transport_send(station->sieve.transport, batch, count);
    }
}

baton_result baton_relay_load_send(baton_relay_load *load, size_t count, size_t bytes) {
    BT_REQUIRE(load);
    if (bytes < LEAST_BYTES || bytes > BATON_MAX_DATAGRAM_BYTES) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "a load's datagram is from %d to %d bytes, not %zu.",
                       LEAST_BYTES, BATON_MAX_DATAGRAM_BYTES, bytes);
    }
    if (load->filled < load->lobbies) {
        return BT_FAIL(BATON_ERROR_STATE, "only %zu of the load's %zu lobbies are full yet.",
                       load->filled, load->lobbies);
    }
    for (size_t i = 0; i < load->members; i++) send_share(load, i, load->turn + count, bytes);
    load->turn += count;
    load->report.sent += count;
    return BATON_OK;
}

static bool is_intact(const bt_station *station, const baton_datagram *datagram,
                      uint64_t *sent_us) {
    const baton_relay_load *load = station->load;
    bt_forwarded header = bt_read_forwarded(datagram);
    bt_reader reader = bt_reader_over(datagram->data + BT_FORWARDED_HEADER_BYTES,
                                      datagram->length - BT_FORWARDED_HEADER_BYTES);
    uint64_t lobby = bt_read_uint(&reader, 4);
    *sent_us = bt_read_u64(&reader);
    if (reader.failed || lobby >= load->filled ||
        header.pass != bt_tether_status_of(station->tethers[lobby])->pass ||
        header.alias != bt_alias_of(&neighbour_of(station, load->members - 1)->identity.key)) {
        return false;
    }
    for (size_t i = FILL_AT; i < datagram->length; i++) {
        if (datagram->data[i] != (uint8_t)(*sent_us + i)) return false;
    }
    return true;
}

bool bt_station_take(void *context, baton_datagram *datagram) {
    const bt_station *station = context;
    baton_relay_load_report *report = &station->load->report;
    if (datagram->data[0] != BT_FORWARDED) return false;
    uint64_t sent_us;
    if (!is_intact(station, datagram, &sent_us)) {
        report->damaged++;
        return false;
    }
    uint64_t delay_us = now_us(station->load) - sent_us;
    report->received++;
    report->total_delay_us += delay_us;
    report->longest_delay_us = BT_MAX(report->longest_delay_us, delay_us);
    return false;
}
