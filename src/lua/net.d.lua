---@meta
-- Baton's `net` module, described for the Lua language server. This file is never run.

---@alias net.Kind
---| "bool"
---| "int"
---| "float"
---| "vec2"
---| "vec3"
---| "angle" # Radians.
---| "quat"
---| "enum"
---| "string" # UTF-8.
---| "bytes"
---| "entity"
---| "player"
---| "list"
---| "map"

---@alias net.Event
---| "created" # On the first host of a new world, once.
---| "loaded" # On a host that opened a saved world, once, in place of "created".
---| "saved" # On the host: a write has reached the disk.
---| "tally" # (name, amount) On each player's machine, once for each net.tally.
---| "achieved" # (name) Once in a profile's life.
---| "unlocked" # (name) Once in a profile's life.
---| "profileNews" # (kind, sentence, name) Something that a player may want to know.
---| "steamJoin" # (address, friend) The player has accepted an invitation. Unhandled, it is joined.
---| "steamNews" # (kind, sentence, user) Something about Steam that a player may want to know.
---| "playerSaved" # (player) On the host: a leaver's record is on disk, and reads back.
---| "saveFailed" # (reason) On the host: a write failed, and will be tried again.
---| "otherCopy" # (relation, sentence) On the host: another copy of the world is kept too.
---| "joined" # This machine's player is in, and has the host's state.
---| "refused" # (reason)
---| "kicked" # (reason)
---| "ended" # (reason) The session is over for good.
---| "left" # net.leave is done.
---| "playerJoined" # (player)
---| "playerLeft" # (player, reason)
---| "tick" # (dt)
---| "spawned" # (entity) It came into this machine's view.
---| "despawned" # (entity) It went out of view; its fields can still be read.
---| "island" # (root) All of it is here: build it.
---| "hinge" # (part, part) Between two islands that are built.
---| "islandGone" # (root) Its hinges go with it.
---| "hold" # The host has fallen silent.
---| "resume"
---| "hostChanged" # (player or nil)
---| "adrift" # Play goes on without a majority.
---| "settled"
---| "yielded"
---| "run" # (index)
---| "scene" # (name)
---| "clearing" # (lifetime) On the host, just before a scene or run is cleared.
---| "timer" # (name) On the host.
---| "arrived" # On a joiner that has gates to pass: the host's state is here.
---| "regrouped" # After a takeover: everyone is back, or has been given up on.
---| "lobby" # What net.lobbyState() says has changed.
---| "otherLineage" # (lineage) On the host: the session also goes on elsewhere.
---| "transferOffered" # (transfer) Accept it or cancel it, now or within 30 seconds.
---| "transferProgress" # (transfer) At both ends, at most once a frame.
---| "transferEnded" # (transfer, data) At both ends. Only a receiver that has it all gets data.
---| "input" # (controller) Each tick, where there is a player. Return its fields.
---| "matchStarted" # Also on a machine that joins while one runs.
---| "matchEnded"
---| "stalled" # (player) The match waits for their input, or with nil for the host.
---| "unstalled"
---| "desync" # (player, sentence, tick) Their machine diverged. It is put right.
---| "audit" # (sentence, tick) A tick came out differently when it was run again here.
---| "replayEnded"

---@alias net.Lifetime "scene"|"run"|"session"|"permanent"
---@alias net.Outcome "confirmed"|"provisional"|"failed"|"unknown"
---@alias net.Field net.Kind|net.FieldOptions
---@alias net.Fields table<string, net.Field>

---@class net.FieldOptions
---@field [1] net.Kind
---@field merge? "later"|"larger"|"sum"|"union" For a profile's variable that two machines changed.
---@field audience? "everyone"|"owner"|"group"|"host"
---@field writer? "host"|"owner"
---@field lifetime? net.Lifetime
---@field default? any
---@field min? number
---@field max? number
---@field precision? number The step on the wire; exact without it.
---@field position? boolean This vector is where the entity is, for interest.
---@field rotation? boolean This angle or quat is how it, and what it carries, is turned.
---@field group? boolean This string names its group.
---@field parent? boolean This entity is its parent, with which it is sent and despawned.
---@field attachment? boolean This entity is its parent, to which its place is relative.
---@field teleport? boolean This int changes when the entity jumps, so that no path is drawn.
---@field controller? boolean This int says which of its owner's controllers steers the entity.
---@field bits? integer Of an angle, or of each part of a quat.
---@field values? string[] An enum's names.
---@field of? net.Field|net.Fields The element of a list or map.
---@field key? "int"|"string"|"entity"|"player"
---@field capacity? integer The most elements.
---@field maxBytes? integer The ceiling of a string, bytes, list or map.

---@class net.TypeOptions
---@field lifetime? net.Lifetime
---@field alwaysRelevant? boolean
---@field audience? "everyone"|"group" Whether only the members of its group are sent it.
---@field range? number Metres, in place of the session's `interest`.
---@field priority? number Its weight when a player's budget is short; 1.
---@field sendRate? integer The most updates of one entity in a second.
---@field onLeave? "despawn"|"keep"|"free" What becomes of it once its owner has left.
---@field mode? "authority"|"predicted"|"rollback"

