-- A correct game in which no member ever has all of one tick: everything moves, interest hides
-- most of it, the budget holds back the rest, and each owner writes ahead of the host.

net.configure { tickRate = 20, sendRate = 10, interest = 30, interestBudget = 600 }

local place = { "vec2", precision = 0.01, position = true }
net.type("Bird", { pos = place, plan = { "int", audience = "host" } })
net.type("Body", {
  pos = place,
  gaze = { "angle", writer = "owner" },
  purse = { "int", audience = "owner" },
})

local function anywhere()
  return { math.random() * 100, math.random() * 100 }
end

net.on("created", function()
  for _ = 1, 100 do net.spawn("Bird", { pos = anywhere() }) end
end)

net.on("playerJoined", function(player)
  if net.isServer() then net.spawn("Body", { pos = anywhere() }, { owner = player }) end
end)

net.on("tick", function()
  for body in net.each("Body") do
    if net.me() and body.owner == net.me() then body.gaze = math.random() end
    if net.isServer() then body.purse = body.purse + 1 end
  end
  if not net.isServer() then return end
  for bird in net.each("Bird") do
    bird.pos = { (bird.pos.x + math.random()) % 100, bird.pos.y }
    bird.plan = bird.plan + 1
  end
end)
