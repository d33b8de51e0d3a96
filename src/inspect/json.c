#include "inspect/json.h"

#include <baton/players.h>

#include <inttypes.h>

json_t *bt_page_id(uint64_t id) {
    return id ? json_sprintf("%" PRIu64, id) : json_null();
}

json_t *bt_page_count(uint64_t count) {
    return json_integer(count > INT64_MAX ? INT64_MAX : (json_int_t)count);
}

uint32_t bt_page_narrow(uint64_t figure) {
    return figure < UINT32_MAX ? (uint32_t)figure : UINT32_MAX;
}

json_t *bt_page_prose(const bt_prose *prose) {
    return prose->failed ? NULL : json_stringn(bt_prose_text(prose), prose->length);
}

json_t *bt_page_player_name(baton_session *session, baton_player player) {
    baton_player_info info = {.size = sizeof info};
    if (!player || baton_describe_player(session, player, &info) != BATON_OK) return json_null();
    return json_string(info.name);
}
