-- Outpost's own rules, bot and audit, as endure.py runs them on every machine: `-- SEED`.
package.path = package.path .. ";../../samples/outpost/?.lua;../../samples/outpost/?/init.lua"

-- What is dropped goes soon, so that the litter of a day is not taken for a leak.
local tuning = require("tuning")
tuning.CREATURES, tuning.PILE_SECONDS, tuning.BAG_SECONDS = 100, 60, 60

require("rules")
require("audit").start()
require("bot").start()

-- Squads and their buildings last for good, so a world that has them never stops growing.
local chores = require("bot.chores")
chores.build, chores.recruit = chores.trade, chores.craft
math.randomseed(tonumber(net.args[1]))

-- Few enough that newcomers soon have to free the seats of others.
net.configure { maxPlayers = 16, maxSeats = 16 }

local host = require("rules.host")

host.on("playerJoined", function(player)
  if player.name == "watcher" then net.allowHeir(player, false) end
end)
host.on("hostChanged", function() print("hosting") end)

for _, event in ipairs { "adrift", "otherLineage", "otherCopy", "saveFailed" } do
  net.on(event, function(...) print("fault: " .. event, ...) end)
end

local function answer(ok, reason)
  if not ok then print("not done: " .. reason) end
end

-- Standard input is a file that grows, so a read never waits.
net.on("tick", function()
  local order = net.tick() % 6 == 0 and io.read("l")
  if not order then return end
  if order == "reclaim" then return net.reclaim(answer) end
  for _, player in ipairs(net.players()) do
    if order == "hand over to " .. player.name then return net.handOver(player, answer) end
  end
  error("no one can obey: " .. order)
end)
