-- A game as it was written for Baton 0.1.0. Never edit it: if it fails, Baton has broken a promise.
-- It plays itself, and a machine that has taken over and seen every feature work says so.

net.configure { tickRate = 30, sendRate = 15, maxPlayers = 8, rewind = true, scene = "yard" }
net.shared {
  bank = { "int", default = 1000 },
  motto = "string",
  rings = "int",
  plan = "bytes",
  secret = { "int", audience = "host" },
}
net.playerData {
  purse = "int",
  bought = { "list", of = { item = "string", price = "int" } },
  gaze = { "angle", writer = "owner" },
}
net.type("Crate", {
  pos = { "vec3", precision = 0.01, position = true },
  facing = { "quat", rotation = true },
  wood = { "enum", values = { "oak", "ash" } },
  stock = { "map", key = "string", of = "int" },
  open = "bool",
})
net.type("Walker", { at = { "vec2", precision = 0.01 } }, { mode = "predicted" })
net.type("Boxer", { swings = "int" }, { mode = "rollback" })
net.type("Gate", { width = "float" })
net.type("Piece", {})
net.parts("Piece", { plank = { mass = 20 }, barrel = { mass = 12 } })
net.level("yard", { north = { "Gate", { width = 2.5 } } })
net.input { walk = { "int", min = -1, max = 1 } }
net.profile { visits = { "int", lifetime = "permanent", merge = "sum" } }
net.stats { bells = { lifetime = "permanent" } }
net.achievements { ringer = { stat = "bells", threshold = 1 } }

local FEATURES = { "reply", "message", "timer", "tally", "walk", "match", "island", "award" }
local seen, tookOver = {}, false

net.on("created", function()
  net.shared.motto, net.shared.secret = "hold fast", 42
  net.spawn("Crate", { pos = { 1, 2, 3 }, wood = "ash", stock = { nails = 12 }, open = true })
  local plank, barrel = net.spawnPart("plank", { 0, 0, 0 }), net.spawnPart("barrel", { 1, 0, 0 })
  net.editParts { "weld", plank, barrel }
  net.shared.plan = net.captureBlueprint(plank)
  net.setTimer("bell", 0.5)
  net.startMatch()
end)

local function own(kind, player)
  for entity in net.each(kind) do
    if entity.owner == player then return entity end
  end
end

net.on("joined", function()
  net.profile.visits = net.profile.visits + 1
  assert(net.identity(net.me()).id == net.me().id)
end)

net.onRpc("buy", function(args, sender)
  assert(not pcall(net.transaction, function()
    net.shared.bank = 0
    error("undone")
  end))
  if #sender.bought < 5 then
    net.shared.bank = net.shared.bank - args.price
    sender.purse = sender.purse + args.price
    table.insert(sender.bought, args)
  end
  net.rpc("thanks", { item = args.item }, { to = "all" })
  return args.price
end)
net.onRpc("thanks", function(args) seen.message = args.item == "rope" end)

net.on("timer", function(name)
  net.shared.rings = net.shared.rings + 1
  net.tally("bells", 1)
  net.setTimer(name, 0.5)
  seen.timer = true
end)
net.on("tally", function(name, amount) seen.tally = name == "bells" and amount > 0 end)
net.on("island", function(root) seen.island = net.island(root).mass == 32 end)
net.on("hostChanged", function(host) tookOver = host == net.me() end)

net.on("input", function() return { walk = 1 } end)
net.step("Walker", function(walker, input, dt) walker.at.x = walker.at.x + input.walk * dt end)
net.step("Boxer", function(boxer, input) boxer.swings = boxer.swings + input.walk end)

local function checkWorld()
  local crate = net.each("Crate")()
  assert(net.count("Crate") == 1 and net.entity(crate.id) == crate and crate.type == "Crate")
  assert(crate.wood == "ash" and crate.open and crate.stock.nails == 12 and crate.facing.w == 1)
  assert(math.abs(crate.pos.z - 3) < 0.01 and net.authored("north").width == 2.5)
  assert(net.shared.motto == "hold fast" and net.shared.secret == 42 and net.scene() == "yard")
  assert(net.blueprintNeeds(net.shared.plan, { plank = 1 }).barrel == 1)
  local money = net.shared.bank
  for _, player in ipairs(net.allPlayers()) do
    assert(player.purse == 3 * #player.bought)
    money = money + player.purse
  end
  assert(money == 1000)
end

local function host()
  checkWorld()
  for _, player in ipairs(net.players()) do
    for _, kind in ipairs { "Walker", "Boxer" } do
      if not own(kind, player) then net.spawn(kind, {}, { owner = player }) end
    end
  end
  if not tookOver then return end
  for _, feature in ipairs(FEATURES) do
    if not seen[feature] then return end
  end
  assert(net.epoch() >= 1 and net.role() == "host" and net.clock() > 0)
  print("all of it works after a takeover")
  tookOver = false
end

net.on("tick", function()
  local me = net.me()
  if net.tick() % 10 ~= 0 or not me then return end
  me.gaze = math.random()
  net.rpc("buy", { item = "rope", price = 3 }, { reply = function(ok, price, outcome)
    if outcome == "confirmed" then seen.reply = ok and price == 3 end
  end })
  local walker, boxer = own("Walker", me), own("Boxer", me)
  seen.walk = walker and walker.at.x > 0
  seen.match = boxer and boxer.swings > 0
  seen.award = net.hasAchieved("ringer") and net.stat("bells") > 0
  if net.isServer() then host() else assert(net.shared.secret == nil) end
end)