---@class net.Authored
---@field [1] string The type.
---@field [2]? table<string, any> The values, where another entity of the level is its key.
---@field avatar? integer Players are given the free avatar with the lowest number.

---@class net.Rules
---@field tickRate? integer
---@field sendRate? integer
---@field maxPlayers? integer
---@field heirs? 0|1|2
---@field interest? number Metres.
---@field interestBudget? integer Bytes a second, for each player.
---@field scene? string Where a new world starts.
---@field maxSeats? integer
---@field maxEntities? integer
---@field maxRequestBytes? integer
---@field maxMessageBytes? integer
---@field maxTransferBytes? integer
---@field maxRequestsPerSecond? integer
---@field holdMs? integer
---@field takeoverMs? integer
---@field adriftMs? integer
---@field settleMs? integer
---@field timeoutMs? integer
---@field regroupMs? integer
---@field gatesMs? integer
---@field loadMs? integer
---@field heirPolicy? "anyPlayer"|"chosen"
---@field gates? string[] What a joiner must pass, with net.passGate, before it plays.
---@field maxInstructions? integer After which a handler is stopped.
---@field inputDelay? integer Of a match, in ticks, from 0 to 6. By default it fits the links.
---@field audit? boolean Whether a match's steps are run again to check them; true.
---@field rewind? boolean Whether the host keeps the past, for timed requests.
---@field rewindMs? integer How far back; 250.
---@field requireIdentity? boolean A joiner needs a good claim.
---@field issuers? string|string[] The public keys that may sign claims.
---@field audiences? string|string[] What claims call this game or server.
---@field allow? string[] Only these ids get in.
---@field deny? string[] These ids never do.

---@class net.Entity
---@field id integer
---@field type string
---@field owner net.Player?
---@field [string] any

---@class net.Player
---@field id string The same in every session.
---@field name string What they chose.
---@field [string] any

---@class net.Record
---@field [string] any
---@overload fun(fields: net.Fields)

---@class net.Identity
---@field id string
---@field name string
---@field tier string "unknown" unless a claim or net.onKnock said.
---@field verified boolean The host checked the signature of their claim.

---@alias net.Answer fun(admit: boolean, tierOrReason: string?): boolean Whether they still waited.

---@class net.Ban
---@field id string
---@field name string As of the ban; empty if the id had no seat.
---@field reason string

---@class net.RpcOptions
---@field reply? fun(ok: boolean, value: any, outcome: net.Outcome) If not ok, value says why.
---@field to? net.Player|"all" Host only: a message, which has no reply.
---@field stream? 0|1|2|3 With `to`: order holds only within one. Replies are on 0, the default.
---@field timed? boolean It carries the moment that is being drawn, for net.rewound.

---@class net.Transfer
---@field id integer
---@field name string
---@field player net.Player? The other end; nil if that is the host.
---@field incoming boolean
---@field size integer In bytes.
---@field done integer How many of them the receiver has.
---@field state "offered"|"moving"|"done"|"refused"|"cancelled"|"lost"
---@field reason string? Why it ended short.

---@class net.Link
---@field roundTripMs number
---@field jitterMs number
---@field silenceMs number Since the other end was last heard.
---@field loss number Of what this end has lately sent, from 0 to 1.
---@field sentBytesPerSecond integer
---@field receivedBytesPerSecond integer
---@field capacityBytesPerSecond integer What the path is thought to carry.
---@field queuedBytes integer Reliable, and not yet acknowledged.

---@class net.JoinProgress
---@field fraction number An estimate, from 0 to 1.
---@field bytesReceived integer
---@field entitiesReceived integer
---@field entitiesWaiting integer

---@class net.Status
---@field phase "offline"|"joining"|"playing"|"holding"|"leaving"|"over"
---@field adrift boolean
---@field sessionId integer
---@field lineage integer
---@field epoch integer
---@field term integer
---@field run integer
---@field host net.Player?
---@field heirs net.Player[] Those that are players, in order.
---@field heirCount integer Standbys included.
---@field isHeir boolean Whether this machine is one.
---@field witnessed boolean Whether the relay has a vote, to break a tie in a takeover.
---@field awaited integer Members from before the last takeover who are not back yet.
---@field voters integer
---@field stateTick integer The host's tick whose end this world shows.
---@field confirmedTick integer On the host: the newest tick that every heir has.
---@field lostTicks integer At the last change of host.
---@field tickRate integer
---@field sendRate integer
---@field roundTripMs number
---@field port integer? This machine's, unless it is offline.

---@class net.Counters
---@field datagramsSent integer
---@field datagramsReceived integer
---@field bytesSent integer
---@field bytesReceived integer
---@field headerBytesSent integer
---@field droppedMalformed integer
---@field droppedUnknown integer
---@field droppedReplayed integer
---@field droppedForged integer
---@field badMessages integer
---@field stateBytesReceived integer
---@field entitiesReceived integer
---@field entityUpdatesReceived integer
---@field requestsSent integer
---@field requestsRun integer

net = {}

---The words after `--` on the command line.
---@type string[]
net.args = {}

---@type string
net.version = ""

-- Declaring, at the top level.

---@param rules net.Rules
function net.configure(rules) end

