-- Places, and what stands in each cell. The index is only a cache of the world: every machine keeps
-- its own, and builds it again whenever it is handed a different world.
local tuning = require("tuning")

local floor, RADIUS = math.floor, tuning.RADIUS

local grid = {}

---@alias Place { x: number, y: number }

local far = RADIUS * 3 // 5

---The spawn points. Newcomers start at the first.
grid.CAMPS = {
  { name = "middle", x = 0, y = 0 },
  { name = "north-west", x = -far, y = -far },
  { name = "north-east", x = far, y = -far },
  { name = "south-west", x = -far, y = far },
  { name = "south-east", x = far, y = far },
}

---The field for where an entity is.
---@return net.FieldOptions
function grid.position()
  return { "vec2", precision = 0.05, position = true }
end

---@param a Place
---@param b Place
---@return number
function grid.distance(a, b)
  local dx, dy = a.x - b.x, a.y - b.y
  return math.sqrt(dx * dx + dy * dy)
end

---@param place Place
---@return Place
function grid.cell(place)
  return { x = floor(place.x + 0.5), y = floor(place.y + 0.5) }
end

---@param place Place
---@return Place
function grid.nearestCamp(place)
  local best = grid.CAMPS[1]
  for _, camp in ipairs(grid.CAMPS) do
    if grid.distance(place, camp) < grid.distance(place, best) then best = camp end
  end
  return { x = best.x, y = best.y }
end

---The nearest entity of these types that this machine knows.
---@param place Place
---@param types string[]
---@param accepts? fun(entity: net.Entity): any
---@return net.Entity?
---@return number distance
function grid.nearest(place, types, accepts)
  local best, least = nil, math.huge
  for _, type in ipairs(types) do
    for entity in net.each(type) do
      local distance = grid.distance(place, entity.pos)
      if distance < least and (not accepts or accepts(entity)) then
        best, least = entity, distance
      end
    end
  end
  return best, least
end

local fixtureTypes = {} ---@type table<string, fun(entity: net.Entity): boolean?>
local fixtures, solid = {}, {} -- By the cell's key.

local function keyOf(x, y)
  return (x + 0.5) // 1 * 65536 + (y + 0.5) // 1
end

---Declares that entities of this type never move, and have a cell to themselves.
---@param type string
---@param isSolid? fun(entity: net.Entity): boolean? By default they all are.
function grid.fixture(type, isSolid)
  fixtureTypes[type] = isSolid or function() return true end
end

local function enter(entity)
  local isSolid = fixtureTypes[entity.type]
  if not isSolid then return end
  local key = keyOf(entity.pos.x, entity.pos.y)
  fixtures[key], solid[key] = entity, isSolid(entity)
end

local function rebuild()
  fixtures, solid = {}, {}
  for type in pairs(fixtureTypes) do
    for entity in net.each(type) do enter(entity) end
  end
end

-- These come before `spawned`, and so may a `playerJoined` that needs the index.
for _, event in ipairs { "created", "loaded", "joined", "hostChanged" } do
  net.on(event, rebuild)
end
net.on("spawned", enter)
net.on("despawned", function(entity)
  if not fixtureTypes[entity.type] then return end
  local key = keyOf(entity.pos.x, entity.pos.y)
  if fixtures[key] == entity then fixtures[key], solid[key] = nil, nil end
end)

---@param place Place
---@return net.Entity?
function grid.fixtureAt(place)
  return fixtures[keyOf(place.x, place.y)]
end

---@param x number
---@param y number
---@return boolean
function grid.isBlocked(x, y)
  return solid[keyOf(x, y)] or x < -RADIUS or x > RADIUS or y < -RADIUS or y > RADIUS
end

-- Whoever has been built over can still walk out of that cell.
local function mayStep(x, y, toX, toY)
  local key = keyOf(toX, toY)
  if solid[key] and key ~= keyOf(x, y) then return false end
  return toX >= -RADIUS and toX <= RADIUS and toY >= -RADIUS and toY <= RADIUS
end

---Where a step of less than a cell ends. It slides along whatever is in the way.
---@return number x
---@return number y
function grid.step(x, y, dx, dy)
  if mayStep(x, y, x + dx, y + dy) then return x + dx, y + dy end
  if mayStep(x, y, x + dx, y) then return x + dx, y end
  if mayStep(x, y, x, y + dy) then return x, y + dy end
  return x, y
end

---Whether nothing solid stands between two places.
---@param from Place
---@param to Place
---@return boolean
function grid.isClear(from, to)
  local first, last = keyOf(from.x, from.y), keyOf(to.x, to.y)
  local steps = math.ceil(grid.distance(from, to) * 2)
  for step = 1, steps - 1 do
    local share = step / steps
    local key = keyOf(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share)
    if solid[key] and key ~= first and key ~= last then return false end
  end
  return true
end

return grid
