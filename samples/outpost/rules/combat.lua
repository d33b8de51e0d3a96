-- Blows, and death.
local actions = require("rules.actions")
local containers = require("rules.containers")
local crafting = require("rules.crafting")
local grid = require("rules.grid")
local host = require("rules.host")
local items = require("rules.items")
local players = require("rules.players")
local tuning = require("tuning")

net.playerData { deaths = { "int", lifetime = "permanent", audience = "owner" } }

-- A house is a wall for each cell. A save holds only those that have been struck.
net.type("HouseWall", {
  pos = grid.position(),
  health = { "int", default = 200 },
}, { lifetime = "permanent" })
grid.fixture("HouseWall")

local combat = {}

-- The commit is what keeps a crash from bringing anyone back to life.
local function die(player, cause)
  local goods = crafting.abandon(player)
  items.add(goods, player.items)
  containers.leave("Bag", player.body.pos, goods, player.name)
  player.items, player.health, player.deaths = {}, 0, player.deaths + 1
  players.disembody(player)
  net.commit()
  host.tell(player, "You were killed by " .. cause .. ".")
end

---@param player net.Player One who has a body.
---@param damage integer
---@param cause string
---@return boolean died
function combat.hurt(player, damage, cause)
  player.health = math.max(player.health - damage, 0)
  if player.health == 0 then die(player, cause) end
  return player.health == 0
end

---What a blow does, by the type that is struck. Other modules add theirs.
---@type table<string, fun(target: net.Entity, damage: integer, by: net.Player): string, boolean?>
combat.targets = {}

function combat.targets.Body(body, damage, by)
  local victim = body.owner
  actions.demand(victim ~= by, "That is you.")
  if combat.hurt(victim, damage, by.name) then
    return "You kill " .. victim.name .. ".", actions.COMMIT
  end
  host.tell(victim, by.name .. " hits you.")
  return "You hit " .. victim.name .. "."
end

function combat.targets.HouseWall(wall, damage)
  wall.health = wall.health - damage
  if wall.health > 0 then return "The wall cracks." end
  net.despawn(wall)
  return "The wall falls."
end

local function damageOf(player)
  local best = tuning.DAMAGE.fist
  for item in pairs(player.items) do best = math.max(best, tuning.DAMAGE[item] or 0) end
  return best
end

actions.define("attack", function(player, args)
  local target = actions.entity(args.target, combat.targets)
  players.reach(player, target.pos)
  players.swing(player)
  return combat.targets[target.type](target, damageOf(player), player)
end)

actions.define("giveUp", function(player)
  players.alive(player)
  die(player, "despair")
  return "You give up.", actions.COMMIT
end)

return combat
