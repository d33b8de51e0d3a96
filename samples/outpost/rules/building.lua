-- A building starts as a site, which only its squad is sent. Once paid for, it becomes a piece.
local actions = require("rules.actions")
local containers = require("rules.containers")
local grid = require("rules.grid")
local items = require("rules.items")
local ledger = require("rules.ledger")
local players = require("rules.players")
local squads = require("rules.squads")
local tuning = require("tuning")

local BLUEPRINTS = tuning.BLUEPRINTS
local CAMP_CLEARANCE = 3 -- So that a spawn point is never blocked.

net.type("Site", {
  pos = grid.position(),
  blueprint = "string",
  squad = "entity",
  group = { "string", group = true },
  support = { "entity", parent = true },
  items = items.field(), -- Paid so far.
}, { lifetime = "permanent", audience = "group" })

net.type("Piece", {
  pos = grid.position(),
  blueprint = "string",
  squad = "entity",
  support = { "entity", parent = true }, -- Despawning a parent takes its children along.
  items = items.field(), -- In a crate.
}, { lifetime = "permanent" })

grid.fixture("Piece", function(piece) return BLUEPRINTS[piece.blueprint].solid end)
table.insert(squads.property, "Site")
table.insert(squads.property, "Piece")

containers.kinds.Piece = {
  room = function(piece) return BLUEPRINTS[piece.blueprint].room or 0 end,
  guard = function(piece, player)
    actions.demand(piece.squad == squads.of(player), "That is another squad's.")
  end,
}

local building = {}

local function findSupport(squad, cell, blueprint)
  for dx = -1, 1 do
    for dy = -1, 1 do
      local piece = grid.fixtureAt { x = cell.x + dx, y = cell.y + dy }
      local ours = piece and piece.type == "Piece" and piece.squad == squad
      if ours and piece.blueprint == blueprint then return piece end
    end
  end
end

-- Other squads' sites are no obstacle, since a refusal would give them away.
local function demandFreeCell(squad, cell)
  local taken = grid.fixtureAt(cell) or grid.isBlocked(cell.x, cell.y)
  actions.demand(not taken, "That spot is taken.")
  local fromCamp = grid.distance(cell, grid.nearestCamp(cell))
  actions.demand(fromCamp > CAMP_CLEARANCE, "That is too near the camp.")
  local count = 0
  for site in net.each("Site") do
    if site.squad == squad then
      actions.demand(grid.distance(site.pos, cell) > 0.5, "There is a site there.")
      count = count + 1
    end
  end
  actions.demand(count < tuning.SQUAD_SITES, "A squad may have %d sites.", tuning.SQUAD_SITES)
end

actions.define("plan", function(player, args)
  local squad = squads.demandRank(player, "member")
  local blueprint = actions.demand(BLUEPRINTS[args.blueprint], "There is no such blueprint.")
  local cell = { x = args.x, y = args.y }
  actions.demand(math.type(cell.x) == "integer" and math.type(cell.y) == "integer", "No such cell.")
  players.reach(player, cell)
  demandFreeCell(squad, cell)
  local support = blueprint.on and findSupport(squad, cell, blueprint.on)
  actions.demand(support or not blueprint.on, "That goes beside your squad's %s.", blueprint.on)
  net.spawn("Site", {
    pos = cell, blueprint = args.blueprint, squad = squad, group = squad.group, support = support,
  })
  return squads.record(squad, "%s plans a %s.", player.name, args.blueprint)
end)

-- To an outsider who guesses its id, a site is just as if it were not there.
local function ownSite(player, value)
  local site = actions.entity(value, { Site = true })
  actions.entity(site.squad == squads.of(player) and site, { Site = true })
  players.reach(player, site.pos)
  return site
end

---@param site net.Entity
---@return Stock
function building.owed(site)
  local owed = {}
  for item, count in pairs(BLUEPRINTS[site.blueprint].cost) do
    items.add(owed, { [item] = count - (site.items[item] or 0) })
  end
  return owed
end

-- Pays as much as the player can.
actions.define("pay", function(player, args)
  local site, goods = ownSite(player, args.site), {}
  for item, count in pairs(building.owed(site)) do
    items.add(goods, { [item] = math.min(count, player.items[item] or 0) })
  end
  items.move(player.items, site.items, goods, math.maxinteger)
  local owed = building.owed(site)
  if next(owed) then
    actions.demand(next(goods), "It needs %s.", items.describe(owed))
    return "It still needs " .. items.describe(owed) .. "."
  end
  actions.demand(not grid.fixtureAt(site.pos), "Another squad has built there.")
  local squad, blueprint, support = site.squad, site.blueprint, site.support
  net.spawn("Piece", { pos = site.pos, blueprint = blueprint, squad = squad, support = support })
  net.despawn(site)
  return squads.record(squad, "%s builds a %s.", player.name, blueprint)
end)

-- What was paid into a site or stored in a crate comes back whole, and half of each piece's cost.
local function salvage(entity, goods)
  items.add(goods, entity.items)
  if entity.type == "Piece" then
    for item, count in pairs(BLUEPRINTS[entity.blueprint].cost) do
      items.add(goods, { [item] = count // 2 })
      ledger.spent { [item] = count - count // 2 }
    end
  end
  for _, child in ipairs(net.children(entity)) do salvage(child, goods) end
  return goods
end

local function tearDown(player, entity, verb)
  local goods = salvage(entity, {})
  squads.record(entity.squad, "%s %s a %s.", player.name, verb, entity.blueprint)
  net.despawn(entity)
  containers.refund(player, goods)
  return "You get back " .. items.describe(goods) .. "."
end

actions.define("cancel", function(player, args)
  return tearDown(player, ownSite(player, args.site), "cancels")
end)

actions.define("demolish", function(player, args)
  local piece = actions.entity(args.piece, { Piece = true })
  actions.demand(piece.squad == squads.demandRank(player, "officer"), "That is another squad's.")
  players.reach(player, piece.pos)
  return tearDown(player, piece, "demolishes")
end)

return building
