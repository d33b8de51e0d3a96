-- Making and destroying one session, with its transport and its store.
local ffi = require "ffi"
local errors = require "baton.errors"
local folder = require "baton.data_folder"
local handlers = require "baton.handlers"
local handles = require "baton.handles"
local library = require "baton.library"
local log = require "baton.log"
local machine = require "baton.machine"
local network = require "baton.network"
local options = require "baton.options"
local rules = require "baton.rules"
local schema = require "baton.schema"
local C = library.C

local sessions = {
  --- What net.saveOptions declared.
  ---@type { world?: string, version?: integer, intervalMs?: integer, patienceMs?: integer }?
  saving = nil,
  --- What net.join was last given.
  ---@type { password?: string, claim?: string }
  credentials = {},
  ---@type integer?
  controllers = nil,
}

--- A machine that names no world may still inherit one.
---@param stage baton.Stage
---@return boolean
local function openStore(stage)
  if not folder.worlds then return true end
  local saving, made = sessions.saving or {}, ffi.new("baton_store *[1]")
  local config = library.struct("baton_store_config", {
    provider = folder.worlds, world = options.get("world") or saving.world,
    version = saving.version, interval_ms = saving.intervalMs, patience_ms = saving.patienceMs,
  })
  if C.baton_store_create(config, made) ~= 0 then return false end
  stage.store = made[0]
  return true
end

---@param stage baton.Stage
---@return boolean
local function openSession(stage)
  local lobby, wantsLobby = network.lobbyConfig()
  local offered, made = sessions.credentials, ffi.new("baton_session *[1]")
  local config = rules.sessionConfig {
    schema = schema.game, transport = stage.transport, store = stage.store, logger = log.logger,
    secret = folder.secret, name = options.get("name"), claim = offered.claim,
    password = stage.connecting and offered.password or options.get("password"),
    lobby = (wantsLobby or stage.connecting) and lobby or nil,
  }
  local result = stage.connecting and C.baton_join(config, machine.plan.address, made)
    or (stage.offline and C.baton_play_offline or C.baton_host)(config, made)
  if result ~= 0 then return false end
  stage.session, stage.world = made[0], C.baton_session_world(made[0])
  return true
end

---@param stage baton.Stage
---@return boolean
local function equip(stage)
  for _, gate in ipairs(stage.connecting and rules.given.gates or {}) do
    if C.baton_add_gate(stage.session, gate) ~= 0 then return false end
  end
  if not rules.wantsPlay then return true end
  return C.baton_attach_play(stage.session, rules.playConfig()) == 0
    and C.baton_set_controllers(stage.session, sessions.controllers or 1) == 0
end

---@param stage baton.Stage
function sessions.flush(stage)
  if stage.store and C.baton_store_flush(stage.store) ~= 0 then
    handlers.planEnding("failed", errors.sentence())
  end
end

--- Sends nothing, so unless the session is over, the others see a crash. It leaves `stage` empty.
---@param stage baton.Stage
function sessions.close(stage)
  sessions.flush(stage)
  C.baton_session_destroy(stage.session)
  if stage.store then C.baton_store_destroy(stage.store) end
  C.baton_transport_close(stage.transport)
  for name in pairs(stage) do stage[name] = nil end
end

---@param wish? "host"|"join" Offline for nil.
---@return baton.Stage?
---@return string? failure
function sessions.open(wish)
  local plan = machine.plan
  local transport, failure =
    network[wish or "offline"](wish == "join" and plan.address or plan.port)
  if not transport then return nil, failure end
  local stage =
    { transport = transport, offline = not wish, connecting = wish == "join", callbacks = {} }
  handles.open(stage)
  if openStore(stage) and openSession(stage) and equip(stage) then return stage end
  failure = errors.sentence()
  sessions.close(stage)
  return nil, failure
end

--- Nil unless this machine is the one that saves the stage's world.
---@param stage baton.Stage
---@return any status A baton_store_status.
function sessions.saveStatus(stage)
  if not stage.store then return nil end
  local status = library.struct("baton_store_status")
  return C.baton_store_get_status(stage.store, status) == 0 and status.saving ~= 0 and status or nil
end

return sessions
