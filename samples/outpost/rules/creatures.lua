-- Deer and wolves. They are not saved, so a commit does not write thousands of rows; the valley is
-- stocked again after a load. Their velocities are fields, so a takeover does not stop them.
local combat = require("rules.combat")
local containers = require("rules.containers")
local grid = require("rules.grid")
local host = require("rules.host")
local ledger = require("rules.ledger")
local tuning = require("tuning")

local RADIUS, SPECIES = tuning.RADIUS, tuning.SPECIES
local BIRTHS_PER_TICK = 20
local TURN_CHANCE = 0.3 -- Each second.
local CAMP_SAFETY = 12 -- Wolves leave alone whoever is this near a camp.

net.type("Creature", {
  pos = grid.position(),
  species = { "enum", values = { "deer", "wolf" } },
  health = "int",
  velocity = { "vec2", precision = 0.01, audience = "host" },
})

function combat.targets.Creature(creature, damage)
  local species = creature.species
  creature.health = creature.health - damage
  if creature.health > 0 then return "You hit the " .. species .. "." end
  containers.leave("Pile", creature.pos, SPECIES[species].drops)
  ledger.made(SPECIES[species].drops)
  net.despawn(creature)
  return "You kill the " .. species .. "."
end

local function wander(creature)
  local angle, speed = math.random() * 2 * math.pi, SPECIES[creature.species].speed
  creature.velocity = { math.cos(angle) * speed, math.sin(angle) * speed }
end

local function restock()
  for _ = 1, math.min(tuning.CREATURES - net.count("Creature"), BIRTHS_PER_TICK) do
    local x, y = math.random(-RADIUS, RADIUS), math.random(-RADIUS, RADIUS)
    local species = math.random() < tuning.WOLF_SHARE and "wolf" or "deer"
    if not grid.isBlocked(x, y) then
      local health = SPECIES[species].health
      wander(net.spawn("Creature", { pos = { x, y }, species = species, health = health }))
    end
  end
end

local function isPrey(body)
  return not body.truck and grid.distance(body.pos, grid.nearestCamp(body.pos)) > CAMP_SAFETY
end

---@return boolean hunting
local function hunt(wolf)
  local from = wolf.pos
  local body, distance = grid.nearest(from, { "Body" }, isPrey)
  if not body or distance > tuning.WOLF_SIGHT then return false end
  local to, pace = body.pos, math.min(SPECIES.wolf.speed / math.max(distance, 1), 1)
  wolf.velocity = { (to.x - from.x) * pace, (to.y - from.y) * pace }
  if distance <= tuning.REACH and grid.isClear(from, to) then
    combat.hurt(body.owner, SPECIES.wolf.bite, "a wolf")
  end
  return true
end

local function think(creature)
  if creature.species == "wolf" and hunt(creature) then return end
  if math.random() < TURN_CHANCE then wander(creature) end
end

-- All of them in an array, for net.getMany. It is a cache, and is dropped whenever it may be stale.
local herd ---@type net.Entity[]?
local places, velocities = {}, {}

local function noteChange(entity)
  if entity.type == "Creature" then herd = nil end
end
net.on("spawned", noteChange)
net.on("despawned", noteChange)
net.on("hostChanged", function() herd = nil end)

local function roam(dt)
  net.getMany(herd, "pos", places)
  net.getMany(herd, "velocity", velocities)
  local step = grid.step
  for i = 1, #places, 2 do
    local j = i + 1
    places[i], places[j] = step(places[i], places[j], velocities[i] * dt, velocities[j] * dt)
  end
  net.setMany(herd, "pos", places)
end

host.on("tick", function(dt)
  if not herd then
    herd = {}
    for creature in net.each("Creature") do herd[#herd + 1] = creature end
  end
  roam(dt)
  -- Each thinks once a second, and they take turns so that no tick has them all.
  local ticksPerSecond = math.floor(1 / dt + 0.5)
  for i = net.tick() % ticksPerSecond + 1, #herd, ticksPerSecond do think(herd[i]) end
  restock()
end)
