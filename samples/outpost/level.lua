-- The valley as it is before anyone has played. Every machine makes it from this file, and a save
-- holds only what differs. It finds each thing by its key, so a key must never change its meaning.
local grid = require("rules.grid")
local tuning = require("tuning")

local CAMP = {
  "#######       T  ",
  "#C   ?#          ",
  "#     #         T",
  "### ###          ",
  "                 ",
  "        +        ",
  "                 ",
  "  V           O  ",
}
local MIDDLE = { x = 9, y = 6 } -- The spawn point's place in that picture.
local SUPPLIES, TREASURE = { fuel = 3, roast = 2 }, { spear = 1, axe = 1 }
local WILDS_SPACING = 16

local entities = {}

local function tree(pos) return { "Deposit", { pos = pos, items = { wood = 1000 } } } end
local function rock(pos) return { "Deposit", { pos = pos, items = { stone = 1000 } } } end

---@return string? key
---@return net.Authored?
local function furnish(camp, sign, x, y)
  local pos, place = { camp.x + x, camp.y + y }, ("%d,%d"):format(x, y)
  if sign == "#" then return "wall " .. place, { "HouseWall", { pos = pos } } end
  if sign == "T" then return "tree " .. place, tree(pos) end
  if sign == "O" then return "rock " .. place, rock(pos) end
  if sign == "C" then return "chest", { "Chest", { pos = pos, items = SUPPLIES } } end
  if sign == "?" then return "cache", { "Cache", { pos = pos, items = TREASURE } } end
  if sign == "V" then return "truck", { "Truck", { pos = pos, keyBox = camp.name .. " chest" } } end
end

for _, camp in ipairs(grid.CAMPS) do
  for row, line in ipairs(CAMP) do
    for column, sign in line:gmatch("()(%S)") do
      local key, entity = furnish(camp, sign, column - MIDDLE.x, row - MIDDLE.y)
      if key then entities[camp.name .. " " .. key] = entity end
    end
  end
end

-- One tree or rock in each square of the wilds, placed by arithmetic that is the same everywhere.
local squares = tuning.RADIUS // WILDS_SPACING
for i = -squares, squares - 1 do
  for j = -squares, squares - 1 do
    local scatter = (i * 73856093 ~ j * 19349663) % 1000003
    local x = i * WILDS_SPACING + scatter % WILDS_SPACING
    local y = j * WILDS_SPACING + scatter // WILDS_SPACING % WILDS_SPACING
    local pos = { x = x, y = y }
    if grid.distance(pos, grid.nearestCamp(pos)) > 12 then
      entities[("wilds %d,%d"):format(i, j)] = (scatter % 3 == 0 and rock or tree)(pos)
    end
  end
end

net.level("valley", entities)

return entities
