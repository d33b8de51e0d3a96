/* The grammar is RFC 3986's for a host and a port, with RFC 4007's zones. Each reader returns
 * what is wrong, in words, or NULL. */
#include "driver/address_text.h"

#include "base/error.h"
#include "driver/ascii.h"

#include <baton/udp.h>

#include <string.h>

enum {
    IPV4_BYTES = 4,
    IPV6_BYTES = 16,
    LONGEST_LABEL = 63,
    TEXT_BYTES = BT_HOST_BYTES + sizeof "[]:65535"
};

void bt_unmap_ipv4(baton_address *address) {
    static const uint8_t prefix[IPV6_BYTES - IPV4_BYTES] = {[10] = 0xFF, [11] = 0xFF};
    if (address->family != BATON_FAMILY_IPV6) return;
    if (memcmp(address->bytes, prefix, sizeof prefix) != 0) return;
    baton_address plain = {.family = BATON_FAMILY_IPV4, .port = address->port};
    memcpy(plain.bytes, address->bytes + sizeof prefix, IPV4_BYTES);
    *address = plain;
}

bool bt_address_is_unspecified(const baton_address *address) {
    static const uint8_t zeros[IPV6_BYTES];
    return address->family == BATON_FAMILY_NONE || memcmp(address->bytes, zeros, IPV6_BYTES) == 0;
}

baton_address bt_loopback_address(baton_family family, uint16_t port) {
    baton_address ipv4 = {.family = BATON_FAMILY_IPV4, .port = port, .bytes = {127, 0, 0, 1}};
    baton_address ipv6 = {.family = BATON_FAMILY_IPV6, .port = port, .bytes = {[15] = 1}};
    return family == BATON_FAMILY_IPV4 ? ipv4 : ipv6;
}

/* Reads the digits at `*at`, and is false if there are none or they come to more than `most`. */
static bool read_decimal(const char **at, uint32_t most, uint32_t *value) {
    const char *start = *at;
    uint64_t sum = 0;
    for (; bt_is_digit(**at) && sum <= most; ++*at) sum = sum * 10 + (uint64_t)(**at - '0');
    *value = (uint32_t)sum;
    return *at > start && sum <= most;
}

/* Leading zeros are refused, because some programs take them for octal. */
static bool read_ipv4(const char *at, uint8_t *bytes) {
    for (size_t i = 0; i < IPV4_BYTES; i++) {
        uint32_t value;
        if (i > 0 && *at++ != '.') return false;
        if (at[0] == '0' && bt_is_digit(at[1])) return false;
        if (!read_decimal(&at, UINT8_MAX, &value)) return false;
        bytes[i] = (uint8_t)value;
    }
    return *at == '\0';
}

static int hex_value(char c) {
    if (bt_is_digit(c)) return c - '0';
    return bt_lower(c) >= 'a' && bt_lower(c) <= 'f' ? bt_lower(c) - 'a' + 10 : -1;
}

/* Reads groups with single colons between them, up to the end or "::". The very last may be an
 * IPv4 address. */
static bool read_groups(const char *at, uint8_t *bytes, size_t *length) {
    *length = 0;
    while (*at && strncmp(at, "::", 2) != 0) {
        if (*length > 0 && *at++ != ':') return false;
        if (*length + IPV4_BYTES <= IPV6_BYTES && read_ipv4(at, bytes + *length)) {
            *length += IPV4_BYTES;
            return true;
        }
        unsigned group = 0;
        size_t digits = 0;
        for (; digits < 4 && hex_value(*at) >= 0; digits++) {
            group = group << 4 | (unsigned)hex_value(*at++);
        }
        if (digits == 0 || *length == IPV6_BYTES) return false;
        bytes[(*length)++] = (uint8_t)(group >> 8);
        bytes[(*length)++] = (uint8_t)group;
    }
    return true;
}

static bool read_ipv6(const char *text, uint8_t *bytes) {
    size_t head_length;
    if (!read_groups(text, bytes, &head_length)) return false;
    const char *gap = strstr(text, "::");
    if (!gap) return head_length == IPV6_BYTES;

    uint8_t tail[IPV6_BYTES];
    size_t tail_length;
    if (strstr(gap + 1, "::") || !read_groups(gap + 2, tail, &tail_length)) return false;
    if (head_length + tail_length >= IPV6_BYTES) return false;
    memcpy(bytes + IPV6_BYTES - tail_length, tail, tail_length);
    return true;
}

static const char *read_ipv6_host(char *host, bt_parsed_address *parsed) {
    char *percent = strchr(host, '%');
    if (percent) {
        *percent = '\0';
        const char *zone = percent + 1;
        const char *end = zone;
        size_t length = strlen(zone);
        if (length == 0 || length >= BT_ZONE_BYTES) {
            return "an interface's name or number must follow the %";
        }
        if (!read_decimal(&end, UINT32_MAX, &parsed->address.scope) || *end) {
            parsed->address.scope = 0;
            memcpy(parsed->zone, zone, length + 1);
        }
    }
    if (!read_ipv6(host, parsed->address.bytes)) return "its IPv6 address is malformed";
    parsed->address.family = BATON_FAMILY_IPV6;
    bt_unmap_ipv4(&parsed->address);
    return NULL;
}

