-- Each player has a card whose face only they may see. There is a near tree and a far treasure.

net.configure { maxPlayers = 4 }

local pos = { "vec2", position = true }
net.type("Card", { pos = pos, face = { "int", audience = "owner" } })
net.type("Tree", { pos = pos, trap = { "bool", audience = "host" } })
net.type("Treasure", { pos = pos })

net.on("created", function()
  net.spawn("Tree", { pos = { 1, 0 }, trap = true })
  net.spawn("Treasure", { pos = { 1000, 0 } })
end)

net.on("playerJoined", function(player)
  if net.isServer() then net.spawn("Card", { face = 7 }, { owner = player }) end
end)

-- Ghosts share this process, so after this many of its ticks they have had frames to spare.
local fullTicks = 0
net.on("tick", function()
  if #net.players() == tonumber(net.args[1]) then fullTicks = fullTicks + 1 end
  if fullTicks == 60 then print("dealt") end
end)
