-- What players ask of the host. An action happens whole or not at all: a refusal undoes whatever
-- the handler had written by then, so a handler can check as it goes.
local actions = {}

-- How many of a player's actions have taken effect. After a crash, it shows which were saved.
net.playerData { deeds = { "int", lifetime = "permanent", audience = "owner" } }

---@class Reply
---@field refused string? Why nothing happened. Without it, the rest are set.
---@field says string?
---@field deed integer? The player's `deeds`, counting this one.
---@field saved boolean? It is on disk, if the world is being saved.

---A handler returns this after its sentence to have the world saved before the player hears.
actions.COMMIT = true

local Refusal = {}

---Refuses the action unless `condition` holds.
---@generic T
---@param condition T?
---@param reason string A format for the remaining arguments.
---@return T
function actions.demand(condition, reason, ...)
  if not condition then error(setmetatable({ refused = reason:format(...) }, Refusal)) end
  return condition
end

---@param name string
---@param handler fun(player: net.Player, args: table): string, boolean?
function actions.define(name, handler)
  ---@return Reply
  local function act(player, args)
    local says, commits = handler(player, type(args) == "table" and args or {})
    player.deeds = player.deeds + 1
    if commits then net.commitReply() end
    return { says = says, deed = player.deeds, saved = commits }
  end

  net.onRpc(name, function(args, sender)
    local ok, reply = pcall(net.transaction, act, sender, args)
    if not ok and getmetatable(reply) ~= Refusal then error(reply, 0) end
    return reply
  end)
end

-- Arguments come from another machine, and may be anything: a table can pose as an entity.

---@param value any
---@param types table<string, any> Its keys are the types that will do.
---@return net.Entity
function actions.entity(value, types)
  local isEntity = type(value) == "userdata" and math.type(value.id) == "integer"
  actions.demand(isEntity and types[value.type], "That is not there any more.")
  return value
end

---@param value any
---@return net.Player
function actions.player(value)
  actions.demand(type(value) == "userdata" and type(value.id) == "string", "No such player.")
  return value
end

---@param value any
---@return integer
function actions.count(value)
  actions.demand(math.type(value) == "integer" and value > 0, "A count is 1 or more.")
  return value
end

---@param value any
---@return string
function actions.item(value)
  actions.demand(type(value) == "string" and #value <= 32, "No such item.")
  return value
end

return actions
