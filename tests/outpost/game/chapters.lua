-- One player's life in a saved world. Each chapter is a process, which is killed at its last word.
-- Nothing is saved by the clock, so whatever the next chapter finds was committed by the rules.
local act = require("acting")
local audit = require("audit")
local combat = require("rules.combat")
local logos = require("rules.logos")

local does, equal, holds = act.does, act.equal, act.holds

net.saveOptions { intervalMs = 60 * 60 * 1000 }
net.shared { noted = { "string", lifetime = "permanent" } }

local saves = 0
net.on("saved", function() saves = saves + 1 end)

local function afterSave(deed)
  local before = saves
  deed()
  act.await(function() return saves > before end)
end

local function locks()
  local all = {}
  for truck in net.each("Truck") do all[#all + 1] = truck.key .. tostring(truck.locked) end
  return table.concat(all)
end

local chapters = {
  function(me)
    net.shared.noted = locks()
    act.place(me, -6, -4)
    does("take", { from = net.authored("middle chest") })
    does("attack", { target = net.authored("middle wall -6,-5") })
    act.walk(-4, -4)
    does("take", { from = net.authored("middle cache") })
  end,

  function(me)
    equal(locks(), net.shared.noted)
    holds(net.authored("middle chest"), "nothing")
    equal(net.authored("middle cache"), nil)
    equal(net.authored("middle wall -6,-5").health, 190)
    equal(me.body, act.at("Body", -4, -4))
    act.place(me, 20, 20, { wood = 7, plank = 3, stone = 3 })
    does("found", { name = "Masons" })
    afterSave(function() net.sendTransfer(logos.UPLOAD, act.png(32, 16)) end)
    act.build("floor", 21, 20)
    act.build("wall", 20, 20) -- Where she stands.
    does("plan", { blueprint = "floor", x = 19, y = 20 })
    does("pay", { site = act.at("Site", 19, 20) })
    does("drop", { item = "fuel", count = 3 })
  end,

  function(me)
    equal(me.body, act.at("Body", 38, 38))
    assert(me.items.spear and not me.items.fuel)
    holds(act.first("Pile"), "3 fuel")
    holds(act.first("Site"), "2 wood")
    assert(net.isInGroup(act.first("Site").group, me))
    equal(me.squad.logo.png, act.png(32, 16))
    act.refused("name is taken", "found", { name = "MASONS" })
    act.place(me, 22, 20)
    equal(does("demolish", { piece = act.at("Piece", 21, 20) }).says,
      "You get back 1 plank, 1 stone, 2 wood.")
    afterSave(function()
      net.shared.noted = tostring(net.clock())
      combat.hurt(me, 100, "a wolf")
    end)
  end,

  function(me)
    assert(me.health == 0 and not me.body, "the dead have risen")
    holds(me, "nothing")
    local bag, died = act.first("Bag"), tonumber(net.shared.noted)
    assert(bag.items.spear and math.abs(bag.expiresAt - died - 24 * 60 * 60) < 0.01)
    assert(net.clock() >= died, "the clock went back")
    equal(net.count("Piece"), 0)
  end,
}

return {
  play = function(number)
    net.on("joined", function()
      act.start(function()
        act.await(function() return saves > 0 end) -- That of the join.
        audit.check()
        chapters[number](net.me())
        print(number < #chapters and "last word: more follows" or "last word: the end")
      end)
    end)
  end,
}
