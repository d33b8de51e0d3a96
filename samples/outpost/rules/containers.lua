-- Moving items between packs and the world. The host runs requests one at a time, so when two
-- players grab one thing, the second finds it gone.
local actions = require("rules.actions")
local grid = require("rules.grid")
local host = require("rules.host")
local items = require("rules.items")
local ledger = require("rules.ledger")
local players = require("rules.players")
local tuning = require("tuning")

local SAVED = { lifetime = "permanent" }

net.type("Cache", { pos = grid.position(), items = items.field() }, SAVED) -- A one-time pickup.
net.type("Chest", { pos = grid.position(), items = items.field() }, SAVED)
net.type("Deposit", { pos = grid.position(), items = items.field() }, SAVED) -- A tree or a rock.

-- What lies on the ground, and for how long.
local LOOSE = { Pile = tuning.PILE_SECONDS, Bag = tuning.BAG_SECONDS }
for type in pairs(LOOSE) do
  net.type(type, {
    pos = grid.position(),
    items = items.field(),
    label = "string",
    expiresAt = "float", -- By net.clock, which counts only the time that the world is up.
  }, SAVED)
end

grid.fixture("Chest")
grid.fixture("Deposit")

local containers = {}

---@class ContainerKind
---@field room? fun(entity: net.Entity): integer Without it nothing goes in, and it goes once empty.
---@field guard? fun(entity: net.Entity, player: net.Player) Refuses those who may not open it.
---@field commits? boolean

---By type. Other modules add theirs.
---@type table<string, ContainerKind>
containers.kinds = {
  Pile = {},
  Bag = {},
  Cache = { commits = actions.COMMIT },
  Chest = { room = function() return tuning.CHEST_ROOM end },
}

---Puts goods on the ground, unless there are none.
---@param type "Pile"|"Bag"
---@param pos Place
---@param goods Stock
---@param label? string
function containers.leave(type, pos, goods, label)
  if not next(goods) then return end
  local expiresAt = net.clock() + LOOSE[type]
  net.spawn(type, { pos = pos, items = goods, label = label, expiresAt = expiresAt })
end

local function open(player, value)
  local container = actions.entity(value, containers.kinds)
  local kind = containers.kinds[container.type]
  players.reach(player, container.pos)
  if kind.guard then kind.guard(container, player) end
  return container, kind
end

local function takeFrom(container, player, goods)
  actions.demand(#container.items > 0, "It is empty.")
  actions.demand(players.room(player) > 0, "Your pack is full.")
  items.move(container.items, player.items, goods, tuning.PACK_ROOM)
  return "You take " .. items.describe(goods) .. "."
end

-- With no item named, all that fits.
actions.define("take", function(player, args)
  local container, kind = open(player, args.from)
  local goods = args.item and items.named(args) or items.upTo(container.items, players.room(player))
  local says = takeFrom(container, player, goods)
  if not kind.room and #container.items == 0 then net.despawn(container) end
  return says, kind.commits
end)

actions.define("put", function(player, args)
  local container, kind = open(player, args.into)
  local goods = items.named(args)
  items.move(player.items, container.items, goods, kind.room and kind.room(container) or 0)
  return "You put in " .. items.describe(goods) .. "."
end)

actions.define("drop", function(player, args)
  local pos, goods = players.alive(player).pos, items.named(args)
  items.remove(player.items, goods)
  containers.leave("Pile", pos, goods)
  return "You drop " .. items.describe(goods) .. ".", actions.COMMIT
end)

actions.define("give", function(player, args)
  local body, goods = actions.entity(args.to, { Body = true }), items.named(args)
  actions.demand(body.owner ~= player, "You have it already.")
  players.reach(player, body.pos)
  items.move(player.items, body.owner.items, goods, tuning.PACK_ROOM)
  host.tell(body.owner, ("%s gives you %s."):format(player.name, items.describe(goods)))
  return ("You give %s to %s."):format(items.describe(goods), body.owner.name)
end)

actions.define("gather", function(player, args)
  local deposit = actions.entity(args.from, { Deposit = true })
  players.reach(player, deposit.pos)
  players.swing(player)
  local most = math.min(tuning.GATHERED * (player.items.axe and 2 or 1), players.room(player))
  local says = takeFrom(deposit, player, items.upTo(deposit.items, most))
  if #deposit.items == 0 then net.despawn(deposit) end
  return says
end)

---Gives a player goods. What does not fit in their pack lands at their feet.
---@param player net.Player
---@param goods Stock
function containers.refund(player, goods)
  local rest, carried = net.copy(goods), items.upTo(goods, players.room(player))
  items.move(rest, player.items, carried, tuning.PACK_ROOM)
  containers.leave("Pile", player.body.pos, rest)
end

-- A day's bags could outnumber the session's timers. They come oldest first, so a look at the first
-- is all that this usually costs.
host.every(1, function()
  for type in pairs(LOOSE) do
    for each in net.each(type) do
      if each.expiresAt > net.clock() then break end
      ledger.spent(each.items)
      net.despawn(each)
    end
  end
end)

return containers
