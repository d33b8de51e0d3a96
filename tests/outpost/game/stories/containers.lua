local act = require("acting")
local story = require("story")

local cast, does, holds, refused = story.cast, act.does, act.holds, act.refused

local function chest() return net.authored("middle chest") end -- At -7, -4, in the house.
local function cache() return net.authored("middle cache") end -- At -3, -4.

story.host(function()
  act.place(cast.ann, -6, -6) -- Two cells from the chest, behind the wall.
  act.place(cast.bob, -5, -4, { stone = 116 })
end)
story.ann(function(me)
  refused("out of reach", "take", { from = cache() })
  act.walk(-7, -6)
  refused("in the way", "take", { from = chest() })
  me.body.goal = { -7, -3 }
  act.wait(1)
  assert(me.body.pos.y < -5.4, "she walked through the wall")
end)
story.bob(function(me)
  refused("no room", "put", { into = cache(), item = "stone", count = 1 })
  refused("takes 4 fuel", "take", { from = chest(), item = "fuel", count = 4 })
  does("take", { from = chest() })
  holds(me, "3 fuel, 1 " .. net.authored("middle truck").key .. ", 116 stone")
  refused("pack is full", "take", { from = chest() })
  does("put", { into = chest(), item = "stone", count = 116 })
  holds(chest(), "2 roast, 116 stone")
end)

story.host(function() act.place(cast.ann, -4, -3) end)
story.together({ "ann", "bob" }, function() act.ask("take", { from = cache() }) end)
story.takeover()
story.host(function()
  act.equal((cast.ann.items.spear or 0) + (cast.bob.items.spear or 0), 1)
  act.equal(cast.ann.deeds + cast.bob.deeds, 3)
end)

story.arrives("cat")
story.host(function() act.place(cast.cat, -6, -3, { wood = 119 }) end)
story.cat(function(me)
  act.equal(cache(), nil)
  holds(chest(), "2 roast, 116 stone")
  refused("no room", "take", { from = chest(), item = "stone", count = 2 })
  holds(chest(), "2 roast, 116 stone")
  assert(does("drop", { item = "wood", count = 19 }).saved)
  holds(me, "100 wood")
  act.equal(cast.bob.items, nil)
end)

story.host(function()
  for _, name in ipairs { "ann", "bob" } do act.place(cast[name], -5, -3) end
end)
story.together({ "ann", "bob", "cat" }, function()
  local grabs = {}
  for i = 1, 10 do
    grabs[i] = { "take", { from = net.each("Pile")(), item = "wood", count = 1 } }
  end
  act.askAll(grabs)
end)
story.host(function()
  act.equal((cast.ann.items.wood or 0) + (cast.bob.items.wood or 0) + cast.cat.items.wood, 119)
  act.equal(net.count("Pile"), 0)
  act.place(cast.cat, 5, -4)
end)
story.cat(function(me)
  local before, tree = me.items.wood, { from = net.authored("middle tree 6,-5") }
  local replies = act.askAll { { "gather", tree }, { "gather", tree } }
  act.equal(replies[2].refused, "Not so fast.")
  act.equal(me.items.wood, before + 4)
  refused("out of reach", "give", { to = act.at("Body", -5, -3), item = "wood", count = 1 })
end)
