-- What a bot's chores are made of. Each takes time, and yields once a tick until it is done.
-- The world changes meanwhile, so an entity may be gone when one returns.
local grid = require("rules.grid")
local tuning = require("tuning")

local hands = {}

local STUCK_SECONDS = 0.6

---@param seconds number
function hands.wait(seconds)
  local ends = net.now() + seconds
  repeat coroutine.yield() until net.now() >= ends
end

---@param name string
---@param args? table
---@return boolean done
function hands.ask(name, args)
  local done
  net.rpc(name, args, { reply = function(ok, reply, outcome)
    done = ok and not reply.refused
    if not done then return end
    local saved = reply.saved and outcome == "confirmed"
    print(("%s %d: %s"):format(saved and "committed" or "deed", reply.deed, reply.says))
  end })
  repeat coroutine.yield() until done ~= nil
  return done
end

---Walks straight there, and steps aside when it gets stuck.
---@param place Place?
---@param within number
---@return boolean arrived
function hands.walkTo(place, within)
  local body = net.me().body
  if not (place and body) then return false end
  local last, movedAt, detours = body.pos, net.now(), 0
  body.goal = place
  while net.exists(body) and detours < 4 do
    local pos = body.pos
    if grid.distance(pos, place) <= within then
      body.goal = pos
      return true
    elseif grid.distance(pos, last) > 0.5 then
      last, movedAt = pos, net.now()
    elseif net.now() - movedAt > STUCK_SECONDS then
      body.goal = { pos.x + math.random(-8, 8), pos.y + math.random(-8, 8) }
      hands.wait(STUCK_SECONDS)
      if net.exists(body) then body.goal = place end
      movedAt, detours = net.now(), detours + 1
    end
    hands.wait(0.05)
  end
  return false
end

---Walks up to the nearest such thing.
---@param type string
---@param accepts? fun(entity: net.Entity): any
---@param furthest? number
---@return net.Entity?
function hands.visit(type, accepts, furthest)
  local body = net.me().body
  if not body then return nil end
  local entity, distance = grid.nearest(body.pos, { type }, accepts)
  if not entity or distance > (furthest or math.huge) then return nil end
  return hands.walkTo(entity.pos, tuning.REACH * 0.75) and net.exists(entity) and entity or nil
end

return hands
