-- A correct game that asserts the session's promises, and so tests the library too.

net.type("Body", { age = "int" })
net.shared { total = "int", lastOrder = { "map", key = "string", of = "int", capacity = 4096 } }
net.playerData { paid = "int" }

net.on("playerJoined", function(player)
  if net.isServer() then net.spawn("Body", {}, { owner = player }) end
end)

net.onRpc("pay", function(args, sender)
  local last = net.shared.lastOrder[args.process] or 0
  assert(args.order > last, "a request ran twice, or out of order")
  net.shared.lastOrder[args.process] = args.order
  net.shared.total = net.shared.total + 1
  sender.paid = sender.paid + 1
  return sender.paid
end)

local process = tostring(math.random(1 << 50))
local sent, answered, confirmed, lastTick = 0, {}, 0, 0

local function pay()
  sent = sent + 1
  local order = sent
  net.rpc("pay", { process = process, order = order }, { reply = function(_, paid, outcome)
    assert(not answered[order], "a request was answered twice")
    answered[order] = true
    if outcome == "confirmed" then confirmed = math.max(confirmed, paid) end
  end })
end

local function checkBodies()
  local bodies = {}
  for body in net.each("Body") do
    assert(body.owner and not bodies[body.owner], "a body has no owner, or a player has two")
    bodies[body.owner] = body
    body.age = body.age + 1
  end
  for _, player in ipairs(net.players()) do
    assert(bodies[player], "a player who is present has no body")
  end
end

-- A side that goes adrift may start from an heir that had been dropped from the line.
net.on("adrift", function() confirmed = 0 end)

net.on("tick", function()
  assert(net.tick() > lastTick, "the tick ran backward")
  lastTick = net.tick()
  if net.isServer() then checkBodies() end
  local me = net.me()
  if not me then return end
  if net.status().adrift then confirmed = 0 end
  assert(me.paid >= confirmed, "a confirmed payment was lost")
  if math.random(20) == 1 then pay() end
end)
