-- Players race for numbered coins. They steer themselves, so the game needs no keyboard.
-- ../coins-with-bug is the same game, but for where the last number is kept.

local COINS, FIELD, SPEED, REACH = 8, 20, 5, 1

net.type("Runner", { pos = { "vec2", precision = 0.01, writer = "owner" } })
net.type("Coin", { pos = { "vec2", precision = 0.01 }, number = "int" })
net.playerData { score = "int" }
net.shared { lastNumber = "int" }

local function nextNumber()
  net.shared.lastNumber = net.shared.lastNumber + 1
  return net.shared.lastNumber
end

local function anywhere()
  return { math.random() * FIELD, math.random() * FIELD }
end

net.on("playerJoined", function(player)
  if net.isServer() then net.spawn("Runner", { pos = anywhere() }, { owner = player }) end
end)

net.on("tick", function()
  if net.isServer() and net.count("Coin") < COINS then
    net.spawn("Coin", { pos = anywhere(), number = nextNumber() })
  end
end)

-- Someone else may have been quicker, and then the coin arrives as nil.
net.onRpc("take", function(args, sender)
  if not args.coin then return nil end
  local number = args.coin.number
  net.despawn(args.coin)
  sender.score = sender.score + 1
  return number
end)

local asking = false -- A local is right for this: no other machine needs it.

local function take(coin)
  asking = true
  net.rpc("take", { coin = coin }, { reply = function(ok, number)
    asking = false
    if ok and number then print("took coin " .. number) end
  end })
end

local function chase(runner, coin, dt)
  local from, to = runner.pos, coin.pos
  local dx, dy = to.x - from.x, to.y - from.y
  local distance = math.sqrt(dx * dx + dy * dy)
  if distance > REACH then
    local step = SPEED * dt / distance
    runner.pos = { from.x + dx * step, from.y + dy * step }
  elseif not asking then
    take(coin)
  end
end

net.on("tick", function(dt)
  local me, oldest = net.me(), net.each("Coin")()
  if not (me and oldest) then return end
  for runner in net.each("Runner") do
    if runner.owner == me then chase(runner, oldest, dt) end
  end
end)

-- What must always hold, on every machine. `baton sim` looks for a way to break it.
net.on("tick", function()
  local last = 0
  for coin in net.each("Coin") do
    if coin.number <= last then error(("coin %d came after coin %d"):format(coin.number, last)) end
    last = coin.number
  end
end)