---@param name string
---@param fields? net.Fields
---@param options? net.TypeOptions
function net.type(name, fields, options) end

---The world's one shared record. Call it to declare fields; index it to read and write them.
---@type net.Record
net.shared = {}

---Declares fields that every player has.
---@param fields net.Fields
function net.playerData(fields) end

-- The world.

---Host only.
---@param type string
---@param values? table<string, any>
---@param options? { owner: net.Player? }
---@return net.Entity
function net.spawn(type, values, options) end

---Host only.
---@param entity net.Entity
function net.despawn(entity) end

---Host only. No player frees the entity.
---@param entity net.Entity
---@param player net.Player?
function net.setOwner(entity, player) end

---Host only. A player always gets what it owns, and what is always relevant.
---@param entity net.Entity
---@param player net.Player
---@param shown boolean? True pins it, false withholds it, and nil leaves it to the rules.
function net.setRelevant(entity, player, shown) end

---Host only. The player sees from these until the scene ends; with none, from what they own.
---@param player net.Player
---@param ... net.Entity|table An entity to follow, or a fixed place. At most 64.
function net.setViewpoints(player, ...) end

---Sets the function that the host asks, each send, whether a player can see what is in range.
---@param isClear (fun(from: table, to: table, entity: net.Entity, player: net.Player): boolean)?
function net.setLineOfSight(isClear) end

---@class net.View
---@field relevant integer Entities in view.
---@field sent integer Those that the newest frame carried.
---@field waiting integer Those that it had no room for.
---@field withheld { distance: integer, sight: integer, pin: integer, group: integer }
---@field bytes integer The newest frame's size.
---@field budget integer Bytes a second.
---@field mirrorBytes integer The size of an heir's newest mirror frame.

---Host only. Nil for a player who is not being sent a view, such as the host's own.
---@param player net.Player
---@return net.View?
function net.viewOf(player) end

---@class net.Reason
---@field state "withheld"|"current"|"sent"|"waitsForSend"|"waitsForRate"|"waitsForBudget"
---@field rule "everyone"|"always"|"owner"|"pin"|"group"|"distance"|"sight"|"level"|"match"|"host"
---@field sentence string All of this, for a person.
---@field decider net.Entity? What the rule was applied to: the entity, or one of its ancestors.
---@field arriving boolean It is in view, but the player is not known to have it at all.
---@field sinceTick integer? While it waits.
---@field distance number? To the player's nearest viewpoint, where that counts.
---@field range number? How far it may be.

---Host only. Why the player has the entity, or one of its fields, or has not. Nil if the entity is
---gone, or the player is not being sent a view.
---@param entity net.Entity
---@param player net.Player
---@param field string?
---@return net.Reason?
function net.explain(entity, player, field) end

---Serves the inspector on loopback, unless it is served already.
---@param port? integer 7780 by default; 0 picks a free one.
---@return string? url
---@return string? reason Why not.
function net.inspect(port) end

---Switches this session's traffic profile on or off. Its rows are kept meanwhile.
---@param on boolean
function net.countTraffic(on) end

---@class net.TrafficRow
---@field kind string Such as "field", "request" or "packets".
---@field stream "view"|"mirror"|"owner"|nil
---@field name string? "Type.field", "Type", or the name of a request or a message.
---@field sentBytes number In eighths, since values are packed by the bit.
---@field sentCount integer
---@field receivedBytes number Before compression.
---@field receivedCount integer

---@class net.Traffic
---@field on boolean
---@field bytes integer Sent while it was on: the sum of the rows.
---@field seconds number For how long that was.
---@field rows net.TrafficRow[]

---What this machine's bytes have been spent on.
---@return net.Traffic
function net.traffic() end

---What net.setRelevant last set; nil on any machine but the host.
---@param entity net.Entity
---@param player net.Player
---@return boolean?
function net.pinOf(entity, player) end

---Host only. Puts a player in a group, or takes them out.
---@param group string
---@param player net.Player
---@param member boolean
function net.setInGroup(group, player, member) end

---A client knows only its own player's groups.
---@param group string
---@param player net.Player
---@return boolean
function net.isInGroup(group, player) end

---@param player net.Player
---@return string[] groups In order.
function net.groups(player) end

---Host only. Changes the parent, and leaves the entity where it is in the world.
---@param entity net.Entity
---@param parent net.Entity?
function net.setParent(entity, parent) end

---@param entity net.Entity
---@return net.Entity[] children Those that this machine knows, by id.
function net.children(entity) end

---Its place in the world, through all that it is attached to; nil if part of that is out of view.
---@param entity net.Entity
---@return { x: number, y: number, z: number }? position
---@return { x: number, y: number, z: number, w: number }? rotation
function net.pose(entity) end

---A float, vector, angle or quat as it should be drawn: a little in the past, between two states.
---@param entity net.Entity
---@param field string
---@return any value nil if the entity is gone, or this machine may not see the field.
function net.drawn(entity, field) end

---As net.pose, but as it should be drawn.
---@param entity net.Entity
---@return { x: number, y: number, z: number }? position
---@return { x: number, y: number, z: number, w: number }? rotation
function net.drawnPose(entity) end

---Has this tick's change drawn as a jump. The type needs an int field that is marked `teleport`.
---@param entity net.Entity
function net.teleport(entity) end

