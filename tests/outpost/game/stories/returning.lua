local act = require("acting")
local story = require("story")

local cast, does = story.cast, act.does

local function finds(x, y)
  story.arrives("cat")
  story.cat(function(me)
    act.equal(me.body, act.at("Body", x, y))
    act.holds(me, "1 axe, 7 stone")
    act.equal(me.health, 60)
  end)
end

story.arrives("cat")
story.host(function()
  act.place(cast.ann, 20, 22, { wood = 5, plank = 3, stone = 3 })
  act.place(cast.cat, 20, 20, { axe = 1, stone = 7 })
  cast.cat.health = 60
end)
story.cat(function() act.walk(21, 21) end)
story.leaves("cat")
finds(21, 21)
story.leaves("cat")
story.ann(function()
  does("found", { name = "Masons" })
  act.build("floor", 20, 21)
  act.build("wall", 21, 21)
end)
story.takeover()
finds(38, 38)
