-- Outpost's own rules, with a meter. crowd.sh serves it as `-- PLAYERS SECONDS`.
package.path = package.path .. ";../../samples/outpost/?.lua;../../samples/outpost/?/init.lua"

require("tuning").CREATURES = 2000
require("rules")
require("meter").start(tonumber(net.args[1]), tonumber(net.args[2]))
