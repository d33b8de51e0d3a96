-- Outpost's own rules in a small, empty valley, played by `-- story NAME` or `-- chapter NUMBER`.
package.path = package.path .. ";../../../samples/outpost/?.lua;../../../samples/outpost/?/init.lua"

local tuning = require("tuning")
tuning.RADIUS, tuning.CREATURES, tuning.PILE_SECONDS = 64, 0, 600
if net.args[2] == "expiry" then tuning.BAG_SECONDS = 9 end

require("rules")
net.configure { tickRate = 20, sendRate = 20 }

if net.args[1] == "story" then
  require("stories." .. net.args[2])
else
  require("chapters").play(tonumber(net.args[2]))
end
