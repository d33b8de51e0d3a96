/* A member's end of the large frames that come in blocks, and so of how far its join has got. */
#ifndef BT_SESSION_FREIGHT_H
#define BT_SESSION_FREIGHT_H

#include "base/reader.h"
#include "base/writer.h"

#include <baton/session.h>

typedef struct bt_partial_frame {
    bt_writer bytes;
    size_t total_bytes; /* 0 while no frame is coming. */
} bt_partial_frame;

/* All zero is empty. */
typedef struct bt_freight {
    bt_partial_frame view, mirror;
    /* Entities that wait: at first, and before and after the frame that was announced last. */
    uint64_t waiting_at_first, waiting_before, waiting_after;
    bool frame_is_coming;
    double fraction; /* It never falls. */
} bt_freight;

void bt_freight_free(bt_freight *freight);

/* Both return false if the message is malformed. */
bool bt_freight_on_block(baton_session *session, bt_reader *reader);
bool bt_freight_on_progress(bt_freight *freight, bt_reader *reader);
/* A reliable frame of the view has come. */
void bt_freight_on_frame(bt_freight *freight);

#endif
