-- A player that plays itself: a coroutine that picks one chore after another.
local chores = require("bot.chores")
local hands = require("bot.hands")
local tuning = require("tuning")

local bot = {}

-- How often each chore is picked.
local WEIGHTS = {
  roam = 2, gather = 3, craft = 3, trade = 3, store = 1, drop = 2, loot = 4, hunt = 3,
  build = 5, demolish = 1, recruit = 1, desert = 0.2, drive = 0.5, brawl = 0.5, giveUp = 0.5,
}

local function pickChore()
  local total = 0
  for _, weight in pairs(WEIGHTS) do total = total + weight end
  local left = math.random() * total
  for name, weight in pairs(WEIGHTS) do
    left = left - weight
    if left < 0 then return chores[name] end
  end
  return chores.gather
end

local function live()
  local me = net.me()
  if me.deeds == 0 then chores.roam(me) end
  while true do
    if me.health == 0 then hands.ask("respawn") end
    chores.lighten(me)
    pickChore()(me)
    hands.wait(math.random() * tuning.BOT_PAUSE_SECONDS)
  end
end

function bot.start()
  local resume
  net.on("joined", function() resume = coroutine.wrap(live) end)
  net.on("tick", function()
    if resume and net.me() then resume() end
  end)
end

return bot
