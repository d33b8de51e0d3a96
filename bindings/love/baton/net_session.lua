-- The functions of `net` that host, join, leave and save a session, or steer who is in it.
local errors = require "baton.errors"
local expect = require "baton.expect"
local figures = require "baton.figures"
local handlers = require "baton.handlers"
local handles = require "baton.handles"
local library = require "baton.library"
local machine = require "baton.machine"
local network = require "baton.network"
local options = require "baton.options"
local profile = require "baton.profile"
local requests = require "baton.requests"
local sessions = require "baton.sessions"
local stages = require "baton.stages"
local C = library.C

local plan = machine.plan

local net = {}

local HOST_OPTIONS = {
  port = options.checks.port, relay = expect.text, region = expect.text, gameKey = expect.text,
  relayOnly = expect.boolean,
}
local JOIN_OPTIONS = {
  relay = expect.text, gameKey = expect.text, relayOnly = expect.boolean, password = expect.text,
  claim = expect.text,
}

---@return boolean
local function isOnline() return machine.stage.session ~= nil and not machine.stage.offline end

---@param wish? "host"|"join"
local function wishFor(wish) plan.wish, plan.refused, plan.refusalUnheard = wish, false, false end

---@param given table<string, any>
local function takeLobby(given)
  network.lobby = given
  for name, value in pairs(given) do
    if value == "" then given[name] = nil end
  end
end

---@param failure string?
local function checkHosting(failure)
  if failure then errors.raise("net.host: %s", failure) end
end

---@class baton.LobbyOptions
---@field relay? string
---@field gameKey? string
---@field relayOnly? boolean

---@class baton.HostOptions: baton.LobbyOptions
---@field port? integer
---@field region? string

---@class baton.JoinOptions: baton.LobbyOptions
---@field password? string
---@field claim? string

---@param given? baton.HostOptions
function net.host(given)
  given = expect.anyOptions(given, "net.host", HOST_OPTIONS)
  takeLobby(given)
  if given.relay then checkHosting(select(2, network.findRelay(nil))) end
  local stage = machine.stage
  if isOnline() and not plan.leave and not stage.over then
    if not C.baton_is_host(stage.session) then
      checkHosting("this machine is in another's session; call net.leave() first")
    end
    checkHosting(network.openLobbyIfWanted(stage.session))
    return
  end
  local isAtOnce = stage.offline
  if isAtOnce then checkHosting(stages.openToOthers(given.port)) end
  wishFor(not isAtOnce and "host" or nil)
  plan.port, plan.bound = given.port, false
end

---@param address string "HOST:PORT", a lobby's code, or an invite.
---@param given? baton.JoinOptions
function net.join(address, given)
  expect.text(address, "net.join: the address")
  given = expect.anyOptions(given, "net.join", JOIN_OPTIONS)
  local offered = sessions.credentials
  offered.password, offered.claim = given.password or offered.password, given.claim or offered.claim
  takeLobby(given)
  wishFor("join")
  plan.address, plan.leave = address, isOnline()
end

function net.leave()
  wishFor(nil)
  plan.leave, plan.bound = isOnline(), false
end

--- Leaves cleanly over the next frames, and then quits LÖVE.
---@param status? integer|boolean
function net.quit(status)
  if type(status) == "boolean" then status = status and 0 or 1 end
  status = expect.count(0, 255)(status or 0, "the exit status")
  if not plan.ending then plan.status = status end
  handlers.planEnding("quit", "the script quit")
end

---@param player baton.Handle
---@param reason? string
function net.kick(player, reason)
  if reason == nil then reason = "kicked by the host" end
  errors.check(C.baton_kick(expect.session("net.kick"),
    handles.playerId(player, "net.kick: the first argument"),
    expect.text(reason, "net.kick: the reason")), "net.kick")
end

---@param player baton.Handle
---@param allowed boolean
function net.allowHeir(player, allowed)
  errors.check(C.baton_allow_heir(expect.session("net.allowHeir"),
    handles.playerId(player, "net.allowHeir: the first argument"),
    expect.boolean(allowed, "net.allowHeir: the second argument")), "net.allowHeir")
end

---@param player? baton.Handle
---@param callback? baton.Reply
function net.handOver(player, callback)
  requests.ask("net.handOver", callback, function(session, number)
    local successor = handles.anyPlayerId(player, "net.handOver: the first argument")
    return C.baton_hand_over(session, successor, number)
  end)
end

---@param callback? baton.Reply
function net.reclaim(callback) requests.ask("net.reclaim", callback, C.baton_reclaim) end

local positive = expect.count(1, 2 ^ 31 - 1)
local SAVE_OPTIONS =
  { world = options.checks.world, version = positive, intervalMs = positive, patienceMs = positive }

---@param given { world?: string, version?: integer, intervalMs?: integer, patienceMs?: integer }
function net.saveOptions(given)
  expect.declaring("net.saveOptions")
  if sessions.saving then errors.raise("net.saveOptions: it has been declared already") end
  sessions.saving = expect.options(given, "net.saveOptions", SAVE_OPTIONS)
end

--- Nil unless this machine is the one that saves the world.
---@return table?
function net.saveStatus()
  local status = sessions.saveStatus(machine.stage)
  if not status then return nil end
  local read = figures.read(status, "writes records_written kept_records")
  for _, name in ipairs { "world", "copy", "failure" } do
    local text = library.text(status[name])
    read[name] = text ~= "" and text or nil
  end
  read.tick = tonumber(status.saved_tick)
  read.loadedVersion = status.loaded_version > 0 and status.loaded_version or nil
  read.age = status.age_us ~= -1ULL and tonumber(status.age_us) / 1e6 or nil
  return read
end

function net.saveProfile()
  errors.check(C.baton_profile_save(profile.need("net.saveProfile")), "net.saveProfile")
end

return net
