-- The functions of `net` that tell where the game stands. Before the first frame they answer as for
-- offline play that has yet to begin.
local ffi = require "ffi"
local errors = require "baton.errors"
local figures = require "baton.figures"
local handles = require "baton.handles"
local library = require "baton.library"
local machine = require "baton.machine"
local network = require "baton.network"
local views = require "baton.views"
local C = library.C

local plan = machine.plan

local net = {}

local PHASES = { [0] = "offline", "offline", "joining", "playing", "holding", "leaving", "over" }
local LOBBY_STATES = { [0] = "none", "connecting", "starting", "open", "refused" }
local ROUTES = { [C.BATON_ROUTE_DIRECT] = "direct", [C.BATON_ROUTE_RELAYED] = "relayed" }

---@return boolean
function net.isServer()
  return not machine.stage.session or C.baton_is_host(machine.stage.session)
end

---@return "offline"|"host"|"client"
function net.role()
  if not machine.stage.session or machine.stage.offline then return "offline" end
  return net.isServer() and "host" or "client"
end

---@return "none"|"connecting"|"starting"|"open"|"refused"
---@return string sentence
function net.lobbyState()
  local sentence = ffi.new("const char *[1]")
  local state = C.baton_lobby_state_of(machine.stage.session, sentence)
  return LOBBY_STATES[tonumber(state)], ffi.string(sentence[0])
end

---@return string?
function net.lobbyCode() return library.text(C.baton_lobby_code(machine.stage.session)) end

---@return string?
function net.lobbyInvite() return library.text(C.baton_lobby_invite(machine.stage.session)) end

---@param player? baton.Handle The host, by default.
---@return "direct"|"relayed"|nil
function net.route(player)
  local id = handles.anyPlayerId(player, "net.route: the argument")
  return ROUTES[tonumber(C.baton_route_to(machine.stage.session, id))]
end

---@return "offline"|"connecting"|"starting"|"joined"|"refused"
---@return string sentence
function net.joinState()
  local stage = machine.stage
  local isStaying = stage.session and not stage.offline and not stage.over and not plan.leave
  if isStaying and not stage.connecting and not stage.atGates then
    return "joined", net.isServer() and "Hosting the session." or "In the session."
  end
  if isStaying and figures.status().session_id ~= 0 then
    return "starting", "Receiving the world."
  end
  if isStaying and net.lobbyState() == "starting" then return net.lobbyState() end
  if isStaying or plan.wish == "join" then
    return "connecting", ("Connecting to %s."):format(plan.address)
  end
  if plan.refused then return "refused", plan.news end
  return "offline", "Playing offline."
end

---@return baton.Handle? player
function net.me()
  local session = machine.stage.session
  return session and handles.player(C.baton_me(session))
end

---@return baton.Handle[]
function net.players()
  local session, players = machine.stage.session, {}
  for i = 1, session and tonumber(C.baton_player_count(session)) or 0 do
    players[i] = handles.player(C.baton_player_at(session, i - 1))
  end
  return players
end

--- Everyone who has a record, present or away.
---@return baton.Handle[]
function net.allPlayers()
  local world, players, id = machine.stage.world, {}, 0
  while world do
    id = C.baton_next(world, C.BATON_TYPE_PLAYER, id)
    if id == 0 then break end
    players[#players + 1] = handles.player(id)
  end
  return players
end

--- A handle that has outlived its seat or its session still has its id and name.
---@param player baton.Handle
---@return { id: string, name: string, tier: string, verified: boolean }
function net.identity(player)
  if not views.is(player, "player") then
    errors.wanted(player, "net.identity: the argument", "a player")
  end
  local view = views.of(player)
  local info = handles.worldOf(view) and handles.describePlayer(view.id)
  if not info then
    return { id = player.id or "", name = player.name or "", tier = "unknown", verified = false }
  end
  return {
    id = ffi.string(info.identity), name = ffi.string(info.identity_name),
    tier = ffi.string(info.tier), verified = info.verified ~= 0,
  }
end

---@return integer
function net.tick()
  local stage = machine.stage
  if machine.stepNumber then return machine.stepNumber end
  if not stage.session or stage.connecting then return plan.lobbyTick end
  return tonumber(C.baton_tick(stage.session))
end

---@return integer
function net.epoch() return tonumber(figures.status().epoch) end

---@return table
function net.status()
  local stage, status = machine.stage, figures.status()
  local read = figures.read(status, [[adrift? session_id lineage epoch term run heir_count is_heir?
    witnessed? awaited voters state_tick confirmed_tick]])
  read.phase, read.lostTicks = PHASES[tonumber(status.phase)], stage.lostTicks or 0
  read.tickRate, read.sendRate = status.tick_rate_hz, status.send_rate_hz
  read.roundTripMs, read.heirs = status.round_trip_us / 1000, {}
  if not stage.session then return read end
  read.host = handles.player(status.host)
  for i = 0, C.BATON_MAX_HEIRS - 1 do
    read.heirs[#read.heirs + 1] = handles.player(status.heirs[i])
  end
  read.port = not stage.offline and network.addressOf(stage.transport).port or nil
  return read
end

---@return table<string, integer>
function net.counters()
  local session, counters = machine.stage.session, library.struct("baton_counters")
  if session then errors.check(C.baton_get_counters(session, counters), "net.counters") end
  return figures.read(counters, [[datagrams_sent datagrams_received bytes_sent bytes_received
    header_bytes_sent dropped_malformed dropped_unknown dropped_replayed dropped_forged bad_messages
    state_bytes_received entities_received entity_updates_received requests_sent requests_run]])
end

--- The link between the host and a player, by default this machine's. Nil while there is none.
---@param player? baton.Handle
---@return table?
function net.link(player)
  local session, link = machine.stage.session, library.struct("baton_link_figures")
  local id = handles.anyPlayerId(player, "net.link: the argument")
  local result = session and C.baton_get_link_figures(session, id, link) or 0
  if result == C.BATON_ERROR_STALE then return nil end
  errors.check(result, "net.link")
  return {
    roundTripMs = tonumber(link.round_trip_us) / 1000, jitterMs = tonumber(link.jitter_us) / 1000,
    silenceMs = tonumber(link.silence_us) / 1000, loss = link.loss,
    sentBytesPerSecond = tonumber(link.sent_bytes_per_s),
    receivedBytesPerSecond = tonumber(link.received_bytes_per_s),
    capacityBytesPerSecond = tonumber(link.capacity_bytes_per_s),
    queuedBytes = tonumber(link.queued_bytes),
  }
end

---@return table<string, number>
function net.joinProgress()
  local session, progress = machine.stage.session, library.struct("baton_progress")
  if session and plan.wish ~= "join" then
    errors.check(C.baton_get_join_progress(session, progress), "net.joinProgress")
  end
  return figures.read(progress, "fraction bytes_received entities_received entities_waiting")
end

return net