---Where the host is now, by estimate, and the moment that is drawn; nil before the first state.
---@return { hostTick: number, drawnTick: number }?
function net.timeline() end

---Declares the entities that every machine has in a scene, by key.
---@param scene string
---@param entities table<string, net.Authored>
function net.level(scene, entities) end

---@param key string
---@param level? string By default the present scene.
---@return net.Entity? entity Nil while it is gone or out of view.
function net.authored(key, level) end

---@param entity net.Entity
---@return string? key Nil unless it is authored.
---@return string? level
function net.keyOf(entity) end

---A float, angle, vector or quat field of entities of one type, as x, y, z, x, y, z and so on.
---@param entities net.Entity[]
---@param field string
---@param numbers? number[] An array to use again.
---@return number[] numbers
function net.getMany(entities, field, numbers) end

---Writes what net.getMany reads. If it raises, the earlier entities have been written.
---@param entities net.Entity[]
---@param field string
---@param numbers number[]
function net.setMany(entities, field, numbers) end

---The entities that this machine knows, oldest first.
---@param type string
---@return fun(): net.Entity
function net.each(type) end

---@param type string
---@return integer
function net.count(type) end

---@param id integer
---@return net.Entity?
function net.entity(id) end

---Whether an entity is in this machine's view, or a player is present.
---@param handle net.Entity|net.Player|nil
---@return boolean
function net.exists(handle) end

---A deep copy in plain tables, which is tied to no field.
---@generic T
---@param value T
---@return T
function net.copy(value) end

---Host only. Calls `body`; if that raises, its writes are undone and the error goes on.
---@param body function
---@param ... any
---@return any ...
function net.transaction(body, ...) end

---@class net.FieldSize
---@field bytes integer What counts towards its ceiling.
---@field maxBytes integer
---@field length integer? Of a list or map.
---@field capacity integer?

---How near a string, bytes, list or map is to its limits; nil if it cannot be read.
---@param handle net.Entity|net.Player|net.Record
---@param field string
---@return net.FieldSize?
function net.fieldSize(handle, field) end

---Rises with every change to this machine's world.
---@return integer
function net.revision() end

---@param revision integer
---@param handle net.Entity|net.Player|net.Record
---@param field? string
---@return boolean
function net.changedSince(revision, handle, field) end

---A hash of this machine's world, or of what one player is shown.
---@param player? net.Player
---@return integer
function net.checksum(player) end

-- The session.

---Adds a handler.
---@param name net.Event
---@param handler function
---@overload fun(name: "tick", handler: fun(dt: number))
---@overload fun(name: "spawned"|"despawned", handler: fun(entity: net.Entity))
---@overload fun(name: "playerJoined", handler: fun(player: net.Player))
---@overload fun(name: "playerLeft", handler: fun(player: net.Player, reason: string))
---@overload fun(name: "hostChanged", handler: fun(host: net.Player?))
---@overload fun(name: "refused"|"kicked"|"ended", handler: fun(reason: string))
---@overload fun(name: "run", handler: fun(index: integer))
---@overload fun(name: "scene", handler: fun(scene: string))
---@overload fun(name: "input", handler: fun(controller: integer): table<string, any>?)
---@overload fun(name: "stalled", handler: fun(awaited: net.Player?))
---@overload fun(name: "desync", handler: fun(player: net.Player?, sentence: string, tick: integer))
---@overload fun(name: "audit", handler: fun(sentence: string, tick: integer))
---@overload fun(name: "tally", handler: fun(event: string, amount: integer))
---@overload fun(name: "achieved"|"unlocked", handler: fun(name: string))
---@overload fun(name: "profileNews", handler: net.ProfileNewsHandler)
---@overload fun(name: "steamJoin", handler: fun(address: string, friend: string?))
---@overload fun(name: "steamNews", handler: net.SteamNewsHandler)
function net.on(name, handler) end

---@class net.JoinOptions
---@field password? string
---@field claim? string
---@field relay? string HOST:PORT, KEY@HOST:PORT, or a list by region: "E=HOST:PORT, U=HOST:PORT".
---@field gameKey? string For a relay that asks for one.
---@field relayOnly? boolean Keeps this machine's address from the others; on a host, everyone's.

---@class net.HostOptions: net.JoinOptions
---@field port? integer
---@field region? string The letter of the relay to use, from the list.

---Opens the offline world to others, and with a relay asks it for a code.
---@param options? net.HostOptions
function net.host(options) end

