local expect = require("expect")
local same, raises, play, wait = expect.same, expect.raises, expect.play, expect.wait

net.type("Crate", { n = "int" })
net.type("Chest", { n = "int" }, { lifetime = "run", alwaysRelevant = true })
net.shared { lives = { "int", default = 3 }, money = { "int", lifetime = "session" } }

local function playing(body)
  return function() play(body) end
end

local function numbers(type)
  local found = {}
  for entity in net.each(type) do found[#found + 1] = entity.n end
  return found
end

local function record(...)
  local heard = {}
  for _, name in ipairs { ... } do
    net.on(name, function(what)
      if type(what) == "userdata" then what = name == "playerJoined" and what.name or what.n end
      heard[#heard + 1] = what == nil and name or name .. " " .. what
    end)
  end
  return heard
end

return {
  "offline play is a session of one", function()
    local heard = record("created", "joined", "playerJoined")
    local step
    net.on("tick", function(dt) step = dt end)
    play(function()
      same(heard, { "created", "joined", "playerJoined A" })
      same({ net.role(), net.isServer(), net.epoch(), step }, { "offline", true, 1, 1 / 60 })
      local me = net.me()
      same({ net.players(), net.exists(me), #me.id, net.status().host }, { { me }, true, 64, me })
      same(net.identity(me), { id = me.id, name = "A", tier = "unknown", verified = false })
      local tick = net.tick()
      wait(3)
      same({ net.tick(), net.counters().datagramsSent }, { tick + 3, 0 })
    end)
  end,

  "entities are walked oldest first, and may go mid-walk", playing(function()
    for n = 1, 5 do net.spawn("Crate", { n = n }) end
    for crate in net.each("Crate") do
      if crate.n % 2 == 0 then net.despawn(crate) end
    end
    same({ numbers("Crate"), net.count("Crate"), net.count("Chest") }, { { 1, 3, 5 }, 3, 0 })
    local first = net.each("Crate")()
    same({ net.entity(first.id), net.entity(-1), net.entity(1) }, { first })
    same({ net.exists(first), net.exists(nil) }, { true, false })
    raises('unknown type "Create"; did you mean "Crate"?', function() net.each("Create") end)
    raises('unknown type "player"', function() net.spawn("player") end)
  end),

  "a spawn that is refused leaves nothing", function()
    local heard = record("spawned", "despawned")
    play(function()
      raises("must be an integer", function() net.spawn("Crate", { n = "x" }) end)
      raises('unknown field "m"; did you mean "n"?', function() net.spawn("Crate", { m = 1 }) end)
      raises('did you mean "owner"?', function() net.spawn("Crate", {}, { own = 1 }) end)
      raises("must be a player", function() net.spawn("Crate", nil, { owner = "A" }) end)
      wait(2)
      same({ net.count("Crate"), heard }, { 0, {} })
    end)
  end,

  "an owner can be given and taken away", playing(function()
    local crate = net.spawn("Crate", nil, { owner = net.me() })
    same(crate.owner, net.me())
    net.setOwner(crate, nil)
    same(crate.owner, nil)
    net.setOwner(crate, net.me())
    same(crate.owner, net.me())
  end),

  "one entity is one handle, whatever the collector does", function()
    local notes, lost = setmetatable({}, { __mode = "k" }), 0
    net.on("despawned", function(crate)
      if notes[crate] ~= crate.n then lost = lost + 1 end
    end)
    play(function()
      for n = 1, 1000 do notes[net.spawn("Crate", { n = n })] = n end
      wait()
      collectgarbage()
      for crate in net.each("Crate") do
        same(notes[crate], crate.n)
        net.despawn(crate)
      end
      collectgarbage()
      for _ = 1, 2000 do net.spawn("Chest") end
      wait(2)
      collectgarbage()
      same({ lost, next(notes) }, { 0 })
    end)
  end,

  "handles are walked by id", playing(function()
    local set = {}
    for n = 1, 50 do set[net.spawn("Crate", { n = n })] = true end
    local n = 0
    for crate in pairs(set) do
      n = n + 1
      same({ crate.n, tostring(crate) }, { n, "Crate#" .. crate.id })
    end
  end),

  "a transaction that raises leaves no trace", playing(function()
    same({ net.transaction(function(n)
      net.shared.money = n
      raises("inner", function()
        net.transaction(function()
          net.shared.money = 99
          net.spawn("Crate")
          error("inner")
        end)
      end)
      return "kept", net.shared.money
    end, 5) }, { "kept", 5 })
    same({ net.shared.money, net.count("Crate") }, { 5, 0 })
  end),

  "changes can be tracked", playing(function()
    local crate = net.spawn("Crate")
    local revision, checksum = net.revision(), net.checksum()
    net.shared.money = 1
    same({ net.changedSince(revision, net.shared), net.changedSince(revision, net.shared, "lives"),
      net.changedSince(revision, net.shared, "money"), net.changedSince(revision, crate) },
      { true, false, true, false })
    assert(net.checksum() ~= checksum and net.revision() > revision)
  end),

  "travel and a new run clear, then tell", function()
    local heard = record("clearing", "despawned", "scene", "run")
    play(function()
      net.spawn("Crate", { n = 1 })
      net.spawn("Chest", { n = 2 })
      net.shared.lives, net.shared.money = 1, 10
      net.travel("cave")
      same(net.count("Crate"), 1)
      wait(2)
      same({ net.scene(), net.shared.lives }, { "cave", 1 })
      net.newRun()
      wait(2)
      same(heard, { "clearing scene", "despawned 1", "scene cave",
        "clearing run", "despawned 2", "run 2" })
      same({ net.shared.lives, net.shared.money, net.status().run }, { 3, 10, 2 })
    end)
  end,

  "timers follow the clock, which a pause stops", function()
    local heard = record("timer")
    play(function()
      net.setTimer("bell", 0.1)
      net.setTimer("never", 0.1)
      same({ net.cancelTimer("never"), net.cancelTimer("never"), net.timerLeft("never") },
        { true, false })
      net.setPaused(true)
      net.beginLoad()
      net.endLoad()
      wait()
      local clock = net.clock()
      wait(20)
      same({ net.isPaused(), net.clock(), heard }, { true, clock, {} })
      expect.near(net.timerLeft("bell"), 0.1, 0.02)
      net.setPaused(false)
      wait(10)
      same(heard, { "timer bell" })
      expect.near(net.clock() - clock, 10 / 60, 0.02)
      raises("from 0 to a billion seconds", function() net.setTimer("bell", 0 / 0) end)
      raises("net.endLoad", function() net.endLoad() end)
    end)
  end,

  "the session refuses what makes no sense", playing(function()
    raises("net.kick", function() net.kick(net.me(), "no") end)
    raises("net.settle", function() net.settle() end)
    raises("must be a string", function() net.travel() end)
    raises("from 0 to 255, not 256", function() net.quit(256) end)
    raises("port 1 is taken", function() net.host { port = 1 } end)
    same(net.role(), "offline")
  end),

  "a hundred thousand entities fit in one handler's budget", playing(function()
    for n = 1, 100000 do net.spawn("Crate", { n = n }) end
    same(net.count("Crate"), 100000)
  end),
}
