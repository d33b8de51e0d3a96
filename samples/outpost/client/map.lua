-- Draws the valley round the player, two columns to a cell.
local controls = require("client.controls")
local grid = require("rules.grid")
local tuning = require("tuning")

local map = {}

local PIECES = { floor = "::", wall = "[]", crate = "[=", lamp = "i " }

-- Each gives a sign and a colour. Later types are drawn over earlier ones.
local LAYERS = {
  { "Piece", function(piece) return PIECES[piece.blueprint], "cyan" end },
  { "Site", function() return "<>", "magenta" end },
  { "HouseWall", function(wall) return wall.health > 100 and "##" or "%%", "plain" end },
  { "Deposit", function(deposit)
    if deposit.items.wood then return "/\\", "green" end
    return "()"
  end },
  { "Chest", function() return "[=", "yellow" end },
  { "Pile", function() return "* ", "yellow" end },
  { "Bag", function() return "& ", "yellow" end },
  { "Cache", function() return "? ", "yellow" end },
  { "Creature", function(creature)
    if creature.species == "wolf" then return "w", "red" end
    return "d"
  end },
  { "Truck", function() return "oo", "blue" end },
  { "Body", function(body) return "@", body.owner == net.me() and "inverse" or "bold" end },
}
local MOVING = { Creature = true, Truck = true, Body = true }

---@param texts net.Text[] Is added to.
---@param columns integer
---@param rows integer
function map.draw(texts, columns, rows)
  local me, width = net.me(), columns // 2
  local middle = grid.cell(me.body and net.drawn(me.body, "pos") or me.spot)
  local left, top = middle.x - width // 2, middle.y - rows // 2

  local function put(place, sign, colour)
    local cell = grid.cell(place)
    local x, y = cell.x - left, cell.y - top
    if x >= 0 and x < width and y >= 0 and y < rows then
      texts[#texts + 1] = { x * 2 + 1, y + 1, sign, colour or "plain" }
    end
  end

  for y = top, top + rows - 1 do
    for x = left, left + width - 1 do
      local outside = math.max(math.abs(x), math.abs(y)) > tuning.RADIUS
      local dotted = x % 4 == 0 and y % 4 == 0
      if outside or dotted then put({ x = x, y = y }, outside and "~~" or ".", "dim") end
    end
  end
  for _, camp in ipairs(grid.CAMPS) do put(camp, "+", "bold") end
  if me.body then put(controls.ahead(), "_", "dim") end
  for _, layer in ipairs(LAYERS) do
    for entity in net.each(layer[1]) do
      put(MOVING[layer[1]] and net.drawn(entity, "pos") or entity.pos, layer[2](entity))
    end
  end
end

return map
