// A session's life and its frame (session.h). Its other calls are in the files named after it.
using System;
using System.Collections.Generic;
using Baton.Native;

namespace Baton
{
    /// <summary>
    /// A world that several machines share, and that outlives its host. In each frame call Receive,
    /// go through Events, and call Send. One thread uses it at a time. To dispose of it before it
    /// is over looks to the others like a crash: call Leave first.
    /// </summary>
    public sealed unsafe partial class Session : NativeObject
    {
        readonly List<NativeObject> held = new();
        readonly Hooks hooks;

        delegate Result Starter(baton_session_config* config, baton_session** session);

        Session(Schema schema, Transport transport, SessionOptions? options, Starter start)
        {
            options ??= new SessionOptions();
            Schema = schema ?? throw new ArgumentNullException(nameof(schema));
            using var arena = new Arena();
            baton_session_config config = options.Config(arena);
            config.transport = (transport ?? throw new ArgumentNullException(nameof(transport))).Handle;
            baton_schema* built = config.schema = schema.Build();
            hooks = new Hooks(options.Log);
            try
            {
                Keep(transport);
                if (options.Store != null) Keep(options.Store);
                config.logger = hooks.Logger(arena);
                options.Complete(&config);
                baton_session* session;
                start(&config, &session).Check();
                Pointer = session;
                World = new World(this, C.baton_session_world(session));
            }
            catch
            {
                Dispose();
                throw;
            }
            finally
            {
                C.baton_schema_destroy(built);
            }
        }

        public baton_session* Handle => (baton_session*)Pointer;
        public Schema Schema { get; }

        /// <summary>The same for the session's whole life, takeovers included.</summary>
        public World World { get; }

        /// <summary>True wherever this machine has authority over the world, offline too.</summary>
        public bool IsHost => C.baton_is_host(Handle);

        /// <summary>The number of the newest Tick event.</summary>
        public ulong Tick => C.baton_tick(Handle);

        internal TextCache Texts { get; } = new();

        /// <summary>Starts a new world, or loads the store's, and lets others join.</summary>
        public static Session Host(Schema schema, Transport transport,
            SessionOptions? options = null) => new(schema, transport, options, C.baton_host);

        /// <summary>The same with no network, until GoOnline.</summary>
        public static Session Offline(Schema schema, SessionOptions? options = null)
        {
            using Transport clock = Transport.Clock();
            return new Session(schema, clock, options, C.baton_play_offline);
        }

        /// <summary>
        /// Starts to join "HOST:PORT", a lobby code or an invite. Joined or Refused follows.
        /// </summary>
        public static Session Join(Schema schema, Transport transport, string address,
            SessionOptions? options = null)
        {
            using var text = new Utf8(address);
            return new Session(schema, transport, options,
                (config, session) => C.baton_join(config, text.Bytes, session));
        }

        /// <summary>Lets others join an offline session.</summary>
        public void GoOnline(Transport transport)
        {
            C.baton_go_online(Handle, transport.Handle).Check();
            Keep(transport);
        }

        /// <summary>A host first hands over. Keep the frame going until Left.</summary>
        public void Leave() => C.baton_leave(Handle).Check();

        /// <summary>Takes in what has arrived, and runs the timers.</summary>
        public void Receive()
        {
            C.baton_receive(Handle).Check();
            hooks.Rethrow();
        }

        /// <summary>Ends the tick, if one was polled, and sends what is due.</summary>
        public void Send()
        {
            C.baton_send(Handle).Check();
            hooks.Rethrow();
        }

        /// <summary>Sleeps until the next frame is needed, for a program that does not draw.</summary>
        public void Wait(TimeSpan limit) => C.baton_wait(Handle, Microseconds.From(limit));

        private protected override void Free(void* pointer)
        {
            C.baton_session_destroy((baton_session*)pointer);
            hooks.Dispose();
            held.ForEach(native => native.Release());
        }

        void Keep(NativeObject native)
        {
            native.Hold();
            held.Add(native);
        }
    }
}
