-- Every action, with each of its arguments wrong in every way. No handler may raise.
local act = require("acting")
local story = require("story")

local cast = story.cast

local function sensible()
  local chest, truck = net.authored("middle chest"), net.authored("middle truck")
  local squad = net.me().squad
  return {
    take = { from = chest, item = "fuel", count = 1 },
    put = { into = chest, item = "wood", count = 1 },
    drop = { item = "wood", count = 1 },
    give = { to = cast.ann.body or act.at("Body", -6, -3), item = "wood", count = 1 },
    plan = { blueprint = "floor", x = -5, y = -4 },
    appoint = { player = cast.ann, rank = "officer" },
    gather = { from = chest }, eat = { item = "wood" }, craft = { item = "axe" },
    attack = { target = chest }, found = { name = "" }, invite = { player = cast.ann },
    accept = { squad = squad }, decline = { squad = squad }, dismiss = { player = net.me() },
    fetchLogo = { squad = squad }, pay = { site = chest }, cancel = { site = chest },
    demolish = { piece = chest }, lock = { truck = truck }, unlock = { truck = truck },
    refuel = { truck = truck }, drive = { truck = truck },
  }
end

story.takeover()
story.arrives("cat")
story.host(function()
  act.place(cast.ann, -6, -3)
  act.place(cast.cat, -6, -4, { wood = 2 })
end)
story.cat(function(me)
  act.does("found", { name = "Vandals" })
  local wrongs = {
    true, -1, 0.5, 0 / 0, math.maxinteger, math.mininteger, "", "%s\255", ("x"):rep(300), me,
    net.authored("middle tree 6,-5"), { id = 1, type = "Chest", pos = { x = -6, y = -4 } },
  }
  for name, args in pairs(sensible()) do
    local requests = { { name }, { name, "text" } }
    for field in pairs(args) do
      for _, wrong in ipairs(wrongs) do
        local changed = net.copy(args)
        changed[field] = wrong
        requests[#requests + 1] = { name, changed }
      end
    end
    for _, reply in ipairs(act.askAll(requests)) do assert(reply.refused, reply.says) end
  end
  act.holds(me, "2 wood")
  act.equal(me.deeds, 1)
end)
