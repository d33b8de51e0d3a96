-- Outpost: the backbone of a survival game, in a world that is saved. README.md has the tour.
--
--   baton serve samples/outpost --world home
--   baton run samples/outpost --join localhost:7777 --name Ann
--   baton run samples/outpost --join localhost:7777 --data bot1 -- bot

local options = require("options")
require("rules")

if options.audit then require("audit").start() end
if options.bot then
  require("bot").start()
else
  require("client").start()
end