---Puts the offline world aside and starts to join. `joined` or `refused` follows.
---@param address string HOST:PORT, an invite (relay://HOST:PORT/CODE), or with a relay a code.
---@param options? net.JoinOptions
function net.join(address, options) end

---On any member; nil until a relay has given one.
---@return string?
function net.lobbyCode() end

---The code with its relay and the session's key, for net.join.
---@return string?
function net.lobbyInvite() end

---Where this machine stands with the relay.
---@return "none"|"connecting"|"starting"|"open"|"refused" state
---@return string sentence For a person.
function net.lobbyState() end

---@class net.AnnounceOptions
---@field name? string Up to 64 bytes. By default this machine's player's.
---@field lan? boolean By default true, unless `relay` is.
---@field relay? boolean Lists the lobby's code on its relay.

---On the host: lets browsers find the session. Every later host keeps it up.
---@param options? net.AnnounceOptions
function net.announce(options) end

function net.stopAnnouncing() end

---@class net.BrowseOptions
---@field lan? boolean By default true, unless there is a `relay`.
---@field relay? string As for net.host.
---@field region? string

---Starts to look for sessions, in place of any earlier search. It does not block.
---@param options? net.BrowseOptions
function net.browse(options) end

function net.stopBrowsing() end

---@return "none"|"searching"|"ready"|"failed" state
---@return string sentence Why it failed.
function net.browseState() end

---@class net.Listing
---@field name string
---@field address string For net.join.
---@field players integer
---@field maxPlayers integer
---@field pingMs number
---@field compatible boolean
---@field needsPassword boolean
---@field lan boolean Or else it is the relay's.

---What net.browse has found, as of now.
---@return net.Listing[]
function net.sessions() end

---How this machine now sends to a player. Only the host has a link with everyone.
---@param player? net.Player The host, by default.
---@return "direct"|"relayed"|nil
function net.route(player) end

---Leaves, and returns to offline play.
function net.leave() end

---Leaves cleanly and ends the process.
---@param code? integer
function net.quit(code) end

---@return "offline"|"host"|"client"
function net.role() end

---True wherever this machine has authority, offline included.
---@return boolean
function net.isServer() end

---@return "offline"|"connecting"|"starting"|"joined"|"refused" state
---@return string sentence For a person.
function net.joinState() end

---Nil on a dedicated server, and while connecting.
---@return net.Player?
function net.me() end

---Those present.
---@return net.Player[]
function net.players() end

---Everyone who has a record, present or away, in the order in which they first came.
---@return net.Player[]
function net.allPlayers() end

---@param player net.Player
---@return net.Identity
function net.identity(player) end

---@return integer
function net.tick() end

---@return integer
function net.epoch() end

---@return string
function net.scene() end

---@return net.Status
function net.status() end

---@return net.Counters
function net.counters() end

---The link between the host and a player. A client may ask only for its own.
---@param player? net.Player This machine's, by default.
---@return net.Link? link nil while there is none.
function net.link(player) end

---@class net.Member
---@field player net.Player? Nil for a server.
---@field name string
---@field key string Public, in hexadecimal.
---@field kind "player"|"guest"|"server"
---@field isSelf boolean
---@field isHost boolean
---@field isVoter boolean
---@field heirPlace integer? 1 for the first heir.
---@field route "direct"|"relayed"|nil
---@field link net.Link? This machine's with it, if there is one.

---The machines that are present, servers and standbys too.
---@return net.Member[]
function net.members() end

---Writes to this machine's log. A message that is one word, such as "bought", names an event.
---A player among the fields is logged as a hash, and a table as its entries: 16 fields at most.
---@alias net.LogFunction fun(message: string, fields?: table<string, any>)

---@class net.Logger
---@field debug net.LogFunction
---@field info net.LogFunction
---@field warning net.LogFunction
---@field error net.LogFunction

---Logs an event or a sentence, with the tag "game" and the level "info".
---@param message string
---@param fields? table<string, any>
function net.log(message, fields) end

---A function for each level, which logs under this tag.
---@param tag string
---@return net.Logger
function net.logger(tag) end

---The least level that is logged: for that tag, or for every tag that has none of its own.
---@param level "debug"|"info"|"warning"|"error"|"off"
---@param tag? string
function net.setLogLevel(level, tag) end

---From now on this text is logged as <hidden>.
---@param secret string
function net.hideFromLog(secret) end

---@return boolean
function net.isPlaytest() end

---Calls `work`, which may not yield, as a span of the trace, and returns its results.
---@param name string
---@param work function
---@param ... any
---@return any ...
function net.measure(name, work, ...) end

---How much of the world a joiner has received.
---@return net.JoinProgress
function net.joinProgress() end

---Offers a large string to the host or, from the host, to a player.
---@param name string
---@param data string
---@param options? { to: net.Player? }
---@return net.Transfer
function net.sendTransfer(name, data, options) end

---@param transfer net.Transfer
---@return boolean accepted False if it is not an offer that waits for this machine.
function net.acceptTransfer(transfer) end

---Refuses an offer, or stops a transfer from either end.
---@param transfer net.Transfer
---@param reason? string
---@return boolean cancelled False if it has already ended.
function net.cancelTransfer(transfer, reason) end

---A request to the host, or with `to`, a message from it.
---@param name string
---@param args? any Plain data.
---@param options? net.RpcOptions
function net.rpc(name, args, options) end

---The handler's result is the reply. If it raises, its writes are undone and the request fails.
---@param name string
---@param handler fun(args: any, sender: net.Player?): any
function net.onRpc(name, handler) end

---Host only. Calls back once this tick is confirmed and, in a saved world, on disk.
---@param callback? fun(ok: boolean, outcome: net.Outcome)
function net.commit(callback) end

---In the handler of a request: saves this tick at once, and has the reply wait for the disk.
function net.commitReply() end

---Host only; acts at the end of the tick.
function net.newRun() end

---Host only; acts at the end of the tick.
---@param scene string
function net.travel(scene) end

---Host only.
---@param player net.Player
---@param reason? string
function net.kick(player, reason) end

---Host only. Kicks the player, and keeps them out.
---@param player net.Player|string A player or an id.
---@param reason? string
function net.ban(player, reason) end

---Host only.
---@param player net.Player|string
---@return boolean wasBanned
function net.unban(player) end

---On the host, whether this ban was lifted in this session, under any host, and is still.
---@param player net.Player|string
---@return boolean
function net.wasUnbanned(player) end

---Host only.
---@return net.Ban[]
function net.bans() end

---Host only, with an `allow` list.
---@param player net.Player|string
---@param allowed boolean
function net.setAllowed(player, allowed) end

---What this machine demands of joiners when it hosts.
---@param password string?
function net.setPassword(password) end

---At the top level. The handler runs on the host for each joiner, and returns true and perhaps a
---tier, or false and perhaps a reason; or nothing, to call `answer` with the same later.
---@param handler fun(who: net.Identity, answer: net.Answer): boolean?, string?
function net.onKnock(handler) end

---This player's, for a backend to make a claim for.
---@return string?
function net.publicKey() end

---For this machine's joins from now on.
---@param claim string?
function net.presentClaim(claim) end

---No ticks come, and entity events, messages and replies wait, until net.endLoad.
function net.beginLoad() end

function net.endLoad() end

---@param name string One of net.configure's gates.
function net.passGate(name) end

---Host only. A pause stops net.clock and the timers; ticks and requests go on.
---@param paused boolean
function net.setPaused(paused) end

---@return boolean
function net.isPaused() end

---Seconds played, leaving out pauses, holds and loads.
---@return number
function net.clock() end

---This machine's steady time in seconds, from no particular start. For drawing and measuring.
---@return number
function net.now() end

---@alias net.Colour "plain"|"red"|"green"|"yellow"|"blue"|"magenta"|"cyan"|"dim"|"bold"|"inverse"

---@class net.Text
---@field [1] integer The column, from 1.
---@field [2] integer The row, from 1.
---@field [3] string
---@field [4]? net.Colour

---Nothing, unless standard input and output are a terminal that can be drawn on.
---@return integer? columns
---@return integer? rows
function net.screenSize() end

---Replaces all that the terminal shows. Later texts cover earlier ones.
---@param texts net.Text[]
function net.drawScreen(texts) end

---The keys pressed since the last call: each is a character, or a name such as "up" or "enter".
---@return string[]
function net.readKeys() end

---Host only. The timer event comes once, on whoever is host by then.
---@param name string
---@param seconds number
function net.setTimer(name, seconds) end

---Host only.
---@param name string
---@return boolean wasSet
function net.cancelTimer(name) end

---@param name string
---@return number? seconds
function net.timerLeft(name) end

---Host only. It beats heirPolicy for this player.
---@param player net.Player
---@param allowed boolean
function net.allowHeir(player, allowed) end

---Host only. Makes a player the host, and stays as a member. With nil it picks a standby, or else
---the first heir.
---@param player? net.Player
---@param callback? fun(ok: boolean, reason: string?, outcome: net.Outcome)
function net.handOver(player, callback) end

---Asks for the role back, on the member that last handed it over or on a standby.
---@param callback? fun(ok: boolean, reason: string?, outcome: net.Outcome)
function net.reclaim(callback) end

---Host only. A side that is adrift stops waiting for the others.
function net.settle() end

---@class net.Match
---@field playing boolean This machine has a player in it.
---@field stalled boolean
---@field awaited net.Player? While it is stalled; nil for the host.
---@field inputDelay integer
---@field tick integer The match's, that the world shows.
---@field confirmedTick integer Neither a rollback nor a takeover will change those up to here.
---@field checkedTick integer On the host: of the last checksum that a member agreed on.
---@field rollbacks integer
---@field stalls integer
---@field desyncs integer
---@field lastDepth integer
---@field maxDepth integer
---@field meanDepth number
---@field guessedShare number
---@field agreedChecksum integer On the host: that of `checkedTick`.
---@field ownChecksum integer The newest that this machine has worked out.
---@field ownChecksumTick integer
---@field players net.MatchPlayer[]

---@class net.MatchPlayer
---@field player net.Player
---@field inputTick integer This machine has their input up to here.
---@field confirmedTick integer Their machine has all input up to here.
---@field lateTicks integer How far their input is behind the tick that the world shows.
---@field guessedTicks integer That were first run here without it.
---@field stalledTicks integer Spent waiting for it.

---@class net.Prediction
---@field ticks integer On which this machine predicted something.
---@field corrections integer
---@field rerunTicks integer
---@field withdrawn integer Predicted spawns that the host did not make.
---@field ahead integer Inputs that the host's newest state does not have yet.
---@field buffered integer On the host: that player's inputs that wait.
---@field starved integer Ticks on which none did.
---@field dropped integer Inputs that came faster than time allows.
---@field waited integer Ticks for which their input has now been missing.
---@field lastDepth integer The ticks that this machine's last correction ran again.
---@field maxDepth integer

---@class net.Moment
---@field tick number The host's, with a fraction.
---@field time number As net.clock() was then.
---@field age number In seconds.
---@field clamped boolean The sender named another.

---@class net.Replay
---@field tick integer
---@field ticks integer
---@field checksums integer Of a match, that the steps have come to again.
---@field divergedTick integer? The first at which they did not.
---@field lostBytes integer At the file's end, that are cut short or damaged.
---@field finished boolean The recorder stopped it there.

---@class net.State
---@field get fun(self: net.State): string
---@field set fun(self: net.State, bytes: string) Zeros fill the rest. In a match, only in a step.

---Top level only. What each controller gives in each tick, from the `input` event.
---@param fields net.Fields
function net.input(fields) end

---Top level only. The fixed step of a predicted or rollback type. `again` is true if this machine
---has run it before.
---@param type string
---@param step fun(entity: net.Entity, input: table<string, any>, dt: number, again: boolean)
function net.step(type, step) end

---How many people play at this machine.
---@param count 1|2|3|4
function net.setControllers(count) end

---Top level only. Bytes that are saved and restored with that mode's entities.
---@param mode "predicted"|"rollback"
---@param name string
---@param size integer
---@return net.State
function net.registerState(mode, name, size) end

---@param player? net.Player On the host: whose buffer to report.
---@return net.Prediction
function net.prediction(player) end

---Host only. Starts rollback at the end of this tick, for all who own a rollback entity.
function net.startMatch() end

---Host only.
function net.endMatch() end

---@return net.Match? match Nil while none is running.
function net.match() end

---In a request's handler: the moment that its sender was seeing.
---@return net.Moment
function net.moment() end

---In a request's handler: a field as of that moment, or nil if the entity did not exist.
---@param entity net.Entity|net.Player|table
---@param field string
---@return any
function net.rewound(entity, field) end

---The same, of what net.drawnPose gives.
---@param entity net.Entity
---@return table? position, table? rotation
function net.rewoundPose(entity) end

---Records this session in a file, which must be new. In a simulation it does nothing.
---@param path string
---@return boolean started, string? reason
function net.startRecording(path) end

function net.stopRecording() end

---@return net.Replay? replay Nil unless this is `baton replay`.
function net.replay() end

---@param tick integer The recording's, from 1.
function net.seekReplay(tick) end

---@class net.Pose
---@field position? table
---@field rotation? table A quat.

---@class net.PartKind
---@field mass? number 1
---@field inertia? table About its own three axes.
---@field sockets? net.Pose[]

---The kind, a part, and then the other part or the carrier. The rest is relative to the first part.
---@class net.Edit: net.Pose
---@field [1] "weld"|"hinge"|"cut"|"detach"|"remove"|"carry"|"anchor"|"unanchor"
---@field [2] net.Entity
---@field [3] (net.Entity|net.Player)?
---@field sockets? integer[] One of each part.
---@field pivot? table
---@field axis? table

---Its pose is relative to its root.
---@class net.Part: net.Pose
---@field kind string
---@field root net.Entity
---@field carrier? net.Entity|net.Player
---@field mass number

---@class net.Island
---@field root net.Entity
---@field assembly net.Entity The highest root of its assembly.
---@field parts net.Entity[] The root first.
---@field anchored boolean
---@field mass number
---@field centre table
---@field inertia number[] About the centre, row by row.

---@class net.JointEnd
---@field part net.Entity
---@field root net.Entity
---@field socket integer?
---@field pivot table? Of a hinge, relative to the root.
---@field axis table?

---@class net.Motion: net.Pose
---@field part net.Entity
---@field velocity? table
---@field spin? table

---Makes a declared type's entities parts.
---@param type string
---@param kinds? table<string, net.PartKind>
function net.parts(type, kinds) end

---@param kind string
---@param position? table
---@param rotation? table
---@return net.Entity
function net.spawnPart(kind, position, rotation) end

---Host only. Makes all of the edits, or raises and makes none.
---@param edits net.Edit|net.Edit[]
function net.editParts(edits) end

---@param edits net.Edit|net.Edit[] Welds, hinges, cuts and detaches.
---@param options? { reply: fun(ok: boolean, reason: string?, outcome: net.Outcome) }
function net.requestEdits(edits, options) end

---The host's rule for each edit that is asked for. It returns true, or false and a reason.
---@param rule (fun(edit: net.Edit, player: net.Player?): boolean, string?)?
function net.onEdit(rule) end

---@param part net.Entity
---@return net.Part?
function net.part(part) end

---@param part net.Entity
---@return net.Island?
function net.island(part) end

---@param a net.Entity
---@param b net.Entity
---@return { kind: "weld"|"hinge", a: net.JointEnd, b: net.JointEnd }?
function net.joint(a, b) end

---@param part net.Entity
---@return net.Entity[]
function net.joinedTo(part) end

---@param part net.Entity
---@return net.Motion? motion In the world's frame.
function net.motion(part) end

---Host only. What a motion leaves out stays as it is.
---@param motions net.Motion|net.Motion[] Of roots.
function net.setMotions(motions) end

---Host only.
---@param part net.Entity
---@return string blueprint, table position, table rotation
function net.captureBlueprint(part) end

---Host only.
---@param blueprint string
---@param position? table
---@param rotation? table
---@return net.Entity root
function net.buildBlueprint(blueprint, position, rotation) end

---@param blueprint string
---@param stock? table<string, integer>
---@return table<string, integer> needs By kind, beyond the stock.
function net.blueprintNeeds(blueprint, stock) end

---One of: `rename` with `to`, `convert` with `with`, or `drop`. A path is "Type", "Type.field" or
---"Type.field.member"; the records are "shared" and "player".
---@class net.Migration
---@field version integer It is applied to worlds that were saved in a version below this.
---@field rename? string
---@field to? string A new last part for the path.
---@field convert? string
---@field with? fun(old: any): any Gets each value, an enum as its name and an entity as its id.
---@field drop? string

---@class net.SaveOptions
---@field world? string The world to load or make, unless `--world` names one.
---@field version? integer Of the meaning of the permanent fields; 1.
---@field intervalMs? integer Between saves that nothing asked for; 30,000.
---@field patienceMs? integer How long a commit waits for a store that is busy; 10,000.
---@field migrations? net.Migration[] In the order of their versions.

---Declares how the world is saved. A game that is content with the defaults need not call it.
---@param options net.SaveOptions
function net.saveOptions(options) end

---@class net.SaveStatus
---@field world string
---@field copy? string The name under which this machine last loaded or wrote it.
---@field age? number Seconds since the moment that the disk holds.
---@field tick integer The last one that was saved.
---@field failure? string Why the last write failed.
---@field writes integer
---@field recordsWritten integer
---@field loadedVersion? integer In which the world was saved, if this machine loaded it.
---@field unrecognised string[] What the load kept without recognising it.
---@field keptRecords integer

---@return net.SaveStatus? status `nil` unless this machine is saving the world.
function net.saveStatus() end

---Call it to declare the variables that stay on this player's machine, and index it to use them.
---@class net.Profile
---@field [string] any
---@overload fun(fields: table<string, net.Field>)
net.profile = {}

---@alias net.Unlock { achievement: string?, tag: string?, stat: string?, threshold: integer? }

---@alias net.ProfileNewsHandler fun(kind: net.ProfileNews, text: string, name?: string)

---@alias net.ProfileNews
---| "unread"
---| "conflict"
---| "quarantined"
---| "frozen"
---| "saveFailed"
---| "uploadFailed"
---| "noCloud"

---Games that share a data folder share a profile, unless each gives its own a name.
---@param options { name: string?, intervalMs: integer?, cloudIntervalMs: integer? }
function net.profileOptions(options) end

---Begins a write now. Otherwise changes are written within a second, and on leaving.
function net.saveProfile() end

---Exchanges a variable's value with the one that its last conflict kept.
---@param name string
---@return boolean swapped False if none is kept.
function net.swapKept(name) end

---@class net.ProfileStatus
---@field saved boolean
---@field inCloud boolean
---@field usesCloud boolean
---@field frozen boolean An unreadable profile could not be put aside, so nothing is written.
---@field failure? string
---@field cloudFailure? string
---@field writes integer
---@field uploads integer

---@return net.ProfileStatus
function net.profileStatus() end

---@alias net.SteamNewsKind "lobbyOpen"|"lobbyLost"|"offline"|"online"|"peerFailed"|"statsFailed"
---@alias net.SteamNewsHandler fun(kind: net.SteamNewsKind, sentence: string, user: string?)

---@class net.Steam
---@field id string "steam:ID", which is also this player's `id`.
---@field name string
---@field address string For others' net.join: the lobby, or else that id.
---@field app integer
---@field online boolean
---@field inLobby boolean
---@field ownsLobby boolean

---@return net.Steam? steam
---@return string? reason Why there is none.
function net.steam() end

---Sets who can enter the next lobby that this machine hosts; friends, by default.
---@param options { lobby?: "friends"|"private"|"public"|"none" }
function net.steamOptions(options) end

---@param friend? string A Steam id. With none, the overlay opens for the player to choose.
---@return true? done
---@return string? reason
function net.steamInvite(friend) end

---Sets a key of the player's rich presence, or removes it for nil.
---@param key string
---@param value? string
---@return true? done
---@return string? reason
function net.steamPresence(key, value) end

---@class net.Stat
---@field events? string[] That raise it; one of its own name.
---@field lifetime? string A run, unless it says otherwise.
---@field largest? boolean It keeps the largest amount, and not their sum.

---@param stats table<string, net.Stat>
function net.stats(stats) end

---@param achievements table<string, { stat: string, threshold: integer? }>
function net.achievements(achievements) end

---@param unlocks table<string, net.Unlock>
function net.unlocks(unlocks) end

---An event of this player's, which raises the stats that count it.
---@param event string
---@param amount? integer 1 by default.
function net.record(event, amount) end

---Host only. An event of the whole team's, which counts once for each player who is present.
---@param event string
---@param amount? integer 1 by default.
function net.tally(event, amount) end

---Earns the unlocks that have this tag.
---@param tag string
function net.tag(tag) end

---@param name string
---@return integer? value Nil if it could not be read.
function net.stat(name) end

---@param name string
---@return boolean
function net.hasAchieved(name) end

---@param name string
---@return boolean
function net.hasUnlocked(name) end
