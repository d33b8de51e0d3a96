// Requests, the roster, succession, lobbies and the course of a game.
using System;
using System.Collections.Generic;
using System.Linq;
using Baton;
using Baton.Native;

static unsafe class SessionTests
{
    public static void A_request_takes_effect_once_across_a_takeover()
    {
        using var party = new Party();
        var (_, buyer, _) = party.Three();
        var change = new List<int>();
        party.OnEvent = (session, happened) =>
        {
            if (happened.Kind == EventKind.Request) Sell(session, happened);
            if (happened.Kind == EventKind.Reply && happened.TryRead(out int left)) change.Add(left);
        };
        ulong first = buyer.Request("achète", new Order { Price = 30 });
        Assert.Equal(Outcome.Confirmed, party.Await(buyer, EventKind.Reply, first).Outcome);
        ulong second = buyer.Request("achète", new Order { Price = 30 });
        party.Run(7);
        Session heir = party.CrashHost();
        Assert.Equal(Outcome.Confirmed, party.Await(buyer, EventKind.Reply, second).Outcome);

        ulong dear = buyer.Request("achète", new Order { Price = 41 });
        SessionEvent refusal = party.Await(buyer, EventKind.Reply, dear);
        Assert.Equal((Outcome.Failed, "trop cher €"), (refusal.Outcome, refusal.Text));
        Span<byte> junk = stackalloc byte[3];
        ulong odd = buyer.Request("achète", junk);
        Assert.Equal("no order", party.Await(buyer, EventKind.Reply, odd).Text);
        Assert.True(change.SequenceEqual(new[] { 70, 40 }));
        Assert.Equal(40, heir.World.Get(Entity.Shared, Game.Bank.Gold));
    }

    public static void A_message_s_data_lasts_until_the_next_event()
    {
        using var party = new Party();
        var (host, member, _) = party.Three();
        byte[] sent = Enumerable.Range(0, 5000).Select(i => (byte)i).ToArray();
        byte[]? got = null;
        party.OnEvent = (_, happened) => got ??= happened.Text == "map" ? happened.Data.ToArray() : null;
        host.Message(member.Me, "map", sent);
        SessionEvent kept = party.Await(member, EventKind.Message);
        Assert.True(got!.SequenceEqual(sent));
        party.Run(5);
        Assert.Throws<InvalidOperationException>(() => _ = kept.Data);
    }

    public static void Players_are_listed_named_and_kicked()
    {
        using var party = new Party();
        Session host = party.Host(new SessionOptions { Password = "clé" });
        Session guest = party.Join(new SessionOptions { Name = "Zoë 🎈", Password = "clé" });
        Session stranger = party.Join();
        Assert.True(party.Await(stranger, EventKind.Refused).Text.Contains("password"));
        party.Await(guest, EventKind.Joined);
        guest.World.Set(guest.Me, Game.Seat.Gaze, 0.5f);
        party.RunUntil(() => host.World.Get(guest.Me, Game.Seat.Gaze) == 0.5f);
        var names = new List<string>();
        foreach (Player player in host.Players) names.Add(host.Describe(player).Name);
        Assert.Equal("Player,Zoë 🎈", string.Join(",", names));

        host.Kick(guest.Me, "à demain");
        Assert.True(party.Await(guest, EventKind.Kicked).Text.Contains("à demain"));
        Assert.True(guest.IsOver && !host.IsOver);
    }

    public static void The_role_is_handed_over_reclaimed_and_left()
    {
        using var party = new Party();
        var (host, second, third) = party.Three();
        Assert.Equal(Outcome.Confirmed, party.Await(host, EventKind.Reply, host.HandOver(third.Me)).Outcome);
        party.RunUntil(() => second.Status.Host == third.Me);
        Assert.True(third.IsHost && !host.IsHost);
        party.AwaitHeirs(third, 2);
        party.Await(host, EventKind.Reply, host.Reclaim());
        party.AwaitHeirs(host, 2);
        Assert.True(host.IsHost);
        host.AllowHeir(third.Me, false);
        party.AwaitHeirs(host, 1);
        host.Leave();
        party.Await(host, EventKind.Left);
        party.RunUntil(() => second.IsHost);
    }

    public static void A_timer_a_pause_and_travel_outlive_the_host()
    {
        using var party = new Party();
        var (host, _, _) = party.Three();
        host.SetTimer("marée", TimeSpan.FromSeconds(2));
        host.SetTimer("never", TimeSpan.FromSeconds(1));
        Assert.True(host.CancelTimer("never") && host.TimerLeft("never") == null);
        host.IsPaused = true;
        host.Travel("île");
        party.Await(host, EventKind.Reply, host.Commit());
        Session heir = party.CrashHost();
        Assert.Equal((true, "île"), (heir.IsPaused, heir.Scene));
        Assert.Near(2, heir.TimerLeft("marée")!.Value.TotalSeconds, 0.05);
        heir.IsPaused = false;
        Assert.Equal("marée", party.Await(heir, EventKind.Timer).Text);
    }

    public static void A_lobby_s_code_outlives_its_host()
    {
        using var party = new Party();
        using Transport transport = party.Network.Open(party.Network.AddMachine());
        var config = new baton_relay_config
        {
            size = (nuint)sizeof(baton_relay_config),
            transport = transport.Handle,
        };
        baton_relay* made;
        C.baton_relay_create(&config, &made).Check();
        baton_relay* relay = made;
        party.OnFrame = () => C.baton_relay_step(relay);
        var options = new SessionOptions { Lobby = new LobbyOptions(transport.Address) { RelayOnly = true } };

        Session host = party.Host(options);
        Assert.Equal(null, host.LobbyCode);
        party.RunUntil(() => host.LobbyState == LobbyState.Open);
        string code = host.LobbyCode!;
        Session friend = party.Join(options, code);
        party.AwaitHeirs(host, 1);
        Assert.Equal(Route.Relayed, friend.RouteTo());
        Assert.Equal(friend, party.CrashHost());
        party.Await(party.Join(options, code), EventKind.Joined);
        party.Await(party.Join(null, friend.LobbyInvite), EventKind.Joined);
        C.baton_relay_destroy(relay);
    }

    public static void An_offline_session_is_opened_on_real_sockets()
    {
        using Session host = Session.Offline(Game.Schema);
        using Transport near = Transport.Udp("127.0.0.1"), far = Transport.Udp("127.0.0.1");
        Assert.Fails(Result.ErrorSystem, $"{near.Port}", () => Transport.Udp("127.0.0.1", (uint)near.Port));
        Assert.Fails(Result.ErrorArgument, "soon", () => Transport.Udp("127.0.0.1", 0, "soon"));
        host.GoOnline(near);
        using Session guest = Session.Join(Game.Schema, far, near.Address);
        while (guest.Status.Phase == Phase.Joining)
        {
            foreach (Session session in new[] { host, guest })
            {
                session.Receive();
                while (session.Poll(out _)) { }
                session.Send();
            }
            guest.Wait(TimeSpan.FromMilliseconds(5));
        }
        Assert.Equal(100, guest.World.Get(Entity.Shared, Game.Bank.Gold));
    }

    static void Sell(Session host, SessionEvent request)
    {
        Assert.Equal("achète", request.Text);
        bool understood = request.TryRead(out Order order);
        int left = host.World.Get(Entity.Shared, Game.Bank.Gold) - order.Price;
        host.World.Set(Entity.Shared, Game.Bank.Gold, left);
        if (!understood) host.Refuse("no order");
        else if (left < 0) host.Refuse("trop cher €");
        else host.Reply(left);
    }
}
