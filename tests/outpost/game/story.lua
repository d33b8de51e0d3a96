-- A story is a list of steps, the same on every machine. The world says which is due, so a late
-- joiner and a new host pick it up. Player 1 hosts first and only watches; Cat comes late.
local acting = require("acting")
local audit = require("audit")

net.shared {
  step = { "int", default = 1 },
  finishers = "int",
  cue = "string", -- For test_rules.c, which does what no script can.
}

local story = {}

local NUMBERS = { ann = 2, bob = 3, cat = 4 }
local steps = {}

---Each by name: `story.cast.ann` is that player, here or away.
story.cast = setmetatable({}, { __index = function(_, name)
  for _, player in ipairs(net.allPlayers()) do
    if player.name == "player " .. NUMBERS[name] then return player end
  end
end })

local function advance()
  audit.check()
  net.shared.step, net.shared.finishers, net.shared.cue = net.shared.step + 1, 0, ""
end

net.onRpc("finished", function()
  net.shared.finishers = net.shared.finishers + 1
  if net.shared.finishers == #steps[net.shared.step].actors then advance() end
end)

---These players each play the part, at the same time.
function story.together(actors, part)
  steps[#steps + 1] = { actors = actors, part = function()
    part(net.me())
    net.rpc("finished")
  end }
end

for name in pairs(NUMBERS) do
  story[name] = function(part) story.together({ name }, part) end
end

function story.host(part)
  steps[#steps + 1] = { part = function()
    part()
    advance()
  end }
end

local function cue(text, condition)
  story.host(function()
    net.shared.cue = text
    acting.await(condition)
  end)
end

function story.arrives(name)
  cue("start " .. NUMBERS[name], function() return net.exists(story.cast[name]) end)
end

function story.leaves(name)
  cue("leave " .. NUMBERS[name], function() return not net.exists(story.cast[name]) end)
end

---The first host crashes, once all that has happened is confirmed.
function story.takeover()
  story.host(function()
    if net.me().name ~= "player 1" then return end
    net.commit(function() net.shared.cue = "crash 1" end)
    acting.await(function() return false end)
  end)
end

local function isMine(step)
  for _, name in ipairs(step.actors or {}) do
    if story.cast[name] == net.me() then return true end
  end
  return not step.actors and net.isServer()
end

local begun = 0

net.on("tick", function()
  local number = net.shared.step
  if not steps[number] then
    if net.isServer() then net.shared.cue = "end" end
  elseif number > begun and not acting.isBusy() and isMine(steps[number]) then
    begun = number
    acting.start(steps[number].part)
  end
end)

story.arrives("ann")
story.arrives("bob")

return story
