-- Measures whether a server keeps its tick, for crowd.sh. It waits for the crowd, and then reports
-- once and quits.
local tuning = require("tuning")

local meter = {}

local CATCH_UP_SECONDS = 0.25 -- Baton lets go of ticks that are later than this.

local function percentile(sorted, share)
  return sorted[math.ceil(#sorted * share)] * 1000
end

local function reportTicks(run, seconds, dt)
  local late = 0
  for _, delay in ipairs(run.delays) do
    if delay > dt then late = late + 1 end
  end
  table.sort(run.delays)
  print(("ticks: %d run of %d due in %.0f s at %.0f Hz"):format(
    #run.delays, math.floor(seconds / dt + 0.5), seconds, 1 / dt))
  print(("late by over a tick: %d"):format(late))
  print(("delay: median %.2f ms, p99 %.2f ms, worst %.1f ms"):format(
    percentile(run.delays, 0.5), percentile(run.delays, 0.99), percentile(run.delays, 1)))
  print(("worst gap: %.1f ms"):format(run.worstGap * 1000))
end

local function countDeeds()
  local deeds = 0
  for _, player in ipairs(net.players()) do deeds = deeds + player.deeds end
  return deeds
end

local function reportCrowd(run)
  local present, roundTrip, loss, inView = net.players(), 0, 0, 0
  for _, player in ipairs(present) do
    local link, view = net.link(player), net.viewOf(player)
    if link and view then
      roundTrip, loss = roundTrip + link.roundTripMs, loss + link.loss
      inView = inView + view.relevant
    end
  end
  local count, saves = math.max(#present, 1), net.saveStatus()
  print(("fewest: %d players, %d creatures"):format(run.players, run.creatures))
  print(("each player at the end: %.0f ms round trip, %.1f%% loss, %.0f entities in view"):format(
    roundTrip / count, loss / count * 100, inView / count))
  print(("play: %d actions, %d saves, %d pieces standing"):format(
    countDeeds() - run.deeds, saves and saves.writes - run.saves or 0, net.count("Piece")))
end

local function begin(now)
  local saves = net.saveStatus()
  print("the crowd is in")
  return {
    began = now, due = now, last = now, delays = {}, worstGap = 0,
    players = math.maxinteger, creatures = math.maxinteger,
    cpu = os.clock(), sent = net.counters().bytesSent,
    deeds = countDeeds(), saves = saves and saves.writes or 0,
  }
end

local function note(run, now, dt)
  -- No tick is early, so one that seems so shows that the first was late.
  run.due = math.min(run.due + dt, now)
  run.delays[#run.delays + 1] = now - run.due
  run.due = math.max(run.due, now - CATCH_UP_SECONDS)
  run.worstGap, run.last = math.max(run.worstGap, now - run.last), now
  run.players = math.min(run.players, #net.players())
  run.creatures = math.min(run.creatures, net.count("Creature"))
end

---@param crowd number How many players to wait for.
---@param seconds number
function meter.start(crowd, seconds)
  local run
  net.on("tick", function(dt)
    local now = net.now()
    if not run then
      local allIn = #net.players() >= crowd and net.count("Creature") >= tuning.CREATURES
      if allIn then run = begin(now) end
      return
    end
    note(run, now, dt)
    local elapsed = now - run.began
    if elapsed < seconds then return end
    local cpu, sent = os.clock() - run.cpu, net.counters().bytesSent - run.sent
    reportTicks(run, elapsed, dt)
    print(("server: %.1f%% of a core, %.0f kB/s sent"):format(
      cpu / elapsed * 100, sent / elapsed / 1000))
    reportCrowd(run)
    net.quit()
  end)
end

return meter
