-- The keys that walk and act, and finding what the player means by "it".
local grid = require("rules.grid")
local log = require("client.log")
local tuning = require("tuning")

local controls = {}

local DIRECTIONS = {
  up = { x = 0, y = -1 }, down = { x = 0, y = 1 },
  left = { x = -1, y = 0 }, right = { x = 1, y = 0 },
}
DIRECTIONS.w, DIRECTIONS.s = DIRECTIONS.up, DIRECTIONS.down
DIRECTIONS.a, DIRECTIONS.d = DIRECTIONS.left, DIRECTIONS.right

local facing = DIRECTIONS.down

---The cell that the player faces.
---@return Place
function controls.ahead()
  local me = net.me()
  local cell = grid.cell(me.body and me.body.pos or me.spot)
  return { x = cell.x + facing.x, y = cell.y + facing.y }
end

---Of the things in reach, the nearest to the cell that the player faces.
---@param types string[]
---@param accepts? fun(entity: net.Entity): any
---@return net.Entity?
function controls.target(types, accepts)
  local body = net.me().body
  if not body then return nil end
  local pos = body.pos
  return (grid.nearest(controls.ahead(), types, function(entity)
    local near = entity ~= body and grid.distance(pos, entity.pos) <= tuning.REACH
    return near and grid.isClear(pos, entity.pos) and (not accepts or accepts(entity))
  end))
end

---@param entity net.Entity
---@return boolean
function controls.isOpenable(entity)
  return entity.type ~= "Piece" or tuning.BLUEPRINTS[entity.blueprint].room ~= nil
end

---What `e` would act on.
---@return net.Entity?
function controls.usable()
  local types = { "Pile", "Bag", "Cache", "Chest", "Piece", "Truck", "Deposit", "Site" }
  return controls.target(types, controls.isOpenable)
end

-- A terminal reports no releases, so each press moves the goal a cell. It stays near the body,
-- which therefore stops soon after the presses do.
local function walk(body, direction)
  local lead = body.truck and 6 or 3
  local from = grid.cell(body.goal)
  if grid.distance(from, body.pos) > lead + 1 then from = grid.cell(body.pos) end
  local to = { x = from.x + direction.x, y = from.y + direction.y }
  facing = direction
  if not grid.isBlocked(to.x, to.y) and grid.distance(to, body.pos) <= lead then body.goal = to end
end

local function use()
  local thing = controls.usable()
  if not thing then return log.say("There is nothing to use here.", "yellow") end
  if thing.type == "Site" then return log.ask("pay", { site = thing }) end
  log.ask(thing.type == "Deposit" and "gather" or "take", { from = thing })
end

local function attack()
  local target = controls.target { "Creature", "Body" } or controls.target { "HouseWall" }
  if not target then return log.say("There is nothing to hit here.", "yellow") end
  log.ask("attack", { target = target })
end

local restedAt = 0 -- A key that is held down repeats faster than anyone can swing.

---@param key string
function controls.press(key)
  local body = net.me().body
  if not body then
    if key == "r" then log.ask("respawn") end
  elseif DIRECTIONS[key] then
    walk(body, DIRECTIONS[key])
  elseif (key == "e" or key == "f") and net.now() >= restedAt then
    restedAt = net.now() + tuning.SWING_SECONDS * 1.1
    if key == "e" then use() else attack() end
  end
end

return controls
