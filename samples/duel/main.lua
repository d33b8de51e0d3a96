-- Duel: two fighters on rollback, and falling rocks that the host runs.
--
--   baton run samples/duel --host                   left and right walk, up jumps, space strikes
--   baton run samples/duel --join localhost:7777    with `-- bot`, or with no terminal, a bot plays
--
-- A third player watches, and steps in when one of the two leaves.

local STAGE, REACH, HEALTH = 60, 4, 10
local WIND_UP, SWING, STUN, REST = 5, 16, 14, 90 -- ticks
local JUMP = 8

net.configure { maxPlayers = 8, sendRate = 20 }

local place = { "float", min = 1, max = STAGE, precision = 0.05 }
net.input { walk = { "int", min = -1, max = 1 }, jump = "bool", strike = "bool" }
net.type("Fighter", {
  x = place, height = "int", rise = "int", -- tenths of a row
  health = { "int", default = HEALTH }, swing = "int", stun = "int", down = "int", wins = "int",
}, { mode = "rollback" })
net.type("Rock", { x = place, height = { "float", default = 9, precision = 0.1 } })

local function rivalOf(fighter)
  for other in net.each("Fighter") do
    if other ~= fighter then return other end
  end
end

-- The fight. Every machine runs this, perhaps several times, so it touches only fighters ----------

local function within(x) return math.max(1, math.min(STAGE, x)) end

local function land(fighter, rival)
  local gap = rival.x - fighter.x
  if math.abs(gap) > REACH or math.abs(rival.height - fighter.height) > 15 then return end
  rival.health, rival.stun, rival.swing = rival.health - 1, STUN, 0
  rival.x = within(rival.x + (gap < 0 and -3 or 3))
end

local function recover(fighter, rival)
  fighter.down = fighter.down + 1
  if fighter.down < REST then return end
  fighter.down, fighter.health, fighter.x = 0, HEALTH, math.random(STAGE)
  if rival and rival.health > 0 then rival.wins, rival.health = rival.wins + 1, HEALTH end
end

net.step("Fighter", function(fighter, input)
  local rival = rivalOf(fighter)
  fighter.height = math.max(0, fighter.height + fighter.rise)
  fighter.rise = fighter.height > 0 and fighter.rise - 1 or 0
  if fighter.health <= 0 then return recover(fighter, rival) end
  if fighter.stun > 0 then
    fighter.stun = fighter.stun - 1
  elseif fighter.swing > 0 then
    if fighter.swing == WIND_UP and rival and rival.health > 0 then land(fighter, rival) end
    fighter.swing = (fighter.swing + 1) % SWING
  else
    fighter.x = within(fighter.x + input.walk * 0.3)
    if input.jump and fighter.height == 0 then fighter.rise = JUMP end
    if input.strike then fighter.swing = 1 end
  end
end)

-- The host. What it does to a fighter here is done on every machine, at one tick ------------------

local function fighterOf(player)
  for fighter in net.each("Fighter") do
    if fighter.owner == player then return fighter end
  end
end

local function dropRocks(dt)
  if net.tick() % 120 == 0 then net.spawn("Rock", { x = math.random(STAGE) }) end
  for rock in net.each("Rock") do
    rock.height = rock.height - 6 * dt
    if rock.height <= 0 then
      for fighter in net.each("Fighter") do
        if math.abs(fighter.x - rock.x) < 2 then fighter.health = fighter.health - 2 end
      end
      net.despawn(rock)
    end
  end
end

net.on("tick", function(dt)
  if not net.isServer() then return end
  for _, player in ipairs(net.players()) do
    if net.count("Fighter") < 2 and not fighterOf(player) then
      net.spawn("Fighter", { x = 15 + 30 * net.count("Fighter") }, { owner = player })
    end
  end
  if net.match() then
    dropRocks(dt)
  elseif net.count("Fighter") == 2 then
    net.startMatch()
  end
end)

-- The player --------------------------------------------------------------------------------------

local pressed = {} -- A terminal reports no releases, so a key counts as held for a moment.

local function held(key, ticks) return net.tick() < (pressed[key] or -ticks) + ticks end

local function think()
  local me = fighterOf(net.me())
  local rival = me and rivalOf(me)
  if not rival then return end
  local gap = rival.x - me.x
  return {
    walk = math.abs(gap) < REACH - 1 and 0 or gap < 0 and -1 or 1,
    jump = math.random(60) == 1,
    strike = math.abs(gap) < REACH and math.random(12) == 1,
  }
end

net.on("input", function()
  if net.args[1] == "bot" or not net.screenSize() then return think() end
  return {
    walk = held("left", 12) and -1 or held("right", 12) and 1 or 0,
    jump = held("up", 3),
    strike = held(" ", 3),
  }
end)

local function readKeys()
  local replay = net.replay()
  for _, key in ipairs(net.readKeys()) do
    if key == "left" or key == "right" then
      pressed.left, pressed.right = nil, nil
      if replay then net.seekReplay(replay.tick + (key == "left" and -300 or 300)) end
    end
    pressed[key] = net.tick()
    if key == "q" then net.quit() end
  end
end

local function describe(match)
  if not match then return "waiting for a rival" end
  if match.awaited then return "waiting for " .. match.awaited.name end
  return ("delay %d, deepest rollback %d"):format(match.inputDelay, match.maxDepth)
end

local function draw(notice)
  local texts = { { 1, 14, ("="):rep(STAGE + 2), "dim" }, { 1, 16, notice, "dim" } }
  local function put(x, height, text, colour)
    texts[#texts + 1] = { math.floor(x + 1.5), 13 - math.floor(height), text, colour }
  end
  for rock in net.each("Rock") do put(rock.x, net.drawn(rock, "height"), "O", "yellow") end
  local row = 1
  for fighter in net.each("Fighter") do
    local colour = fighter.stun > 0 and "red" or row == 1 and "cyan" or "green"
    local rival, height = rivalOf(fighter), fighter.height / 10
    put(fighter.x, height, fighter.health > 0 and "A" or "_", colour)
    if fighter.health > 0 then put(fighter.x, height + 1, "o", colour) end
    if fighter.swing >= WIND_UP then
      put(fighter.x + (rival and rival.x < fighter.x and -3 or 1), height + 1, "---", colour)
    end
    local name = fighter.owner and fighter.owner.name or ""
    local bar = ("#"):rep(fighter.health)
    texts[#texts + 1] = { 1, row, ("%-10s %d wins  %s"):format(bar, fighter.wins, name), colour }
    row = row + 1
  end
  net.drawScreen(texts)
end

net.on("tick", function()
  if not net.screenSize() then return end
  readKeys()
  draw(describe(net.match()) .. "; q quits")
end)

net.on("hold", function() draw("the host has gone quiet") end)
net.on("matchStarted", function() print("Fight!") end)
