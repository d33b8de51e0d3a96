local expect = require("expect")
local same, raises, loading = expect.same, expect.raises, expect.loading

local types = 0
local function field(declaration)
  types = types + 1
  net.type("T" .. types, { f = declaration })
end

-- As expect.raises, for one field's declaration.
local function refused(words, declaration)
  local ok, message = pcall(field, declaration)
  if ok or not message:find("^declaring.lua:%d+: ") or not message:find(words, 1, true) then
    error(ok and "it was accepted" or message, 2)
  end
end

return {
  "an unknown name is met with the nearest known one", loading(function()
    refused('T1.f: unknown kind "vec"; did you mean "vec2"?', "vec")
    refused('unknown kind "integer"; did you mean "int"?', { "integer" })
    refused('unknown kind "flaot"; did you mean "float"?', { "list", of = "flaot" })
    refused('unknown option "precison"; did you mean "precision"?', { "float", precison = 1 })
    refused('did you mean "maxBytes"?', { "string", maxbytes = 1 })
    refused('unknown audience "hots"; did you mean "host"?', { "int", audience = "hots" })
    refused('did you mean "owner"?', { "int", writer = "onwer" })
    refused('unknown lifetime "sesion"; did you mean "session"?', { "int", lifetime = "sesion" })
    refused('did you mean "string"?', { "map", key = "str", of = "int" })
    refused('.f.n: unknown kind "itn"', { "list", of = { n = "itn" } })
    refused('did you mean "shut"?', { "enum", values = { "open", "shut" }, default = "shot" })
    raises('did you mean "onLeave"?', function() net.type("A", {}, { onleave = "keep" }) end)
    raises('did you mean "keep"?', function() net.type("A", {}, { onLeave = "kept" }) end)
    raises('did you mean "rollback"?', function() net.type("A", {}, { mode = "rolback" }) end)
    raises('did you mean "tickRate"?', function() net.configure { tickrate = 30 } end)
    raises('did you mean "playerJoined"?', function() net.on("playerJoin", print) end)
    raises('did you mean "port"?', function() net.host { prot = 1 } end)
  end),

  "a malformed declaration says what was wanted", loading(function()
    refused("must be a kind", 3)
    refused("the kind comes first", { default = 3 })
    refused("every option needs a name", { "int", 3 })
    refused("say what its elements are", "list")
    refused("only a list or map has elements", { "int", of = "int" })
    refused("its elements have no fields", { "list", of = {} })
    refused("default must be an integer, not 1.5", { "int", default = 1.5 })
    refused("min must be a number", { "float", min = "0" })
    refused("both 0", { "int", min = 0, max = 0 })
    refused("capacity must be from 1", { "list", of = "int", capacity = 0 })
    refused("an array of names", { "enum", values = { a = 1 } })
    refused("capacity", { "list", of = "int", capacity = 1, default = { 1, 2 } })
    refused("a table", { "list", of = "int", default = 1 })
    refused("precision", { "bool", precision = 0.1 })
    refused("default", { "int", min = 1, max = 2, default = 3 })
    raises("every field needs a name", function() net.shared { "int" } end)
    raises("takes a table of fields", function() net.playerData("int") end)
    raises("tickRate must be from 1 to 1000, not 0", function() net.configure { tickRate = 0 } end)
    raises("a distance above 0", function() net.configure { interest = -1 } end)
    raises("must be a function, not nil", function() net.on("tick") end)
    raises("from 1 to 63 bytes", function() net.onRpc("", print) end)
    net.type("Twice", {})
    raises("Twice", function() net.type("Twice", {}) end)
    net.shared { twice = "int" }
    raises("twice", function() net.shared { twice = "int" } end)
  end),

  "a field may not hide a built-in name", loading(function()
    for _, name in ipairs { "id", "type", "owner" } do
      raises("built in", function() net.type("With_" .. name, { [name] = "int" }) end)
    end
    raises("built in", function() net.playerData { id = "int" } end)
    raises("built in", function() net.playerData { name = "string" } end)
    net.type("Named", { name = "string" })
    net.shared { id = "int", type = "int", owner = "player", name = "string" }
  end),

  "a default may be spelt out", loading(function()
    net.on("loaded", error)
    net.type("T", {}, { mode = "authority" })
    net.configure { requireIdentity = false, deny = {}, inputDelay = 0 }
  end),

  "the top level has no world, and says where to go", loading(function()
    net.shared { money = "int" }
    net.type("T", {})
    raises("do this in a handler", function() net.spawn("T") end)
    raises("do this in a handler", function() return net.shared.money end)
    raises("do this in a handler", function() net.rpc("buy") end)
    same({ net.role(), net.joinState(), net.players(), net.tick(), net.me() },
      { "offline", "offline", {}, 0 })
  end),

  "declarations add up, and close when play starts", function()
    net.shared { b = { "int", default = 2 } }
    net.playerData { x = { "string", default = "x", lifetime = " Save|SESSION " } }
    net.configure { tickRate = 20 }
    net.shared { a = { "int", min = 5 } }
    net.playerData { y = { "float", min = 0, max = math.huge } }
    net.configure { sendRate = 10, scene = "yard" }
    expect.play(function()
      same(net.copy { net.shared.a, net.shared.b, net.me().x, net.me().y }, { 5, 2, "x", 0.0 })
      same({ net.status().tickRate, net.status().sendRate, net.scene() }, { 20, 10, "yard" })
      raises("at the top level", function() net.type("Late", {}) end)
      raises("at the top level", function() net.shared { late = "int" } end)
      raises("at the top level", function() net.playerData { late = "int" } end)
      raises("at the top level", function() net.configure {} end)
    end)
  end,
}
