-- What the player can type. These only find what is meant; the host does all the judging.
local controls = require("client.controls")
local log = require("client.log")
local logos = require("rules.logos")
local names = require("rules.names")
local squads = require("rules.squads")
local tuning = require("tuning")

local commands = {}

---For the help page, in order.
---@type string[]
commands.usage = {}

local handlers = {}

---@param usage string It starts with the command's word.
---@param handler fun(rest: string): string? Returns a complaint, or nothing.
local function command(usage, handler)
  table.insert(commands.usage, usage)
  handlers[usage:match("%S+")] = handler
end

-- "3 wood", or "wood" for all that there is.
local function goodsOf(text, stock)
  local count, item = text:lower():match("^(%d*) *(.*)$")
  return { item = item, count = math.tointeger(tonumber(count)) or stock[item] or 1 }
end

local function askAbout(name, field, types, args)
  args = args or {}
  args[field] = controls.target(types)
  if not args[field] then return "There is no " .. types[1]:lower() .. " in reach." end
  log.ask(name, args)
end

local function container()
  return controls.target({ "Chest", "Piece", "Truck", "Bag", "Pile", "Cache" }, controls.isOpenable)
end

command("take [N] ITEM", function(rest)
  local from = container()
  if not from then return "There is nothing to take from." end
  local args = rest == "" and {} or goodsOf(rest, from.items)
  args.from = from
  log.ask("take", args)
end)

command("put [N] ITEM", function(rest)
  local args = goodsOf(rest, net.me().items)
  args.into = controls.target({ "Chest", "Piece", "Truck" }, controls.isOpenable)
  if not args.into then return "There is nothing to put it in." end
  log.ask("put", args)
end)

command("drop [N] ITEM", function(rest) log.ask("drop", goodsOf(rest, net.me().items)) end)
command("give [N] ITEM", function(rest)
  return askAbout("give", "to", { "Body" }, goodsOf(rest, net.me().items))
end)
command("eat ITEM", function(rest) log.ask("eat", { item = rest:lower() }) end)

command("craft [N] RECIPE", function(rest)
  local goods = goodsOf(rest, {})
  for _ = 1, math.min(goods.count, tuning.QUEUE_LENGTH) do
    log.ask("craft", { item = goods.item })
  end
end)
command("stop (crafting)", function() log.ask("stopCrafting") end)

command("build BLUEPRINT", function(rest)
  local cell = controls.ahead()
  log.ask("plan", { blueprint = rest:lower(), x = cell.x, y = cell.y })
end)
command("cancel (a site)", function() return askAbout("cancel", "site", { "Site" }) end)
command("demolish", function() return askAbout("demolish", "piece", { "Piece" }) end)

for _, name in ipairs { "drive", "refuel", "lock", "unlock" } do
  command(name, function() return askAbout(name, "truck", { "Truck" }) end)
end
command("park", function() log.ask("park") end)

-- Members and the invited may be away, so their names come from the squad.
local function askAboutPlayer(name, typed, args)
  local known, squad = {}, squads.of(net.me())
  for player, member in pairs(squad and squad.members or {}) do known[player] = member.name end
  for player, called in pairs(squad and squad.invited or {}) do known[player] = called end
  for _, player in ipairs(net.players()) do known[player] = player.name end
  known[net.me()], args = nil, args or {}
  for player, called in pairs(known) do
    if called:lower() == typed:lower() then
      if args.player then return "More than one player has that name." end
      args.player = player
    end
  end
  if not args.player then return "No one else has that name." end
  log.ask(name, args)
end

local function askAboutSquad(name, typed)
  local _, key = names.check(typed)
  for squad in net.each("Squad") do
    if select(2, names.check(squad.name)) == key then return log.ask(name, { squad = squad }) end
  end
  return "No squad has that name."
end

command("found SQUAD", function(rest) log.ask("found", { name = rest }) end)
command("invite PLAYER", function(rest) return askAboutPlayer("invite", rest) end)
command("accept SQUAD", function(rest) return askAboutSquad("accept", rest) end)
command("decline SQUAD", function(rest) return askAboutSquad("decline", rest) end)
command("dismiss PLAYER", function(rest) return askAboutPlayer("dismiss", rest) end)
command("appoint RANK PLAYER", function(rest)
  local rank, who = rest:match("^(%S*) *(.*)$")
  return askAboutPlayer("appoint", who, { rank = rank:lower() })
end)
command("leave (the squad)", function() log.ask("leaveSquad") end)

local upload ---@type net.Transfer?
local downloadPath ---@type string?

---@return net.Transfer?
function commands.upload() return upload end

command("logo FILE.png", function(path)
  if upload then return "A logo is on its way already." end
  local file, problem = io.open(path, "rb")
  if not file then return problem end
  local most = tuning.LOGO_BYTES
  local data, failure = file:read(most + 1)
  file:close()
  if not data then return path .. ": " .. (failure or "it is empty") end
  if #data > most then return ("A logo has at most %d bytes."):format(most) end
  upload = net.sendTransfer(logos.UPLOAD, data)
end)

command("getlogo FILE.png", function(path)
  local squad, existing = squads.of(net.me()), io.open(path)
  if existing then
    existing:close()
    return path .. " exists already."
  end
  if not squad then return "You need a squad for that." end
  downloadPath = path
  log.ask("fetchLogo", { squad = squad })
end)

local function keep(path, data)
  local file, problem = io.open(path, "wb")
  if not file then return problem end
  local written = file:write(data)
  return file:close() and written and "The logo is in " .. path .. "." or "Could not write " .. path
end

net.on("transferEnded", function(transfer, data)
  local mine = transfer == upload or (transfer.incoming and not transfer.player)
  if transfer == upload then upload = nil end
  if mine and transfer.reason then log.say(transfer.reason, "yellow") end
  if mine and data and downloadPath then
    log.say(keep(downloadPath, data))
    downloadPath = nil
  end
end)

command("die", function() log.ask("giveUp") end)
command("quit", function() net.quit() end)

---@param line string
function commands.run(line)
  local word, rest = line:match("^ *(%S*) *(.-) *$")
  if word == "" then return end
  local handler = handlers[word:lower()]
  local complaint = not handler and "There is no such command. ? lists them." or handler(rest)
  if complaint then log.say(complaint, "yellow") end
end

return commands
