/* Addresses, compared and coded. On the wire: the family in one byte, then for IPv4 and IPv6 the
 * port in two and the address in 4 or 16. A scope means nothing to another machine, so it stays
 * behind. */
#ifndef BT_BASE_ADDRESS_H
#define BT_BASE_ADDRESS_H

#include "base/reader.h"
#include "base/writer.h"

#include <baton/transport.h>

bool bt_address_equal(const baton_address *a, const baton_address *b);
void bt_write_address(bt_writer *writer, const baton_address *address);
baton_address bt_read_address(bt_reader *reader);

#endif
