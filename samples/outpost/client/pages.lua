-- The screens of text. Each returns lines, and a line is a string or { string, colour }.
local building = require("rules.building")
local commands = require("client.commands")
local controls = require("client.controls")
local grid = require("rules.grid")
local items = require("rules.items")
local squads = require("rules.squads")
local tuning = require("tuning")

local pages = {}

---@alias Line string|{ [1]: string, [2]: net.Colour }

local function listStock(lines, stock)
  for item, count in pairs(stock) do lines[#lines + 1] = ("%5d %s"):format(count, item) end
end

local function titleOf(thing)
  if thing.type == "Site" then return "pay for the " .. thing.blueprint end
  if thing.type == "Deposit" then return "gather" end
  if thing.type == "Piece" then return "empty the " .. thing.blueprint end
  if thing.type == "Bag" then
    return ("%s's bag, %d h"):format(thing.label, math.ceil((thing.expiresAt - net.clock()) / 3600))
  end
  return "empty the " .. thing.type:lower()
end

local function describeUsable(lines)
  local thing = controls.usable()
  if not thing then return end
  lines[#lines + 1] = { "e: " .. titleOf(thing), "green" }
  if thing.type == "Truck" then
    local lock = thing.locked and "locked" or "open"
    lines[#lines + 1] = ("%s, %.0f m of fuel"):format(lock, thing.fuel)
  end
  listStock(lines, thing.type == "Site" and building.owed(thing) or thing.items)
end

---Beside the map.
---@return Line[]
function pages.panel()
  local me = net.me()
  local squad, cell = squads.of(me), grid.cell(me.spot)
  local colour = me.health > 30 and "plain" or "red"
  local lines = {
    { me.name .. (squad and " of " .. squad.name or ""), "bold" },
    { ("health %d   at %d, %d"):format(me.health, cell.x, cell.y), colour },
  }
  if me.health == 0 then lines[#lines + 1] = { "You are dead. r: respawn", "red" } end
  if me.body and me.body.truck then lines[#lines + 1] = { "driving", "blue" } end
  if #me.queue > 0 then
    local left = math.max(me.craftedAt - net.clock(), 0)
    lines[#lines + 1] = ("making %s, %.0f s (%d)"):format(me.queue[1], left, #me.queue)
  end
  local upload = commands.upload()
  if upload then lines[#lines + 1] = ("logo: %d%%"):format(upload.done * 100 // upload.size) end
  lines[#lines + 1] = { ("pack %d/%d"):format(items.total(me.items), tuning.PACK_ROOM), "bold" }
  listStock(lines, me.items)
  describeUsable(lines)
  return lines
end

---@param rows integer
---@return Line[]
function pages.squad(rows)
  local me, lines = net.me(), {}
  for squad in net.each("Squad") do
    if squad.invited[me] then lines[#lines + 1] = { "You may: accept " .. squad.name, "green" } end
  end
  local squad = squads.of(me)
  if not squad then return { "You have no squad. Type: found NAME", table.unpack(lines) } end
  lines[#lines + 1] = { squad.name, "bold" }
  local logo = squad.logo
  if logo then lines[#lines + 1] = ("  logo     %d by %d"):format(logo.width, logo.height) end
  for player, member in pairs(squad.members) do
    local away = net.exists(player) and "" or " (away)"
    lines[#lines + 1] = ("  %-8s %s%s"):format(member.rank, member.name, away)
  end
  for _, name in pairs(squad.invited) do lines[#lines + 1] = "  invited  " .. name end
  for number = squad.lastEvent or 0, 1, -1 do
    if #lines >= rows or not squad.events[number] then break end
    lines[#lines + 1] = { squad.events[number], "dim" }
  end
  return lines
end

local function inColumns(lines, texts, across)
  for first = 1, #texts, across do
    local row, cell = "", "%-" .. 80 // across .. "s"
    for i = first, first + across - 1 do row = row .. cell:format(texts[i] or "") end
    lines[#lines + 1] = row
  end
end

local function priceList(list)
  local texts = {}
  for name, entry in pairs(list) do
    local beside = entry.on and "; beside a " .. entry.on or ""
    texts[#texts + 1] = ("%s: %s%s"):format(name, items.describe(entry.cost), beside)
  end
  return texts
end

---@return Line[]
function pages.help()
  local lines = {
    "/\\ tree  () rock  [= chest  ? cache  * pile  & bag  <> site  oo truck  + camp",
    "d deer  w wolf  @ player  ## house  :: floor  [] wall  _ where you would build",
    { "Commands, after Enter", "bold" },
  }
  inColumns(lines, commands.usage, 4)
  lines[#lines + 1] = { "Recipes", "bold" }
  inColumns(lines, priceList(tuning.RECIPES), 3)
  lines[#lines + 1] = { "Blueprints, which need a squad. Pay with e.", "bold" }
  inColumns(lines, priceList(tuning.BLUEPRINTS), 2)
  return lines
end

return pages
