-- The game whose files lie beside this folder. Never edit it: the replay holds a hash of it.
-- `make` and `guest` play them into being. The other words check one, and print that it is whole.

local job = net.args[1]
local KEPT = { lifetime = "permanent", onLeave = "keep" }

net.shared { motto = { "string", lifetime = "permanent" } }
net.playerData { gold = { "int", lifetime = "permanent" } }
net.type("Chest", {
  open = "bool",
  serial = "int",
  exact = "float",
  rounded = { "float", precision = 0.25 },
  flat = "vec2",
  place = { "vec3", precision = 0.5, min = -100, max = 100 },
  lid = "angle",
  facing = "quat",
  wood = { "enum", values = { "oak", "ash", "elm" } },
  label = "string",
  blob = "bytes",
  lock = "entity",
  maker = "player",
  notches = { "list", of = "int" },
  slots = { "list", of = { item = "string", count = "int" } },
  byName = { "map", key = "string", of = "float" },
  byNumber = { "map", key = "int", of = "string" },
  byEntity = { "map", key = "entity", of = "bool" },
  byPlayer = { "map", key = "player", of = "int" },
  code = { "int", audience = "host" },
}, KEPT)
net.type("Lock", { pins = "int" }, KEPT)
net.type("Piece", { paint = "int" }, KEPT)
net.parts("Piece", { plank = { mass = 20 }, barrel = { mass = 12 }, rudder = { mass = 3 } })
net.type("Boxer", { steps = "int", score = "int" }, { mode = "rollback", onLeave = "keep" })
net.input { jab = { "int", min = 0, max = 7 } }

net.profile {
  xp = { "int", lifetime = "permanent", merge = "sum" },
  best = { "float", lifetime = "permanent", merge = "larger" },
  title = { "string", lifetime = "permanent" },
  skins = { "list", of = "string", lifetime = "permanent", merge = "union" },
}
net.stats { kills = { lifetime = "permanent" }, depth = { lifetime = "permanent", largest = true } }
net.achievements {
  slayer = { stat = "kills", threshold = 100 },
  legend = { stat = "kills", threshold = 1000 },
}
net.unlocks { axe = { achievement = "slayer" }, hat = { tag = "wizard" }, cape = { tag = "king" } }

local PROFILE = { xp = 1234, best = 9.75, title = "Zoë", skins = { "red", "teal" } }

local function chestValues(lock, ann, bob)
  return {
    open = true, serial = math.mininteger + 1, exact = 0.1, rounded = 2.75,
    flat = { x = 1.5, y = -1e300 }, place = { x = 1, y = -2.5, z = 99.5 }, wood = "elm",
    label = "Zoë's \"宝箱\"\n", blob = "\0\1\254\255", lock = lock, maker = bob, code = 4711,
    notches = { 3, -1, 1 << 40 },
    slots = { { item = "rope", count = 2 }, { item = "", count = 0 } },
    byName = { tar = 0.5, ["é"] = -8.0 }, byNumber = { [-7] = "low", [9] = "high" },
    byEntity = { [lock] = true }, byPlayer = { [ann] = 1, [bob] = 2 },
  }
end

local function expect(found, wanted, path)
  if type(wanted) ~= "table" or getmetatable(wanted) then
    return assert(found == wanted, ("%s is %s, not %s"):format(path, found, wanted))
  end
  for key, value in pairs(wanted) do expect(found[key], value, path .. "." .. tostring(key)) end
  for key in pairs(found) do assert(wanted[key] ~= nil, path .. " has " .. tostring(key)) end
end

local function expectNear(found, wanted, path)
  assert(math.abs(found - wanted) < 0.001, ("%s is %s, not %s"):format(path, found, wanted))
end

local function named(name)
  for _, player in ipairs(net.allPlayers()) do
    if player.name == name then return player end
  end
end

local function fill(ann, bob)
  net.shared.motto, ann.gold, bob.gold = "hold fast", 70, -5
  local chest = net.spawn("Chest", chestValues(net.spawn("Lock", { pins = 5 }), ann, bob),
    { owner = bob })
  chest.lid, chest.facing = 1.25, { 0, 0.6, 0, 0.8 }
  local plank, barrel = net.spawnPart("plank", { 4, 0, 0 }), net.spawnPart("barrel", { 5, 0, 0 })
  local rudder = net.spawnPart("rudder", { 4, 2, 0 })
  barrel.paint = 6
  net.editParts { { "weld", plank, barrel },
    { "hinge", plank, rudder, pivot = { 0, 1, 0 }, axis = { 1, 0, 0 } } }
  assert(io.open("raft.blueprint", "wb")):write((net.captureBlueprint(plank))):close()
  net.setInGroup("crew", bob, true)
  net.setTimer("tide", 3600)
  for name, value in pairs(PROFILE) do net.profile[name] = value end
  net.record("kills", 120)
  net.record("depth", 55)
  net.tag("wizard")
  net.logger("shop").warning("bought", { item = "épée", price = 3, rare = true })
  for _, player in ipairs { ann, bob } do net.spawn("Boxer", {}, { owner = player }) end
  net.startMatch()
