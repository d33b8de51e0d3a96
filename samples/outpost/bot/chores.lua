-- What a bot does. It knows only what a player would be sent, and asks as a player would.
local building = require("rules.building")
local grid = require("rules.grid")
local hands = require("bot.hands")
local items = require("rules.items")
local players = require("rules.players")
local squads = require("rules.squads")
local tuning = require("tuning")

local ask, visit = hands.ask, hands.visit

local NEARBY = 25
local MOST_PIECES = 12

---@type table<string, fun(me: net.Player)>
local chores = {}

local function pick(table_)
  local keys = {}
  for key in pairs(table_) do keys[#keys + 1] = key end
  return #keys > 0 and keys[math.random(#keys)] or nil
end

---Some of one of the items, as a request names it.
local function someOf(stock)
  local item = pick(stock)
  return { item = item, count = item and math.random(stock[item]) }
end

local function fetch(item)
  local deposit = visit("Deposit", function(each) return each.items[item] end)
  for _ = 1, deposit and 3 or 0 do
    if not ask("gather", { from = deposit }) then return end
    hands.wait(tuning.SWING_SECONDS)
  end
end

local function acquire(me, goods)
  for item, count in pairs(goods) do
    local lacking = count - (me.items[item] or 0)
    local recipe = tuning.RECIPES[item]
    if lacking > 0 and not recipe then fetch(item) end
    for _ = 1, recipe and lacking or 0 do
      acquire(me, recipe.cost)
      if ask("craft", { item = item }) then hands.wait(recipe.seconds / tuning.CRAFT_SPEED) end
    end
  end
end

function chores.roam()
  local edge = tuning.RADIUS
  hands.walkTo({ x = math.random(-edge, edge), y = math.random(-edge, edge) }, 2)
end

function chores.gather()
  fetch(pick { wood = true, stone = true })
end

function chores.craft(me)
  local item = pick { plank = true, axe = true, spear = true, fuel = true }
  acquire(me, tuning.RECIPES[item].cost)
  ask("craft", { item = item })
end

function chores.trade(me)
  local other = visit("Body", function(body) return body.owner ~= me end, NEARBY)
  local args = someOf(me.items)
  args.to = other
  if other then ask("give", args) end
end

function chores.store(me)
  local chest = visit("Chest", nil, NEARBY)
  if not chest then return end
  local putting = math.random() < 0.5
  local args = someOf(putting and me.items or chest.items)
  args.into, args.from = chest, chest
  ask(putting and "put" or "take", args)
end

function chores.drop(me)
  ask("drop", someOf(me.items))
end

function chores.loot()
  for _, type in ipairs { "Bag", "Cache", "Pile" } do
    local found = visit(type, nil, NEARBY)
    if found then return ask("take", { from = found }) end
  end
end

function chores.hunt(me)
  for _ = 1, 6 do
    local prey = visit("Creature", nil, NEARBY)
    if not prey then break end
    ask("attack", { target = prey })
  end
  if me.items.meat then ask("eat", { item = "meat" }) end
end

local function ownedBy(me, blueprint)
  return function(entity)
    return entity.squad == squads.of(me) and (not blueprint or entity.blueprint == blueprint)
  end
end

local function plan(me)
  local name = pick(tuning.BLUEPRINTS)
  local on = tuning.BLUEPRINTS[name].on
  local support = on and visit("Piece", ownedBy(me, on), NEARBY)
  if not me.body then return end
  local cell = grid.cell((support or me.body).pos)
  local x, y = cell.x + math.random(-1, 1), cell.y + math.random(-1, 1)
  ask("plan", { blueprint = support and name or "floor", x = x, y = y })
end

local function enlist(me)
  for squad in net.each("Squad") do
    if squad.invited[me] and not squads.of(me) then return ask("accept", { squad = squad }) end
  end
  if not squads.of(me) then ask("found", { name = "Bots " .. math.random(1000000) }) end
end

function chores.recruit(me)
  enlist(me)
  local present = net.players()
  ask("invite", { player = present[math.random(#present)] })
end

function chores.desert()
  ask("leaveSquad")
end

function chores.build(me)
  enlist(me)
  local count = 0
  for piece in net.each("Piece") do count = count + (ownedBy(me)(piece) and 1 or 0) end
  if count >= MOST_PIECES then return chores.demolish(me) end
  if not visit("Site", nil, NEARBY) then plan(me) end
  local site = visit("Site", nil, NEARBY)
  if not site then return end
  ask("pay", { site = site })
  if not net.exists(site) then return end
  acquire(me, building.owed(site))
  hands.walkTo(site.pos, tuning.REACH * 0.75)
  if math.random() < 0.1 or not ask("pay", { site = site }) then ask("cancel", { site = site }) end
end

function chores.demolish(me)
  local piece = visit("Piece", ownedBy(me), NEARBY)
  if piece then ask("demolish", { piece = piece }) end
end

function chores.drive(me)
  local truck = visit("Truck", nil, NEARBY)
  if not truck then return end
  if me.items[truck.key] then ask(math.random() < 0.5 and "lock" or "unlock", { truck = truck }) end
  if me.items.fuel then ask("refuel", { truck = truck }) end
  if not (hands.walkTo(truck.pos, 0.1) and ask("drive", { truck = truck })) then return end
  chores.roam()
  ask("park")
end

function chores.brawl(me)
  for _ = 1, 4 do
    local other = visit("Body", function(body) return body.owner ~= me end, NEARBY)
    if not (other and ask("attack", { target = other })) then return end
    hands.wait(tuning.SWING_SECONDS)
  end
end

function chores.lighten(me)
  while players.room(me) < 30 and items.total(me.items) > 0 and ask("drop", someOf(me.items)) do
    hands.wait(0)
  end
end

function chores.giveUp()
  ask("giveUp")
end

return chores