static const char *check_name(const char *name) {
    size_t label_length = 0;
    for (const char *at = name; *at; at++) {
        if (*at == '.' && label_length == 0) return "a part of its name is empty";
        label_length = *at == '.' ? 0 : label_length + 1;
        if (label_length > LONGEST_LABEL) return "a part of its name is over 63 characters long";
        if (!bt_is_letter(*at) && !bt_is_digit(*at) && !strchr(".-_", *at)) {
            return "a name has only ASCII letters, digits, dots, hyphens and underscores";
        }
    }
    return NULL;
}

/* No top-level domain is a number, so such a host is a mistyped address and not worth a lookup. */
static bool ends_in_number(const char *host) {
    size_t end = strlen(host);
    if (host[end - 1] == '.') end--;
    size_t start = end;
    while (start > 0 && bt_is_digit(host[start - 1])) start--;
    return start < end && (start == 0 || host[start - 1] == '.');
}

static bool is_localhost(const char *host) {
    size_t length = bt_match_word(host, "localhost");
    return length > 0 && (host[length] == '\0' || strcmp(host + length, ".") == 0);
}

static const char *read_host(char *host, bt_parsed_address *parsed) {
    size_t length = strlen(host);
    bool bracketed = host[0] == '[';
    if (bracketed) {
        if (host[length - 1] != ']') return "its host must end at a closing bracket";
        host++;
        length -= 2;
        host[length] = '\0';
    }
    if (length == 0) return "it has no host";
    if (length >= BT_HOST_BYTES - 1) return "its host is too long";
    memcpy(parsed->host, host, length + 1);

    if (bracketed || strchr(host, ':')) return read_ipv6_host(host, parsed);
    if (ends_in_number(host)) {
        parsed->address.family = BATON_FAMILY_IPV4;
        if (read_ipv4(host, parsed->address.bytes)) return NULL;
        return "an IPv4 address is four numbers from 0 to 255, without leading zeros";
    }
    parsed->kind = is_localhost(host) ? BT_HOST_LOCALHOST : BT_HOST_NAME;
    return check_name(host);
}

static const char *read_host_and_port(char *text, bt_parsed_address *parsed) {
    if (strstr(text, "://")) return "it is a URL";
    char *colon = strrchr(text, ':');
    if (!colon || strchr(colon, ']')) return "it has no port";
    if (text[0] != '[' && strchr(text, ':') != colon) return "an IPv6 address needs brackets";

    const char *at = colon + 1;
    uint32_t port;
    if (!read_decimal(&at, UINT16_MAX, &port) || *at || port == 0) {
        return "its port must be a number from 1 to 65535";
    }
    parsed->address.port = (uint16_t)port;
    *colon = '\0';
    return read_host(text, parsed);
}

static const char *read_host_alone(char *text, bt_parsed_address *parsed) {
    const char *colon = strchr(text, ':');
    if (strstr(text, "]:") || (colon && colon == strrchr(text, ':'))) {
        return "it has a port, which is given separately";
    }
    return read_host(text, parsed);
}

static const char *read_text(const char *text, bool with_port, bt_parsed_address *parsed) {
    *parsed = (bt_parsed_address){.kind = BT_HOST_LITERAL};
    while (bt_is_space(*text)) text++;
    size_t length = strlen(text);
    while (length > 0 && bt_is_space(text[length - 1])) length--;
    if (length == 0) return "it is empty";
    if (length >= TEXT_BYTES) return "it is too long";

    char copy[TEXT_BYTES];
    memcpy(copy, text, length);
    copy[length] = '\0';
    return with_port ? read_host_and_port(copy, parsed) : read_host_alone(copy, parsed);
}

baton_result bt_parse_address(const char *text, bt_parsed_address *parsed) {
    const char *fault = read_text(text, true, parsed);
    if (!fault) return BATON_OK;
    return BT_FAIL(BATON_ERROR_ARGUMENT,
                   "cannot dial \"%.280s\": %s. Write HOST:PORT, such as 192.0.2.1:7777 or "
                   "[2001:db8::1]:7777.",
                   text, fault);
}

baton_result bt_parse_host(const char *text, bt_parsed_address *parsed) {
    const char *fault = read_text(text, false, parsed);
    if (!fault) return BATON_OK;
    return BT_FAIL(BATON_ERROR_ARGUMENT,
                   "cannot bind \"%.280s\": %s. Write an address such as 127.0.0.1 or ::1, or "
                   "localhost.",
                   text, fault);
}

bool baton_address_text_is_loopback(const char *text) {
    bt_parsed_address parsed;
    if (!text || (read_text(text, true, &parsed) && read_text(text, false, &parsed))) return false;
    return parsed.kind == BT_HOST_LOCALHOST || baton_address_is_loopback(&parsed.address);
}
