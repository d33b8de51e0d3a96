-- Pins, groups, parents, levels and bulk fields, on one machine.
local expect = require("expect")
local same, raises, near = expect.same, expect.raises, expect.near

local function declare_sword()
  net.type("Sword", {
    pos = { "vec2", position = true },
    turn = { "angle", rotation = true },
    holder = { "entity", attachment = true },
    name = "string",
  })
end

return {
  "pins and groups", function()
    declare_sword()
    expect.play(function()
      local sword, me = net.spawn("Sword"), net.me()
      net.setRelevant(sword, me, false)
      same(net.pinOf(sword, me), false)
      net.setRelevant(sword, me, true)
      same(net.pinOf(sword, me), true)
      net.setRelevant(sword, me)
      same(net.pinOf(sword, me), nil)
      raises("the third argument must be", function() net.setRelevant(sword, me, 1) end)
      raises("the second argument must be", function() net.setRelevant(sword, sword, true) end)

      net.setInGroup("red", me, true)
      net.setInGroup("blue", me, true)
      pcall(net.transaction, function()
        net.setInGroup("red", me, false)
        error("undone")
      end)
      same(net.groups(me), { "blue", "red" })
      same({ net.isInGroup("red", me), net.isInGroup("green", me) }, { true, false })
      raises("the third argument must be", function() net.setInGroup("red", me) end)
    end)
  end,

  "attachment", function()
    declare_sword()
    expect.play(function()
      local hand = net.spawn("Sword", { pos = { 10, 0 }, turn = math.pi / 2 })
      local sword = net.spawn("Sword", { holder = hand, pos = { 1, 0 } })
      local position, rotation = net.pose(sword)
      near(position.y, 1, 1e-9)
      near(rotation.z, math.sqrt(0.5), 1e-9)
      assert(net.children(hand)[1] == sword)
      raises("would make a cycle", function() hand.holder = sword end)
      net.setParent(sword, nil)
      near(sword.pos.x, 10, 1e-9)
      same(net.children(hand), {})
      net.despawn(sword)
      same(net.pose(sword), nil)
    end)
  end,

  "many entities at once", function()
    declare_sword()
    net.shared { rack = { "list", of = "entity" } }
    expect.play(function()
      local swords = { net.spawn("Sword"), net.spawn("Sword") }
      net.setMany(swords, "pos", { 1, 2, 3, 4 })
      same(swords[2].pos.x, 3.0)
      same(net.getMany(swords, "pos"), { 1.0, 2.0, 3.0, 4.0 })
      same(net.getMany(swords, "turn", { 7, 7, 7 }), { 0.0, 0.0 })
      same(net.getMany({}, "pos"), {})
      raises("take 4 numbers, not 3", function() net.setMany(swords, "pos", { 1, 2, 3 }) end)
      raises("at element 2, field", function() net.setMany(swords, "turn", { 1, 0 / 0 }) end)
      raises("Sword.name is no float", function() net.getMany(swords, "name") end)
      raises("unknown field nil", function() net.drawn(swords[1]) end)
      net.shared.rack = swords
      same(net.getMany(net.shared.rack, "pos"), { 1.0, 2.0, 3.0, 4.0 })
      net.despawn(swords[2])
      raises("Ask net.exists", function() net.getMany(swords, "pos") end)
    end)
  end,

  "a level", function()
    net.level("", {
      lever = { "Lever", { opens = { "gate", "lever" } } },
      gate = { "Lever" },
      hero = { "Lever", avatar = 1 },
    })
    net.level("cave", { gate = { "Lever" } })
    net.type("Lever", { opens = { "list", of = "entity" } })
    raises("already declared", function() net.level("cave", {}) end)
    expect.play(function()
      local gate = net.authored("gate")
      assert(net.authored("lever").opens[1] == gate and net.authored("hero").owner == net.me())
      same({ net.keyOf(gate) }, { "gate", "" })
      same({ net.keyOf(net.spawn("Lever")), net.authored("gate", "cave") }, {})
      raises("declarations stand at the top level", function() net.level("late", {}) end)
      net.travel("cave")
      expect.wait(2)
      same({ net.count("Lever"), select(2, net.keyOf(net.authored("gate"))) }, { 1, "cave" })
    end)
  end,
}
