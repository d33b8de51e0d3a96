-- Coin dash: coins fall on a track, and each player's runner races for the nearest.
--
-- This file runs on every machine. Whatever matters lives in the fields declared here, so a late
-- joiner is sent it, and whoever takes over from a dead host already has it.

local TRACK = 40 -- cells
local SPEED = 6 -- cells a second
local MAX_COINS = 4

net.configure { maxPlayers = 16 }
math.randomseed() -- without this, every run draws the same numbers

local place = { "float", min = 1, max = TRACK, precision = 0.05 }
net.type("Coin", { x = place, worth = { "int", default = 1 } })
net.type("Runner", { x = place, target = "entity" })
net.playerData { runner = "entity", score = { "int", lifetime = "session" } }
net.shared { untilDrop = { "float", audience = "host" } } -- a secret: players read nil

-- The rules, which only the host runs ------------------------------------------------------------

local function dropCoins(dt)
  net.shared.untilDrop = net.shared.untilDrop - dt
  if net.shared.untilDrop > 0 then return end
  net.shared.untilDrop = 0.5 + math.random()
  if net.count("Coin") < MAX_COINS then net.spawn("Coin", { x = math.random(TRACK) }) end
end

local function run(player, dt)
  if not player.runner then
    player.runner = net.spawn("Runner", { x = math.random(TRACK) }, { owner = player })
  end
  local runner = player.runner
  local coin = runner.target
  if not coin then return end
  local gap, step = coin.x - runner.x, SPEED * dt
  if math.abs(gap) > step then
    runner.x = runner.x + (gap > 0 and step or -step)
  else
    player.score = player.score + coin.worth
    net.despawn(coin)
  end
end

net.on("tick", function(dt)
  if not net.isServer() then return end
  dropCoins(dt)
  for _, player in ipairs(net.players()) do run(player, dt) end
end)

-- A player can only ask. The coin arrives as nil if someone has taken it meanwhile.
net.onRpc("chase", function(coin, sender)
  if sender.runner and coin and coin.type == "Coin" then sender.runner.target = coin end
end)

-- The player. This one steers itself, where yours would read a keyboard --------------------------

local function steer(runner)
  local nearest
  for coin in net.each("Coin") do
    if not nearest or math.abs(coin.x - runner.x) < math.abs(nearest.x - runner.x) then
      nearest = coin
    end
  end
  if nearest and nearest ~= runner.target then net.rpc("chase", nearest) end
end

local function draw()
  local cells, scores = {}, {}
  local function put(entity, mark) cells[math.floor(entity.x + 0.5)] = mark end
  for i = 1, TRACK do cells[i] = " " end
  for coin in net.each("Coin") do put(coin, coin.worth > 1 and "$" or ".") end
  for i, player in ipairs(net.players()) do
    if player.runner then put(player.runner, player.name:match(utf8.charpattern)) end
    scores[i] = player.name .. " " .. player.score
  end
  print("|" .. table.concat(cells) .. "| " .. table.concat(scores, "  "))
end

net.on("tick", function()
  local me = net.me()
  if not me or net.tick() % 15 ~= 0 then return end
  if me.runner then steer(me.runner) end
  draw()
end)

-- The news ---------------------------------------------------------------------------------------

net.on("playerJoined", function(player) print(player.name .. " joins the race.") end)
net.on("playerLeft", function(player) print(player.name .. " is out.") end)
net.on("hold", function() print("The host has gone quiet. Hold on...") end)
net.on("hostChanged", function(host) print((host and host.name or "A server") .. " hosts now.") end)
