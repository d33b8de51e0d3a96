local expect = require("expect")
local same, raises, play, wait = expect.same, expect.raises, expect.play, expect.wait

net.type("Crate", { pos = "vec2", items = { "list", of = "int" } })
net.shared { money = "int" }
net.onRpc("echo", function(args) return args end)

local function ask(name, args)
  local answer
  net.rpc(name, args, { reply = function(...) answer = table.pack(...) end })
  while not answer do wait() end
  return table.unpack(answer, 1, 3)
end

local function fails(words, name, args)
  local ok, reason, outcome = ask(name, args)
  same({ ok, outcome }, { false, "failed" })
  if not reason:find(words) then error("failed with: " .. reason, 2) end
end

local function nested(depth)
  local value = {}
  for _ = 2, depth do value = { value } end
  return value
end

local function playing(body)
  return function() play(body) end
end

return {
  "plain data arrives as it was sent", playing(function()
    local crate = net.spawn("Crate", { pos = { 1, 2 }, items = { 3, 4 } })
    local twice = { 1 }
    for _, value in ipairs {
      true, false, 0, -1, math.maxinteger, math.mininteger, 1.0, -0.0, 0.1, math.huge,
      "", "a\0\255",
      {}, { 1, nil, 3, x = { y = {} }, [0] = 0, [0.5] = 1, [true] = false }, { twice, twice },
      nested(32), ("x"):rep(60000), crate, net.me(), { [crate] = net.me() }, crate.pos, crate.items,
    } do
      same({ ask("echo", value) }, { true, value, "confirmed" })
    end
    same({ ask("echo") }, { true, nil, "confirmed" })
    local _, nan = ask("echo", 0 / 0)
    assert(nan ~= nan)
  end),

  "an entity that is gone arrives as nil", playing(function()
    local crate = net.spawn("Crate")
    net.despawn(crate)
    same(select(2, ask("echo", { crate, 2, [crate] = 3 })), { [2] = 2 })
  end),

  "what is not plain is refused at the sender, with its path", playing(function()
    local loop = { list = { {} } }
    loop.list[1]["way back"] = loop
    raises('args.list[1]["way back"] is a table that contains itself', function()
      net.rpc("echo", loop)
    end)
    raises("args.on.done is a function", function() net.rpc("echo", { on = { done = print } }) end)
    raises("args is a thread", function() net.rpc("echo", coroutine.running(), nil) end)
    raises("args[1] is net.shared", function() net.rpc("echo", { net.shared }) end)
    raises("args.set has a table as a key", function() net.rpc("echo", { set = { [{}] = 1 } }) end)
    raises("too deep; the limit is 32", function() net.rpc("echo", nested(33)) end)
    raises("net.rpc", function() net.rpc("echo", ("x"):rep(70000), { reply = print }) end)
    local doubling = { ("x"):rep(100) }
    for _ = 1, 30 do doubling = { doubling, doubling } end
    raises("too large", function() net.rpc("echo", doubling) end)
    raises('did you mean "reply"?', function() net.rpc("echo", 1, { replay = print }) end)
    raises("takes a table of options", function() net.rpc("echo", 1, print) end)
    raises('a player or "all"', function() net.rpc("echo", 1, { to = "everyone" }) end)
    raises("has no reply", function() net.rpc("echo", 1, { to = "all", reply = print }) end)
  end),

  "a request that fails is undone, and fails alone", function()
    net.configure { maxInstructions = 400000 }
    local heard = 0
    net.onRpc("news", function() heard = heard + 1 end)
    local endings = {
      raise = function() error("no sale") end,
      object = function() error({}) end,
      long = function() error(("é"):rep(3000)) end,
      binary = function() error("\255\1") end,
      spin = function() while true do pcall(function() while true do end end) end end,
      closure = function() return { print } end,
      large = function() return ("x"):rep(200000) end,
    }
    net.onRpc("buy", function(how)
      net.shared.money = 100
      net.spawn("Crate")
      net.rpc("news", nil, { to = "all" })
      return endings[how]()
    end)
    play(function()
      fails("^requests.lua:%d+: no sale$", "buy", "raise")
      fails("^requests.lua:%d+: the error is {.*}$", "buy", "object")
      fails("éé$", "buy", "long")
      fails(".", "buy", "binary")
      fails("stopped after 100000 instructions", "buy", "spin")
      fails("^requests.lua:%d+: reply%[1%] is a function", "buy", "closure")
      fails("^requests.lua:%d+: .*limit", "buy", "large")
      fails('unknown request "bye"; did you mean "buy"', "bye")
      wait(2)
      same({ net.shared.money, net.count("Crate"), heard }, { 0, 0, 0 })
      same(ask("echo", 1), true)
    end)
  end,

  "every request of a flood gets one answer", playing(function()
    local outcomes = { confirmed = 0, failed = 0 }
    local function count(_, _, outcome) outcomes[outcome] = outcomes[outcome] + 1 end
    for n = 1, 3000 do net.rpc("echo", n, { reply = count }) end
    raises("net.rpc", function() net.rpc("echo") end)
    wait(5)
    same(outcomes.confirmed + outcomes.failed, 3000)
    assert(outcomes.confirmed > 0 and outcomes.failed > 0)
  end),

  "the host's messages reach its own player", function()
    local heard = {}
    net.onRpc("news", function(args, sender) heard[#heard + 1] = args .. sender.name end)
    play(function()
      net.rpc("news", "one ", { to = net.me() })
      net.rpc("news", "all ", { to = "all" })
      wait(3)
      same(heard, { "one A", "all A" })
    end)
  end,

  "a commit calls back", playing(function()
    local answer
    net.commit(function(...) answer = { ... } end)
    same(answer, nil)
    wait(3)
    same(answer, { true, "confirmed" })
  end),
}
