// Which entities each player is sent (interest.h, audience.h).
using System;
using System.Runtime.InteropServices;
using Baton.Native;

namespace Baton
{
    /// <summary>Where a player sees from: an entity, or a fixed place.</summary>
    public readonly struct Viewpoint
    {
        // As in baton_viewpoint.
        public readonly Entity Entity;
        public readonly Vec3 Position;
        readonly ulong reserved0, reserved1;

        public Viewpoint(Entity entity) : this() => Entity = entity;
        public Viewpoint(Vec3 position) : this() => Position = position;
    }

    public readonly struct SightLine
    {
        readonly baton_sight_line raw;

        internal SightLine(in baton_sight_line raw) => this.raw = raw;

        public Player Player => new(raw.player);
        /// <summary>None for a fixed one.</summary>
        public Entity Viewpoint => new(raw.viewpoint);
        public Entity Entity => new(raw.entity);
        public Vec3 From => new(raw.from);
        public Vec3 To => new(raw.to);
    }

    public sealed unsafe partial class Session
    {
        /// <summary>
        /// The hook says whether nothing is in the way. It runs inside Send, and may read the world
        /// but not call the session. Set it on every machine that may come to host.
        /// </summary>
        public void SetLineOfSight(Func<SightLine, bool>? hook) => hooks.SetLineOfSight(Handle, hook);

        /// <summary>Host only: whether a player is sent an entity, and if not, why.</summary>
        public (ViewState State, ViewRule Rule, string Sentence) Explain(Player player, Entity entity)
        {
            var reason = new baton_view_reason { size = (nuint)sizeof(baton_view_reason) };
            C.baton_explain_entity(Handle, player.Id, entity.Id, &reason).Check();
            return (reason.state, reason.rule, Utf8.Decode(reason.sentence));
        }
    }

    public sealed unsafe partial class World
    {
        /// <summary>Host only. With none, the player sees from what they own again.</summary>
        public void SetViewpoints(Player player, ReadOnlySpan<Viewpoint> viewpoints)
        {
            fixed (Viewpoint* first = &MemoryMarshal.GetReference(viewpoints))
                C.baton_set_viewpoints(Handle, player.Id, (baton_viewpoint*)first,
                    (nuint)viewpoints.Length).Check();
        }

        /// <summary>Host only. A pin outranks groups, distance and sight.</summary>
        public void SetPin(Entity entity, Player player, Pin pin) =>
            C.baton_set_pin(Handle, entity.Id, player.Id, pin).Check();

        public Pin PinOf(Entity entity, Player player) => C.baton_pin_of(Handle, entity.Id, player.Id);

        /// <summary>Host only: puts a player in a group, or takes them out.</summary>
        public void SetInGroup(string group, Player player, bool member)
        {
            using var text = new Utf8(group);
            C.baton_set_in_group(Handle, text.Bytes, player.Id, member).Check();
        }

        public bool IsInGroup(string group, Player player)
        {
            using var text = new Utf8(group);
            return C.baton_is_in_group(Handle, text.Bytes, player.Id);
        }
    }
}
