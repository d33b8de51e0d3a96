#include "inspect/sweep.h"
#include "kit/refuse.h"

#include <inttypes.h>

baton_result bt_sweep_begin(bt_sweep *sweep, baton_inspector *inspector, const bt_call_in *call,
                            uint64_t only) {
    uint32_t count = baton_schema_type_count(baton_session_schema(inspector->session));
    *sweep = (bt_sweep){.inspector = inspector};
    uint64_t type;
    baton_result result = bt_call_number(call, "type", &type);
    if (result == BATON_OK) result = bt_call_number(call, "after", &sweep->entity);
    if (result != BATON_OK) return result;
    if (type > count || only > count) {
        return bt_refuse(BATON_ERROR_ARGUMENT, "the schema has only %" PRIu32 " types.", count);
    }
    if (only) type = only;
    sweep->type = type ? (baton_type)type : 1;
    sweep->last_type = only ? (baton_type)only : count;
    return BATON_OK;
}

bool bt_sweep_next(bt_sweep *sweep) {
    baton_world *world = baton_session_world(sweep->inspector->session);
    while (sweep->type <= sweep->last_type && sweep->inspector->budget.steps > 0) {
        bt_sweep_spend(sweep, 1);
        sweep->entity = baton_next(world, sweep->type, sweep->entity);
        if (sweep->entity) return true;
        sweep->type++;
    }
    return false;
}

void bt_sweep_skip_type(bt_sweep *sweep) {
    sweep->type++;
    sweep->entity = 0;
}

void bt_sweep_spend(const bt_sweep *sweep, size_t steps) {
    sweep->inspector->budget.steps -= (int64_t)steps;
}

json_t *bt_sweep_cursor(const bt_sweep *sweep) {
    if (sweep->type > sweep->last_type) return json_null();
    return json_pack("{si so}", "type", (int)sweep->type, "after", bt_page_id(sweep->entity));
}