end

local function checkRaft()
  local parts = {}
  for piece in net.each("Piece") do parts[net.part(piece).kind] = piece end
  expect(net.count("Piece"), 3, "pieces")
  expect(net.island(parts.plank).mass, 32, "the hull's mass")
  expect(net.island(parts.rudder).mass, 3, "the rudder's mass")
  expect(net.joint(parts.plank, parts.barrel).kind, "weld", "the barrel's joint")
  expect(net.joint(parts.plank, parts.rudder).kind, "hinge", "the rudder's joint")
  for kind, wanted in pairs { plank = { 4, 0 }, barrel = { 5, 0 }, rudder = { 4, 2 } } do
    local at, from = net.pose(parts[kind]), net.pose(parts.plank)
    local far = math.sqrt((at.x - from.x) ^ 2 + (at.y - from.y) ^ 2 + (at.z - from.z) ^ 2)
    expectNear(far, wanted[1] - 4 + wanted[2], kind .. "'s distance from the plank")
  end
  return parts
end

local checks = {}

function checks.world()
  local ann, bob, chest, lock = named("Ann"), named("Bob"), net.each("Chest")(), net.each("Lock")()
  expect({ #net.allPlayers(), net.count("Chest"), net.count("Lock") }, { 2, 1, 1 }, "counts")
  expect({ net.shared.motto, ann.gold, bob.gold, lock.pins }, { "hold fast", 70, -5, 5 }, "records")
  expect({ net.me(), chest.owner, net.groups(bob) }, { ann, bob, { "crew" } }, "players")
  for name, value in pairs(chestValues(lock, ann, bob)) do expect(chest[name], value, name) end
  expectNear(chest.lid, 1.25, "lid")
  for part, value in pairs { x = 0, y = 0.6, z = 0, w = 0.8 } do
    expectNear(chest.facing[part], value, "facing." .. part)
  end
  assert(net.timerLeft("tide") > 3000 and net.timerLeft("tide") < 3600)
  local parts = checkRaft()
  expect(parts.barrel.paint, 6, "paint")
  expectNear(net.pose(parts.plank).x, 4, "the plank's x")
  print("ids", ann.id, bob.id, chest.id, lock.id)
end

function checks.profile()
  for name, value in pairs(PROFILE) do expect(net.profile[name], value, name) end
  expect({ net.stat("kills"), net.stat("depth") }, { 120, 55 }, "stats")
  expect({ net.hasAchieved("slayer"), net.hasAchieved("legend") }, { true, false }, "achievements")
  expect({ net.hasUnlocked("axe"), net.hasUnlocked("hat"), net.hasUnlocked("cape") },
    { true, true, false }, "unlocks")
end

function checks.blueprint()
  local file <close> = assert(io.open("raft.blueprint", "rb"))
  local bytes = file:read("a")
  expect(net.blueprintNeeds(bytes, {}), { plank = 1, barrel = 1, rudder = 1 }, "needs")
  net.buildBlueprint(bytes, { 0, 0, 0 })
  checkRaft()
end

function checks.bans()
  local reasons = {}
  for _, ban in ipairs(net.bans()) do reasons[ban.id] = ban.reason end
  expect(reasons, { ["user:7"] = "spawn camping", ["user:8"] = "#1 tricheur, déjà" }, "bans")
end

local function printScores()
  local scores = {}
  for boxer in net.each("Boxer") do scores[#scores + 1] = boxer.steps .. ":" .. boxer.score end
  print("scores " .. table.concat(scores, " "))
end

net.on("input", function() return { jab = math.random(0, 7) } end)
net.step("Boxer", function(boxer, input)
  if boxer.steps == 90 then return end
  boxer.steps, boxer.score = boxer.steps + 1, (boxer.score * 31 + input.jab) % 1000003
end)
net.on("replayEnded", printScores)

local done = false
net.on("tick", function()
  if done or not net.isServer() then return end
  if checks[job] then
    checks[job]()
    print(job .. " is whole")
    done = true
    net.quit(0)
  elseif job == "make" and net.count("Chest") == 0 then
    if named("Bob") and net.exists(named("Bob")) then fill(net.me(), named("Bob")) end
  elseif job == "make" and net.match() and net.match().confirmedTick > 150 then
    local chest = net.each("Chest")()
    print("ids", net.me().id, named("Bob").id, chest.id, chest.lock.id)
    printScores()
    done = true
  end
end)
