-- Here a bag lasts 9 s.
local act = require("acting")
local story = require("story")

local cast = story.cast

story.host(function()
  act.place(cast.ann, 1, 1, { wood = 1 })
  act.place(cast.bob, 2, 2, { stone = 1 })
end)
story.ann(function() act.does("giveUp") end)
story.takeover()
story.bob(function() act.does("giveUp") end)
story.arrives("cat")
story.cat(function()
  local older, newer = act.at("Bag", 1, 1), act.at("Bag", 2, 2)
  for bag, due in pairs { [older] = older.expiresAt, [newer] = newer.expiresAt } do
    act.await(function() return not net.exists(bag) end)
    assert(net.clock() > due - 0.1 and net.clock() < due + 2, "it went at the wrong time")
  end
end)
