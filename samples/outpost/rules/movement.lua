-- The host moves each body towards the goal that its owner has written.
local grid = require("rules.grid")
local host = require("rules.host")
local trucks = require("rules.trucks")
local tuning = require("tuning")

local LONGEST_STEP = 0.9 -- So that no tick rate lets anyone jump a wall.

local function move(body, dt)
  local from, goal = body.pos, body.goal
  local distance = grid.distance(from, goal)
  if distance < 0.01 then return end
  local truck = body.truck
  local range = truck and math.min(tuning.DRIVE_SPEED * dt, truck.fuel) or tuning.WALK_SPEED * dt
  local share = math.min(range, distance, LONGEST_STEP) / distance
  local x, y = grid.step(from.x, from.y, (goal.x - from.x) * share, (goal.y - from.y) * share)
  local to = { x = x, y = y }
  body.pos, body.owner.spot = to, grid.cell(to)
  if truck then trucks.carry(truck, to, grid.distance(from, to)) end
end

host.on("tick", function(dt)
  for body in net.each("Body") do
    trucks.checkDriver(body)
    move(body, dt)
  end
end)
