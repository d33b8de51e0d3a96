/* From what the link knows to what a game is shown. */
#include "link/figures.h"

#include "base/numbers.h"
#include "base/sized.h"

#include <string.h>

baton_result bt_write_link_figures(baton_link_figures *figures, const bt_link_info *info,
                                   uint64_t now_us, size_t waiting_bytes) {
    baton_link_figures ours = {.peer_address = info->peer_address,
                               .round_trip_us = info->round_trip_us,
                               .jitter_us = info->jitter_us,
                               .loss = info->loss,
                               .sent_bytes_per_s = info->sent_bytes_per_s,
                               .received_bytes_per_s = info->received_bytes_per_s,
                               .silence_us = now_us - BT_MIN(info->heard_us, now_us),
                               .capacity_bytes_per_s = info->rate_bytes_per_s,
                               .queued_bytes = waiting_bytes};
    memcpy(ours.peer_key, info->peer_key.bytes, sizeof ours.peer_key);
    for (size_t i = 0; i < BT_LINK_STREAMS; i++) ours.queued_bytes += info->queued_bytes[i];
    return bt_sized_write(figures, &ours, sizeof ours, "baton_link_figures");
}
