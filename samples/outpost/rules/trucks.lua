-- Trucks. The key starts one and works its lock. A squad's lock names no people: it asks who is in
-- the squad at the moment of each use.
local actions = require("rules.actions")
local containers = require("rules.containers")
local grid = require("rules.grid")
local host = require("rules.host")
local items = require("rules.items")
local ledger = require("rules.ledger")
local players = require("rules.players")
local squads = require("rules.squads")
local tuning = require("tuning")

net.type("Truck", {
  pos = grid.position(),
  fuel = { "float", precision = 1 }, -- The metres that it can still go.
  items = items.field(),
  key = "string", -- The item that fits; empty until the lock has been rolled.
  keyBox = { "entity", audience = "host" }, -- Where the level has that item start.
  locked = "bool",
  squad = "entity", -- Whom the lock lets in.
}, { lifetime = "permanent" })

table.insert(squads.property, "Truck")

local trucks = {}

local function unusedKey()
  local key = "key-" .. math.random(1000, 9999)
  for truck in net.each("Truck") do
    if truck.key == key then return unusedKey() end
  end
  return key
end

-- The result is saved, so no restart gives anyone another try. A load rolls only for a truck that
-- a newer build has added.
local function rollLocks()
  for truck in net.each("Truck") do
    if truck.key == "" then
      truck.key, truck.locked = unusedKey(), math.random() < tuning.LOCKED_CHANCE
      items.add(truck.keyBox.items, { [truck.key] = 1 })
      ledger.made { [truck.key] = 1 }
      net.commit()
    end
  end
end
net.on("created", rollLocks)
net.on("loaded", rollLocks)

local function admits(truck, player)
  return not truck.locked or (truck.squad ~= nil and truck.squad == squads.of(player))
end

local function demandEntry(truck, player)
  actions.demand(admits(truck, player), "It is locked.")
end

containers.kinds.Truck = { room = function() return tuning.TRUCK_ROOM end, guard = demandEntry }

local function approach(player, value)
  local truck = actions.entity(value, { Truck = true })
  players.reach(player, truck.pos)
  return truck
end

local function demandKey(truck, player)
  actions.demand(player.items[truck.key], "That takes %s.", truck.key)
end

actions.define("lock", function(player, args)
  local truck = approach(player, args.truck)
  demandKey(truck, player)
  truck.locked, truck.squad = true, squads.of(player)
  return truck.squad and "It is locked to all but your squad." or "It is locked."
end)

actions.define("unlock", function(player, args)
  local truck = approach(player, args.truck)
  demandKey(truck, player)
  truck.locked, truck.squad = false, nil
  return "It is unlocked."
end)

actions.define("refuel", function(player, args)
  local truck = approach(player, args.truck)
  demandEntry(truck, player)
  items.remove(player.items, { fuel = 1 })
  ledger.spent { fuel = 1 }
  truck.fuel = truck.fuel + tuning.METRES_PER_FUEL
  actions.demand(truck.fuel <= tuning.TANK_METRES, "The tank is full.")
  return ("It has fuel for %.0f m."):format(truck.fuel)
end)

-- A key that is left in the cargo serves whoever can get in.
local function mayDrive(truck, player)
  return admits(truck, player) and (player.items[truck.key] or truck.items[truck.key])
end

actions.define("drive", function(player, args)
  local truck = approach(player, args.truck)
  demandEntry(truck, player)
  actions.demand(mayDrive(truck, player), "That takes %s.", truck.key)
  actions.demand(not player.body.truck, "You are driving already.")
  for body in net.each("Body") do actions.demand(body.truck ~= truck, "It has a driver.") end
  local apart = grid.distance(grid.cell(player.body.pos), grid.cell(truck.pos))
  actions.demand(apart == 0, "Step onto it first.")
  player.body.truck = truck
  return truck.fuel > 0 and "The engine starts." or "You get in, but the tank is empty."
end)

actions.define("park", function(player)
  actions.demand(players.alive(player).truck, "You are not driving.")
  player.body.truck = nil
  return "You get out."
end)

---Puts out a driver who has lost the key, or their place in the squad.
---@param body net.Entity
function trucks.checkDriver(body)
  if body.truck and not mayDrive(body.truck, body.owner) then
    body.truck = nil
    host.tell(body.owner, "You may no longer drive this truck.")
  end
end

---@param truck net.Entity
---@param to Place
---@param metres number
function trucks.carry(truck, to, metres)
  truck.pos, truck.fuel = to, math.max(truck.fuel - metres, 0)
end

return trucks
