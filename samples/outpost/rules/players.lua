-- A player is a record, which is saved, and a body, which lasts only while they are here and alive.
-- All that must outlive a logout or a crash is written to the record as it happens.
local actions = require("rules.actions")
local grid = require("rules.grid")
local host = require("rules.host")
local items = require("rules.items")
local ledger = require("rules.ledger")
local tuning = require("tuning")

net.playerData {
  items = items.field("owner"),
  health = { "int", default = tuning.HEALTH, lifetime = "permanent", audience = "owner" },
  spot = { "vec2", precision = 1, lifetime = "permanent", audience = "owner" },
  body = { "entity", audience = "owner" },
}

net.type("Body", {
  pos = grid.position(),
  -- The owner only says where it wants to go. The host does the walking, so reach means something.
  goal = {
    "vec2", precision = 0.05, min = -2 * tuning.RADIUS, max = 2 * tuning.RADIUS,
    writer = "owner", audience = "owner",
  },
  truck = "entity",
  restedAt = { "float", audience = "host" },
})

local players = {}

local function embody(player, place)
  player.spot = place
  player.body = net.spawn("Body", { pos = place, goal = place }, { owner = player })
  net.setViewpoints(player)
end

---Takes the body away. The player goes on seeing the place.
---@param player net.Player
function players.disembody(player)
  if player.body then net.despawn(player.body) end
  net.setViewpoints(player, player.spot)
end

host.on("playerJoined", function(player)
  local spot = player.spot
  if player.health == 0 then
    players.disembody(player)
  elseif grid.isBlocked(spot.x, spot.y) then
    embody(player, grid.nearestCamp(spot))
    host.tell(player, "Something stands where you were, so you start at a camp.")
  else
    embody(player, spot)
  end
end)

actions.define("respawn", function(player)
  actions.demand(player.health == 0, "You are alive.")
  player.health = tuning.HEALTH
  embody(player, grid.nearestCamp(player.spot))
  return "You wake at a camp."
end)

---Refuses the action of a player who is dead.
---@param player net.Player
---@return net.Entity body
function players.alive(player)
  return actions.demand(player.body, "You are dead.")
end

---Refuses the action unless the player can touch that place, by the host's own reckoning.
---@param player net.Player
---@param place Place
function players.reach(player, place)
  local pos = players.alive(player).pos
  actions.demand(grid.distance(pos, place) <= tuning.REACH, "That is out of reach.")
  actions.demand(grid.isClear(pos, place), "Something is in the way.")
end

---Refuses the action if it comes too soon after the last blow.
---@param player net.Player
function players.swing(player)
  local body = players.alive(player)
  actions.demand(net.clock() >= body.restedAt, "Not so fast.")
  body.restedAt = net.clock() + tuning.SWING_SECONDS
end

---@param player net.Player
---@return integer
function players.room(player)
  return tuning.PACK_ROOM - items.total(player.items)
end

actions.define("eat", function(player, args)
  players.alive(player)
  local healing = actions.demand(tuning.HEALING[args.item], "That would do you no good.")
  items.remove(player.items, { [args.item] = 1 })
  ledger.spent { [args.item] = 1 }
  player.health = math.min(player.health + healing, tuning.HEALTH)
  return "You feel better."
end)

return players
