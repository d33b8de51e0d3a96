-- Which session the game is in, and how it moves to the next. A handler only writes down what it
-- wants, in the plan. Sessions begin and end between events, so that no handler has the world taken
-- from under it.
local ffi = require "ffi"
local errors = require "baton.errors"
local figures = require "baton.figures"
local handlers = require "baton.handlers"
local log = require "baton.log"
local machine = require "baton.machine"
local network = require "baton.network"
local options = require "baton.options"
local profile = require "baton.profile"
local sessions = require "baton.sessions"
local C = require("baton.library").C

local plan = machine.plan

local stages = {}

--- A host that failed has half a tick in its world. Leaving would hand that to an heir; silence
--- makes the heir take over from the last whole tick.
---@return boolean
function stages.mustAbandon()
  if plan.ending ~= "failed" then return false end
  local session = machine.stage.session
  return not session or C.baton_is_host(session) and figures.status().heir_count > 0
end

--- Starts a session, and puts aside the one that is there.
---@param wish? "host"|"join"
---@return string? failure
local function enter(wish)
  local stage, failure = sessions.open(wish)
  if not stage then return failure end
  sessions.flush(machine.stage)
  if machine.stage.session then machine.aside = machine.stage end
  machine.stage = stage
  plan.lobbyTickDueUs = tonumber(C.baton_transport_now_us(stage.transport))
end

---@param failure string?
local function failIf(failure)
  if failure then handlers.planEnding("failed", failure) end
end

local function goOffline()
  if machine.stage.session then return end
  machine.stage, machine.aside = machine.aside, {}
  if not machine.stage.session then failIf(enter(nil)) end
end

--- An address may come from a player's keyboard, so a bad one is a refusal and not an error.
local function join()
  local session = machine.stage.session
  if session then plan.lobbyTick = tonumber(C.baton_tick(session)) end
  local failure = enter("join")
  if not failure then return end
  plan.refused, plan.news = true, failure
  if plan.bound then
    handlers.planEnding("refused", failure)
  else
    plan.refusalUnheard = true
    goOffline()
  end
end

--- Lets others join the offline session.
---@param port integer?
---@return string? failure
function stages.openToOthers(port)
  local stage = machine.stage
  local transport, failure = network.host(port)
  if not transport then return failure end
  if C.baton_go_online(stage.session, transport) ~= 0 then
    failure = errors.sentence()
    C.baton_transport_close(transport)
    return failure
  end
  C.baton_transport_close(stage.transport)
  stage.transport, stage.offline = transport, false
  return network.openLobbyIfWanted(stage.session)
end

--- The game is offline, or between sessions.
local function grantWish()
  local wish = plan.wish
  plan.wish = nil
  if wish == "join" then
    join()
  elseif wish == "host" and not machine.stage.session and not machine.aside.session then
    failIf(enter("host"))
  else
    goOffline()
    if wish and machine.stage.session then failIf(stages.openToOthers(plan.port)) end
  end
end

--- The last world stays until LÖVE quits, since love.draw may run once more.
local function finishIfGone()
  local stage = machine.stage
  local isGone = not stage.session or stage.offline or stage.over or stages.mustAbandon()
  if not plan.ending or not isGone then return end
  sessions.flush(stage)
  profile.flush()
  machine.finished = true
end

--- Begins the first session: the command line's, or else the one that the game has asked for.
function stages.begin()
  if options.commanded("host") then plan.wish = "host" end
  if options.commanded("join") then
    plan.wish, plan.bound, plan.address = "join", true, options.commanded("join")
  end
  if not plan.ending then grantWish() end
  finishIfGone()
end

local LAST_EVENTS = {
  [C.BATON_EVENT_REFUSED] = "refused", [C.BATON_EVENT_KICKED] = "kicked",
  [C.BATON_EVENT_ENDED] = "ended", [C.BATON_EVENT_LEFT] = "left",
}

--- Keeps track of an event that was polled.
---@param kind integer
---@param event any
function stages.note(kind, event)
  local stage = machine.stage
  if kind == C.BATON_EVENT_ARRIVED or kind == C.BATON_EVENT_JOINED then
    stage.connecting, stage.atGates = false, kind == C.BATON_EVENT_ARRIVED
  elseif kind == C.BATON_EVENT_HOST_CHANGED or kind == C.BATON_EVENT_YIELDED then
    stage.lostTicks = tonumber(event.number)
  elseif kind == C.BATON_EVENT_LOBBY then
    if event.number == C.BATON_LOBBY_OPEN and C.baton_is_host(stage.session) then
      log.note("others can --join %s", ffi.string(C.baton_lobby_invite(stage.session)))
    end
  elseif LAST_EVENTS[kind] then
    stage.over, plan.news = LAST_EVENTS[kind], ffi.string(event.text)
    plan.refused = stage.over == "refused" and not plan.wish
  end
end

local function conclude()
  if plan.bound and not plan.wish then handlers.planEnding(machine.stage.over, plan.news) end
  if plan.ending then return end
  sessions.close(machine.stage)
  plan.leave = false
  if not plan.ending then grantWish() end
end

local function sendAndLeave()
  local stage = machine.stage
  if C.baton_send(stage.session) ~= 0 then log.warn("%s", errors.sentence()) end
  if not (plan.leave or plan.ending) or stage.offline or stage.leaving then return end
  stage.leaving = true
  -- It fails only for a session that is over already, and whose last event is on its way.
  C.baton_leave(stage.session)
end

--- A world that this machine has inherited needs the name more than the one put aside does.
local function yieldWorldName()
  local aside = sessions.saveStatus(machine.aside)
  local present = aside and sessions.saveStatus(machine.stage)
  if present and ffi.string(aside.world) == ffi.string(present.world) then
    sessions.close(machine.aside)
  end
end

--- Ends a frame: sends, and carries out the plan.
function stages.advance()
  local stage = machine.stage
  if stage.over then
    conclude()
  elseif stage.session and not stages.mustAbandon() then
    sendAndLeave()
    yieldWorldName()
    if stage.offline and plan.wish and not plan.ending then grantWish() end
  end
  finishIfGone()
end

return stages
