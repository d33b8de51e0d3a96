-- A queue of things to make. Each is paid for as it is queued, and made in turn.
local actions = require("rules.actions")
local containers = require("rules.containers")
local host = require("rules.host")
local items = require("rules.items")
local ledger = require("rules.ledger")
local players = require("rules.players")
local tuning = require("tuning")

local RECIPES = tuning.RECIPES

net.playerData {
  queue = {
    "list", of = "string", capacity = tuning.QUEUE_LENGTH,
    lifetime = "permanent", audience = "owner",
  },
  craftedAt = { "float", lifetime = "permanent", audience = "owner" }, -- When the first is done.
}

local crafting = {}

local function startFirst(player)
  local item = player.queue[1]
  if item then player.craftedAt = net.clock() + RECIPES[item].seconds / tuning.CRAFT_SPEED end
end

actions.define("craft", function(player, args)
  players.alive(player)
  local recipe = actions.demand(RECIPES[args.item], "There is no such recipe.")
  actions.demand(#player.queue < tuning.QUEUE_LENGTH, "Your queue is full.")
  items.remove(player.items, recipe.cost)
  table.insert(player.queue, args.item)
  if #player.queue == 1 then startFirst(player) end
  return "Queued: " .. args.item .. "."
end)

---Empties the queue.
---@param player net.Player
---@return Stock paid
function crafting.abandon(player)
  local paid = {}
  for _, item in ipairs(player.queue) do items.add(paid, RECIPES[item].cost) end
  player.queue = {}
  return paid
end

actions.define("stopCrafting", function(player)
  players.alive(player)
  local paid = crafting.abandon(player)
  containers.refund(player, paid)
  return "You get back " .. items.describe(paid) .. "."
end)

-- A thing that is done waits for room in the pack, and for its maker to be here.
host.every(0.1, function()
  for _, player in ipairs(net.players()) do
    if #player.queue > 0 and net.clock() >= player.craftedAt and players.room(player) > 0 then
      local item = table.remove(player.queue, 1)
      items.add(player.items, { [item] = 1 })
      ledger.spent(RECIPES[item].cost)
      ledger.made { [item] = 1 }
      startFirst(player)
    end
  end
end)

return crafting
