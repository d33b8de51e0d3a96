-- Coins move between chests that come and go, and every move is counted, so any torn or lost save
-- shows in the sum or in the count.
local CHESTS, EACH = 200, 50

net.configure { tickRate = 250 }
net.type("Chest", { coins = { "list", of = "int" } }, { lifetime = "permanent" })
net.shared { moves = { "int", lifetime = "permanent" } }

local function chests()
  local all = {}
  for chest in net.each("Chest") do all[#all + 1] = chest end
  return all
end

net.on("created", function()
  for i = 0, CHESTS - 1 do
    local coins = {}
    for j = 1, EACH do coins[j] = i * EACH + j end
    net.spawn("Chest", { coins = coins })
  end
  print("opened", 0)
end)

net.on("loaded", function()
  local seen, count = {}, 0
  for _, chest in ipairs(chests()) do
    for _, coin in ipairs(chest.coins) do
      if seen[coin] then return net.quit(3) end
      seen[coin], count = true, count + 1
    end
  end
  if count ~= CHESTS * EACH then return net.quit(4) end
  print("opened", net.shared.moves)
end)

net.on("tick", function()
  math.randomseed(net.shared.moves)
  local all = chests()
  local old = table.remove(all, math.random(#all))
  local new = net.spawn("Chest")
  for i, coin in ipairs(old.coins) do
    table.insert((i % 4 == 0 and all[math.random(#all)] or new).coins, coin)
  end
  net.despawn(old)
  local moves = net.shared.moves + 1
  net.shared.moves = moves
  net.commit(function(ok)
    if ok then print("confirmed", moves) end
  end)
end)
