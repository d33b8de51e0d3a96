-- The functions of `net` for the course of a game: runs, scenes, loads, the pause, timers and
-- matches. Times are in seconds.
local ffi = require "ffi"
local errors = require "baton.errors"
local expect = require "baton.expect"
local figures = require "baton.figures"
local handles = require "baton.handles"
local library = require "baton.library"
local machine = require "baton.machine"
local rules = require "baton.rules"
local sessions = require "baton.sessions"
local C = library.C

local net = {}

--- A function of `net` that is one call on the session.
---@param subject string
---@param call function
---@param check? baton.Check Of its one argument.
---@return fun(argument?: any)
local function onSession(subject, call, check)
  return function(argument)
    local session = expect.session(subject)
    errors.check(check and call(session, check(argument, subject .. ": the argument"))
      or call(session), subject)
  end
end

net.newRun = onSession("net.newRun", C.baton_new_run)
net.travel = onSession("net.travel", C.baton_travel, expect.text)
net.beginLoad = onSession("net.beginLoad", C.baton_begin_load)
net.endLoad = onSession("net.endLoad", C.baton_end_load)
net.passGate = onSession("net.passGate", C.baton_pass_gate, expect.text)
net.setPaused = onSession("net.setPaused", C.baton_set_paused, expect.boolean)
net.settle = onSession("net.settle", C.baton_settle)
net.startMatch = onSession("net.startMatch", C.baton_start_match)
net.endMatch = onSession("net.endMatch", C.baton_end_match)

---@return string
function net.scene()
  local session = machine.stage.session
  return session and ffi.string(C.baton_scene(session)) or ""
end

---@return boolean
function net.isPaused()
  local session = machine.stage.session
  return session ~= nil and C.baton_is_paused(session)
end

---@return number
function net.clock()
  local session = machine.stage.session
  return session and tonumber(C.baton_clock_us(session)) / 1e6 or 0
end

--- This machine's steady time, from no particular start.
---@return number
function net.now()
  expect.session("net.now")
  return tonumber(C.baton_transport_now_us(machine.stage.transport)) / 1e6
end

---@param name string
---@param seconds number
function net.setTimer(name, seconds)
  local session, subject = expect.session("net.setTimer"), "net.setTimer: the delay"
  expect.text(name, "net.setTimer: the name")
  local isSound = expect.number(seconds, subject) >= 0 and seconds <= 1e9
  if not isSound then errors.wanted(seconds, subject, "from 0 to a billion seconds") end
  errors.check(C.baton_set_timer(session, name, seconds * 1e6), "net.setTimer")
end

---@param subject string
---@param call function
---@param name any
---@return boolean isSet
local function onTimer(subject, call, name, ...)
  local result = call(expect.session(subject), expect.text(name, subject .. ": the name"), ...)
  if result ~= C.BATON_ERROR_NOT_FOUND then errors.check(result, subject) end
  return result == 0
end

---@param name string
---@return boolean wasSet
function net.cancelTimer(name) return onTimer("net.cancelTimer", C.baton_cancel_timer, name) end

---@param name string
---@return number?
function net.timerLeft(name)
  local leftUs = ffi.new("uint64_t[1]")
  return onTimer("net.timerLeft", C.baton_timer_left, name, leftUs) and tonumber(leftUs[0]) / 1e6
    or nil
end

---@param count integer
function net.setControllers(count)
  local session, subject = machine.stage.session, "net.setControllers"
  count = expect.count(1, C.BATON_MAX_CONTROLLERS)(count, subject .. ": the count")
  if session and not rules.wantsPlay then
    errors.raise("%s: this game has no net.input", subject)
  end
  if session then errors.check(C.baton_set_controllers(session, count), subject) end
  sessions.controllers = count
end

--- Nil while none is running.
---@return table?
function net.match()
  local status = library.struct("baton_match_status")
  errors.check(C.baton_get_match_status(expect.session("net.match"), status), "net.match")
  if status.running == 0 then return nil end
  local match = figures.read(status, [[playing? stalled? input_delay tick confirmed_tick
    checked_tick rollbacks stalls desyncs last_depth max_depth mean_depth guessed_share
    agreed_checksum own_checksum own_checksum_tick]])
  match.awaited, match.players = handles.player(status.awaited), {}
  for i = 1, status.player_count do
    match.players[i] = figures.read(status.players[i - 1],
      "input_tick confirmed_tick late_ticks guessed_ticks stalled_ticks")
    match.players[i].player = handles.player(status.players[i - 1].player)
  end
  return match
end

---@param player? baton.Handle It matters only on the host.
---@return table
function net.prediction(player)
  local status = library.struct("baton_prediction_status")
  errors.check(C.baton_get_prediction_status(expect.session("net.prediction"),
    handles.anyPlayerId(player, "net.prediction: the argument"), status), "net.prediction")
  return figures.read(status, [[ticks corrections rerun_ticks withdrawn ahead buffered starved
    dropped waited last_depth max_depth]])
end

return net
