-- Each player earns a coin on joining, and every machine keeps saying what it sees.

net.shared { total = "int" }
net.playerData { coins = { "int", lifetime = "session" } }

net.onRpc("earn", function(_, sender)
  sender.coins = sender.coins + 1
  net.shared.total = net.shared.total + 1
  return sender.coins
end)

net.on("joined", function()
  if not net.me() then return end
  print("joined as " .. net.me().id)
  net.rpc("earn", nil, { reply = function(_, coins, outcome) print("earned", coins, outcome) end })
end)

net.on("tick", function()
  if net.tick() % 6 ~= 0 then return end
  local names = {}
  for i, player in ipairs(net.players()) do names[i] = player.name end
  table.sort(names)
  local status = net.status()
  print(("%s epoch=%d heirs=%d voters=%d total=%d players=%s;"):format(net.role(), net.epoch(),
    status.heirCount, status.voters, net.shared.total, table.concat(names, ",")))
end)

for _, event in ipairs { "created", "hold", "resume", "adrift", "yielded" } do
  net.on(event, function() print(event) end)
end
net.on("hostChanged", function(host) print("hostChanged " .. (host and host.name or "server")) end)
