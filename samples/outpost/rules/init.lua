-- Each module declares its own types and fields, beside the requests and handlers that use them.
net.configure { maxPlayers = 100, interest = 40, scene = "valley" }
math.randomseed() -- Locks are rolled with it.

require("rules.players")
require("rules.containers")
require("rules.crafting")
require("rules.combat")
require("rules.creatures")
require("rules.squads")
require("rules.logos")
require("rules.building")
require("rules.trucks")
require("rules.movement")
require("level")
