/* The cases in cases/ that one machine plays offline. Each quits with 0 once it has passed. */
#include "party.h"

static void play_case(const char *topic, const char *name) {
    script_party *party = party_of_case(topic, name, 1);
    member *alone = start(party, BT_SCRIPT_START_OWN);
    for (int i = 0; i < 50 && !bt_script_state_of(alone->script); i++) run_for_ms(party, 100);
    assert_state(alone, BT_SCRIPT_QUIT);
    assert_contains(alone->printed, "passed\n");
    party_destroy(party);
}

#define TOPIC(topic)                                                                               \
    static void topic(void **name) {                                                               \
        play_case(#topic, *name);                                                                  \
    }

TOPIC(annotations)
TOPIC(audience)
TOPIC(containers)
TOPIC(declaring)
TOPIC(fields)
TOPIC(requests)
TOPIC(standard)
TOPIC(world)

int main(void) {
    int failures = run_cases("annotations", annotations);
    failures += run_cases("audience", audience);
    failures += run_cases("containers", containers);
    failures += run_cases("declaring", declaring);
    failures += run_cases("fields", fields);
    failures += run_cases("requests", requests);
    failures += run_cases("standard", standard);
    failures += run_cases("world", world);
    return failures != 0;
}
