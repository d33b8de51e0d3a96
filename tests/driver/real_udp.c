#include "driver/real_udp.h"

#include "driver/post.h"
#include "support/check.h"

#include <stdio.h>

baton_result try_udp(const char *bind, uint32_t port, baton_transport **transport) {
    baton_udp_config config = {.size = sizeof config, .bind = bind, .port = port};
    return baton_udp_open(&config, transport);
}

baton_transport *udp_on(const char *bind) {
    baton_transport *transport;
    assert_ok(try_udp(bind, 0, &transport));
    return transport;
}

baton_udp_info info_of(const baton_transport *transport) {
    baton_udp_info info = {.size = sizeof info};
    assert_ok(baton_udp_get_info(transport, &info));
    return info;
}

baton_address way_to(baton_transport *dialler, const char *host, baton_transport *target) {
    char text[BATON_ADDRESS_TEXT_BYTES];
    snprintf(text, sizeof text, "%s:%u", host, address_of(target).port);
    return resolved(dialler, text);
}

void need_ipv6(void) {
    baton_transport *transport = NULL;
    if (try_udp("::1", 0, &transport) != BATON_OK) {
        print_message("This machine has no IPv6: %s\n", baton_error_text());
        skip();
    }
    baton_transport_close(transport);
}
