local act = require("acting")
local story = require("story")

local cast, does, holds, refused = story.cast, act.does, act.holds, act.refused

story.host(function() act.place(cast.ann, 0, 0, { wood = 30, stone = 2 }) end)
story.ann(function(me)
  refused("no such recipe", "craft", { item = "truck" })
  refused("takes 1 meat", "craft", { item = "roast" })
  does("craft", { item = "axe" })
  refused("takes 1 stone", "craft", { item = "spear" })
  holds(me, "27 wood")
  local planks = {}
  for i = 1, 8 do planks[i] = { "craft", { item = "plank" } } end
  act.equal(act.askAll(planks)[8].refused, "Your queue is full.")
  holds(me, "13 wood")
end)
story.takeover()
story.ann(function(me)
  act.await(function() return me.items.axe end)
  holds(me, "1 axe, 13 wood")
  act.await(function() return me.items.plank == 2 end)
  does("stopCrafting")
  holds(me, "1 axe, 2 plank, 23 wood")
end)

-- A queue waits for a maker who is away.
story.arrives("cat")
story.host(function() act.place(cast.cat, 0, 0, { wood = 5 }) end)
story.cat(function() does("craft", { item = "fuel" }) end)
story.leaves("cat")
story.host(function()
  act.wait(5)
  holds(cast.cat, "nothing")
end)
story.arrives("cat")
story.cat(function(me) act.await(function() return me.items.fuel == 1 and #me.queue == 0 end) end)
