local act = require("acting")
local story = require("story")

local cast = story.cast

local function release(species, x, y, velocity)
  net.spawn("Creature", { species = species, pos = { x, y }, health = 30, velocity = velocity })
end

story.host(function()
  release("deer", 20, -20, { 2, 0 })
  act.place(cast.ann, 0, 1)
  release("wolf", 0, 2)
end)
story.takeover()
story.arrives("cat")
story.cat(function()
  local deer = act.first("Creature", function(each) return each.species == "deer" end)
  local seen = deer.pos
  act.await(function() return deer.pos ~= seen end)
end)
story.host(function()
  act.equal(cast.ann.health, 100) -- She is in a camp.
  for creature in net.each("Creature") do net.despawn(creature) end
  act.place(cast.bob, 20, 0, { spear = 1 })
  release("wolf", 21, 0)
end)
story.bob(function(me)
  act.await(function() return me.health < 100 end)
  act.does("attack", { target = act.first("Creature") })
  act.does("take", { from = act.first("Pile") })
  act.does("eat", { item = "meat" })
  act.holds(me, "2 hide, 1 spear")
end)
