local act = require("acting")
local items = require("rules.items")
local story = require("story")

local cast, does, refused = story.cast, act.does, act.refused

local function truck() return net.authored("middle truck") end -- At -6, 2.
local function it() return { truck = truck() } end

net.shared { rolled = "string" }

local function rolls()
  local all = {}
  for each in net.each("Truck") do all[#all + 1] = each.key .. tostring(each.locked) end
  return table.concat(all)
end

story.host(function()
  net.shared.rolled = rolls()
  act.place(cast.ann, -6, 1, { fuel = 11 })
  act.place(cast.bob, -6, 1)
  items.move(net.authored("middle chest").items, cast.ann.items, { [truck().key] = 1 }, 120)
end)
story.takeover()
story.arrives("cat")
story.host(function() act.place(cast.cat, -6, 2) end)
story.cat(function()
  act.equal(rolls(), net.shared.rolled)
  refused("takes key-", "unlock", it())
end)
story.ann(function()
  does("found", { name = "Hauliers" })
  does("lock", it())
  does("refuel", it())
  does("put", { into = truck(), item = "fuel", count = 10 })
  does("invite", { player = cast.cat })
end)
story.cat(function()
  refused("locked", "take", { from = truck() })
  does("accept", { squad = act.first("Squad") }) -- After the locking.
  does("take", { from = truck() })
  for _ = 1, 9 do does("refuel", it()) end
  refused("tank is full", "refuel", it())
  refused("takes key-", "drive", it())
end)
story.ann(function() does("put", { into = truck(), item = truck().key, count = 1 }) end)
story.bob(function() refused("locked", "drive", it()) end)
story.cat(function()
  does("drive", it())
  act.walk(-6, 12)
  act.equal(truck().pos.y, 12)
  act.equal(truck().fuel, 1990)
end)

story.host(function() truck().fuel = 3 end)
story.cat(function(me)
  me.body.goal = { -6, 2 }
  act.wait(1.5)
  assert(truck().pos.y == 9 and me.body.pos.y == 9 and truck().fuel == 0)
  me.body.goal = { -6, 9 } -- Or she would walk on, out of reach, once she is put out.
end)
story.host(function() act.await(function() return cast.cat.body.goal.y == 9 end) end)

-- The lock asks who is in the squad now.
story.ann(function() does("dismiss", { player = cast.cat }) end)
story.cat(function(me)
  act.await(function() return not me.body.truck end)
  refused("locked", "take", { from = truck() })
end)
