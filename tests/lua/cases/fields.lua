local expect = require("expect")
local same, raises = expect.same, expect.raises

net.type("Thing", {
  flag = "bool", count = "int", mass = "float", yaw = { "angle", bits = 10 },
  flat = "vec2", pos = { "vec3", precision = 0.01, min = -100, max = 100 }, turn = "quat",
  mood = { "enum", values = { "calm", "cross" } },
  label = { "string", maxBytes = 16 }, blob = "bytes", next = "entity", holder = "player",
  level = { "int", min = 1, max = 9, default = 3 }, home = { "vec2", default = { 4, 5 } },
})

local function with_thing(body)
  return function() expect.play(function() body(net.spawn("Thing")) end) end
end

return {
  "fields start at their defaults", with_thing(function(e)
    local fields = {}
    for name, value in pairs(e) do fields[name] = value end
    same(fields, {
      flag = false, count = 0, mass = 0.0, yaw = 0.0, mood = "calm", label = "", blob = "",
      flat = { x = 0.0, y = 0.0 }, pos = { x = 0.0, y = 0.0, z = 0.0 }, level = 3,
      turn = { x = 0.0, y = 0.0, z = 0.0, w = 1.0 }, home = { x = 4.0, y = 5.0 },
    })
  end),

  "every kind reads back what was written", with_thing(function(e)
    for name, value in pairs {
      flag = true, count = math.mininteger, mass = 0.1, yaw = 1.25, mood = "cross",
      flat = { x = 1.0, y = 2.0 }, pos = { x = 1.001, y = 2.0, z = 3.0 },
      turn = { x = 0.0, y = 1.0, z = 0.0, w = 0.0 }, label = "café", blob = "\0\255",
      next = e, holder = net.me(),
    } do
      e[name] = value
      same(e[name], value)
    end
    e.count, e.next, e.holder = 2.0, nil, nil
    same({ e.count, e.next, e.holder }, { 2 })
  end),

  "a refused write raises and changes nothing", with_thing(function(e)
    local before = net.checksum()
    raises("Thing.flag must be true or false, not 1", function() e.flag = 1 end)
    raises("Thing.count must be an integer, not 1.5", function() e.count = 1.5 end)
    raises('must be an integer, not "1"', function() e.count = "1" end)
    raises("must be a number, not nil", function() e.mass = nil end)
    raises("must be a string, not 7", function() e.label = 7 end)
    raises('unknown value "cros"; did you mean "cross"?', function() e.mood = "cros" end)
    raises("must be an entity, not player#", function() e.next = net.me() end)
    raises("must be a player, not Thing#", function() e.holder = e end)
    raises("Thing.pos.z must be a number, not nil", function() e.pos = { 1, 2 } end)
    raises("has 2 parts, not 3", function() e.flat = { 1, 2, 3 } end)
    raises("must be { x =, y =, z = }", function() e.pos = 0 end)
    raises("Thing.mass", function() e.mass = 0 / 0 end)
    raises("Thing.level", function() e.level = 10 end)
    raises("Thing.pos", function() e.pos.x = 101 end)
    raises("16", function() e.label = ("x"):rep(17) end)
    raises("UTF-8", function() e.label = "\255" end)
    raises("Thing.id cannot be written", function() e.id = 1 end)
    raises("use net.setOwner", function() e.owner = net.me() end)
    raises("player.name cannot be written", function() net.me().name = "x" end)
    same(net.checksum(), before)
  end),

  "an unknown field is met with the nearest", with_thing(function(e)
    raises('Thing: unknown field "mas"; did you mean "mass"?', function() return e.mas end)
    raises('did you mean "owner"?', function() return e.onwer end)
    raises('did you mean "count"?', function() e.cuont = 1 end)
    raises('player: unknown field "nam"; did you mean "name"?', function() return net.me().nam end)
    raises('net.shared: unknown field "x"', function() return net.shared.x end)
    raises("unknown field 1", function() return e[1] end)
  end),

  "a vector keeps the value that it was read with", with_thing(function(e)
    e.pos = { 1, 2, 3 }
    local old = e.pos
    e.pos = { x = 4, y = 5, z = 6 }
    same(old, { x = 1.0, y = 2.0, z = 3.0 })
    same({ type(old), tostring(old), old == e.pos, e.pos == e.pos, old.w },
      { "table", "(1.0, 2.0, 3.0)", false, true })
    same({ next(old) }, { "x", 1.0 })
    e.pos = old
    same(e.pos, old)
  end),

  "writing a part of a vector writes that part of the field", with_thing(function(e)
    local held = e.pos
    e.pos.x = 1
    held.y = 2
    same(e.pos, { x = 1.0, y = 2.0, z = 0.0 })
    same(held, { x = 0.0, y = 2.0, z = 0.0 })
    raises('has no part "w"', function() held.w = 1 end)
    raises("must be a number, not nil", function() held.x = nil end)
    local loose = net.copy(e.pos)
    loose.x = 9
    same(e.pos.x, 1.0)
    net.despawn(e)
    raises("gone", function() held.x = 1 end)
  end),

  "a game's own vector type can be written", with_thing(function(e)
    e.flat = setmetatable({}, { __index = function(_, part) return part == "x" and 1 or 2 end })
    same(e.flat, { x = 1.0, y = 2.0 })
  end),

  "an entity that is gone reads nil and refuses writes", with_thing(function(e)
    local other, id = net.spawn("Thing", { next = e }), e.id
    net.despawn(e)
    same(other.next, nil)
    expect.wait(2)
    same({ e.id, e.type, e.count, e.owner }, { id, "Thing" })
    raises("Thing.count", function() e.count = 1 end)
    raises("net.despawn", function() net.despawn(e) end)
  end),
}
