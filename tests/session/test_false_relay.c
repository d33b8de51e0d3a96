/* A relay that is made to lie, by changing what it has filed. */
#include "lobbies.h"
#include "relay/invite.h"
#include "relay/lobby.h"

static bt_invite invite_of(peer *self) {
    bt_invite invite;
    run_until(self->party, baton_lobby_invite(self->session), 5000);
    assert_ok(bt_parse_invite(baton_lobby_invite(self->session), NULL, &invite));
    return invite;
}

static void assert_refused(peer *self, const char *words) {
    run_until(self->party, self->over, 2000);
    assert_story(self, "refused");
    assert_contains(self->last_reason, words);
}

TEST(a_relay_cannot_pass_off_another_session_as_the_invites) {
    party *all = lobby_of(1, rough(1), BATON_NAT_NONE);
    peer *other = party_add(all);
    host_lobby(other);
    bt_invite invite = invite_of(other);
    invite.session_key = invite_of(all->peers).session_key;
    char text[BT_INVITE_TEXT_BYTES];
    bt_format_invite(&invite, text);
    peer *guest = party_add(all);
    join_lobby(guest, text);
    assert_refused(guest, "is now another session's");

    /* It names the invite's key, but leads to a host who cannot prove it. */
    bt_lobby *lobby = bt_lobby_find(all->relay, &invite.code);
    bt_key own_key = lobby->title.session_key;
    lobby->title.session_key = invite.session_key;
    join_lobby(guest, text);
    run_for_ms(all, 4000);
    assert_int_equal(baton_lobby_state_of(guest->session, NULL), BATON_LOBBY_OPEN);
    assert_story(guest, "");

    /* And then it names the other session's. */
    lobby->title.session_key = own_key;
    for (size_t i = 0; i < lobby->members.count; i++) {
        lobby->members.items[i].visitor->owed_place = true;
    }
    bt_lobby_announce(all->relay, lobby);
    assert_refused(guest, "the relay offered a session other than the invite's");
    assert_int_equal(baton_count(world_of(other), BATON_TYPE_PLAYER), 1);
    party_destroy(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_relay_cannot_pass_off_another_session_as_the_invites),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
