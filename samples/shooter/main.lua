-- Shooter: you move at once, by prediction, and hit what you see, by rewind.
--
--   baton run samples/shooter --host                  arrows walk, space shoots, g throws
--   baton run samples/shooter --join localhost:7777   with `-- bot`, or no terminal, a bot plays

local WIDTH, HEIGHT = 60, 18
local SPEED, FUSE, RELOAD = 12, 50, 20 -- cells a second; ticks; ticks

net.configure { maxPlayers = 8, rewind = true }

local axis = { "int", min = -1, max = 1 }
local place = { "vec2", precision = 0.01, position = true }
net.input { x = axis, y = axis, throw = "bool" }
net.type("Gunner", {
  pos = place, aim = { "vec2", default = { 1, 0 } }, wait = "int",
  jumps = { "int", teleport = true },
}, { mode = "predicted" })
net.type("Grenade", { pos = place, aim = "vec2", fuse = { "int", default = FUSE } },
  { mode = "predicted" })
net.playerData { gunner = "entity", score = "int", reloadedAt = { "float", audience = "host" } }

-- The steps, which the host runs, and the owner ahead of it ---------------------------------------

local function moved(pos, x, y)
  return { math.max(1, math.min(WIDTH, pos.x + x)), math.max(1, math.min(HEIGHT, pos.y + y)) }
end

net.step("Gunner", function(gunner, input, dt)
  gunner.pos = moved(gunner.pos, input.x * SPEED * dt, input.y * SPEED * dt / 2)
  if input.x ~= 0 or input.y ~= 0 then gunner.aim = { input.x, input.y / 2 } end
  gunner.wait = math.max(0, gunner.wait - 1)
  if input.throw and gunner.wait == 0 then
    gunner.wait = 2 * FUSE
    net.spawn("Grenade", { pos = gunner.pos, aim = gunner.aim }, { owner = gunner.owner })
  end
end)

local function score(shooter, victim)
  shooter.score = shooter.score + 1
  victim.pos = { math.random(WIDTH), math.random(HEIGHT) }
  net.teleport(victim)
end

local function explode(grenade)
  for gunner in net.each("Gunner") do
    local near = math.abs(gunner.pos.x - grenade.pos.x) < 4
      and math.abs(gunner.pos.y - grenade.pos.y) < 2
    if near and gunner.owner ~= grenade.owner then score(grenade.owner, gunner) end
  end
end

net.step("Grenade", function(grenade, _, dt)
  local speed = 2 * SPEED * dt * grenade.fuse / FUSE
  grenade.pos = moved(grenade.pos, grenade.aim.x * speed, grenade.aim.y * speed)
  grenade.fuse = grenade.fuse - 1
  if grenade.fuse > 0 then return end
  if net.isServer() then explode(grenade) end
  net.despawn(grenade)
end)

-- The host ----------------------------------------------------------------------------------------

local function inLine(gunner, target)
  local aim, x, y = gunner.aim, target.x - gunner.pos.x, target.y - gunner.pos.y
  return x * aim.x + y * aim.y > 0 and math.abs(x * aim.y - y * aim.x) < 0.8
end

net.on("playerJoined", function(player)
  if not net.isServer() then return end
  local pos = { math.random(WIDTH), math.random(HEIGHT) }
  player.gunner = net.spawn("Gunner", { pos = pos }, { owner = player })
end)

-- The others are judged where the shooter was drawing them.
net.onRpc("shoot", function(_, shooter)
  if not shooter.gunner or net.clock() < shooter.reloadedAt then return end
  shooter.reloadedAt = net.clock() + 0.2
  for gunner in net.each("Gunner") do
    local seen = gunner ~= shooter.gunner and net.rewound(gunner, "pos")
    if seen and inLine(shooter.gunner, seen) then return score(shooter, gunner) end
  end
end)

-- The player --------------------------------------------------------------------------------------

local ARROWS = { left = { -1, 0 }, right = { 1, 0 }, up = { 0, -1 }, down = { 0, 1 } }
local walk, walkUntil, throw, shotAt = ARROWS.left, 0, false, -RELOAD

local function shoot()
  if net.tick() < shotAt + RELOAD then return end
  shotAt = net.tick()
  net.rpc("shoot", nil, { timed = true, reply = function() end })
end

local function think(me)
  if net.tick() >= walkUntil then
    walk, walkUntil = { math.random(-1, 1), math.random(-1, 1) }, net.tick() + math.random(20, 60)
  end
  throw = math.random(100) == 1
  for gunner in net.each("Gunner") do
    if gunner ~= me and inLine(me, net.drawn(gunner, "pos")) then shoot() end
  end
end

-- A terminal reports no releases, so an arrow counts as held for a moment.
local function readKeys()
  throw = false
  for _, key in ipairs(net.readKeys()) do
    if ARROWS[key] then walk, walkUntil = ARROWS[key], net.tick() + 12 end
    if key == " " then shoot() end
    if key == "g" then throw = true end
    if key == "q" then net.quit() end
  end
end

net.on("input", function()
  local me = net.me().gunner
  if me and (net.args[1] == "bot" or not net.screenSize()) then think(me) else readKeys() end
  local walking = net.tick() < walkUntil
  return { x = walking and walk[1] or 0, y = walking and walk[2] or 0, throw = throw }
end)

local function draw()
  local texts, me = {}, net.me() and net.me().gunner
  local function put(x, y, text, colour)
    texts[#texts + 1] = { math.floor(x + 0.5), math.floor(y + 0.5), text, colour }
  end
  if me and net.tick() < shotAt + 5 then
    for i = 1, WIDTH do put(me.pos.x + i * me.aim.x, me.pos.y + i * me.aim.y, ".", "red") end
  end
  for grenade in net.each("Grenade") do
    local pos = net.drawn(grenade, "pos")
    put(pos.x, pos.y, grenade.fuse < 8 and "*" or "o", "yellow")
  end
  for gunner in net.each("Gunner") do
    local pos = net.drawn(gunner, "pos")
    put(pos.x, pos.y, "@", gunner == me and "green" or "magenta")
  end
  for i, player in ipairs(net.players()) do
    put(WIDTH + 3, i, player.score .. " " .. player.name)
  end
  local figures = net.prediction()
  put(1, HEIGHT + 1, ("-"):rep(WIDTH), "dim")
  put(1, HEIGHT + 2, ("corrected on %d of %d ticks; q quits"):format(figures.corrections,
    figures.ticks), "dim")
  net.drawScreen(texts)
end

net.on("tick", function()
  if net.replay() then readKeys() end
  if net.screenSize() then draw() end
end)
