-- A correct game that does to its own session whatever its first word says.

local ways = {}

local function sometimes(act)
  net.on("tick", function()
    if math.random(600) == 1 then act() end
  end)
end

function ways.heirless() net.configure { heirs = 0 } end
function ways.small() net.configure { maxPlayers = 2 } end
function ways.slow() net.configure { tickRate = 2 } end
function ways.quit() sometimes(function() net.quit(3) end) end
function ways.leave() sometimes(net.leave) end

function ways.hasty()
  net.configure { holdMs = 100, takeoverMs = 200, adriftMs = 400 }
  net.configure { timeoutMs = 1000, settleMs = 2000 }
end

function ways.kick()
  sometimes(function()
    local players = net.players()
    local player = players[math.random(#players)]
    if net.isServer() and player ~= net.me() then net.kick(player, "bad luck") end
  end)
end

function ways.settle()
  net.on("adrift", function()
    if net.isServer() and net.status().adrift then net.settle() end
  end)
end

function ways.travel()
  sometimes(function()
    if not net.isServer() then return end
    if math.random(2) == 1 then net.newRun() else net.travel("room " .. math.random(9)) end
  end)
end

ways[net.args[1]]()

net.type("Clock", { ticks = "int" })
net.on("tick", function()
  if not net.isServer() then return end
  local clock = net.each("Clock")() or net.spawn("Clock")
  clock.ticks = clock.ticks + 1
end)
