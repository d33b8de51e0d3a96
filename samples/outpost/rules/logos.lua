-- A squad's logo travels as a transfer, which never holds up play, and is kept in a field, so that
-- saves and heirs have it. It has an entity to itself, which the squad's other news leaves alone.
local actions = require("rules.actions")
local host = require("rules.host")
local png = require("rules.png")
local squads = require("rules.squads")
local tuning = require("tuning")

net.type("Logo", {
  squad = { "entity", parent = true },
  width = "int",
  height = "int",
  png = { "bytes", maxBytes = tuning.LOGO_BYTES, audience = "host" },
}, { lifetime = "permanent" })

local logos = {}

---The names of the transfers: to the host, and from it.
logos.UPLOAD, logos.DOWNLOAD = "new logo", "logo"

local NOT_LEADER = "Only a squad's leader can set its logo."

---@return string? reason
local function objectToOffer(offer)
  if offer.name ~= logos.UPLOAD then return "The host takes only logos." end
  if squads.rankOf(offer.player) ~= "leader" then return NOT_LEADER end
  if offer.size > tuning.LOGO_BYTES then
    return ("That file has %d bytes, and a logo at most %d."):format(offer.size, tuning.LOGO_BYTES)
  end
end

-- An offer with no player is the host's own, to this machine's player.
net.on("transferOffered", function(offer)
  local objection = offer.player and objectToOffer(offer)
  if objection then net.cancelTransfer(offer, objection) else net.acceptTransfer(offer) end
end)

---@return string? reason
local function adopt(player, data)
  if squads.rankOf(player) ~= "leader" then return NOT_LEADER end -- Much can change in an upload.
  local width, height = png.size(data)
  if not width then return height end
  local most = tuning.LOGO_PIXELS
  if width > most or height > most then
    return ("That is %d by %d, and a logo at most %d by %d."):format(width, height, most, most)
  end
  local squad = squads.of(player)
  if squad.logo then net.despawn(squad.logo) end
  squad.logo = net.spawn("Logo", { squad = squad, width = width, height = height, png = data })
  squads.record(squad, "%s sets a new logo.", player.name)
end

host.on("transferEnded", function(transfer, data)
  local player = transfer.player
  if not (data and player) then return end
  local objection = adopt(player, data)
  if objection then return host.tell(player, objection) end
  net.commit(function(ok)
    if ok and net.isServer() then host.tell(player, "The logo is saved.") end
  end)
end)

actions.define("fetchLogo", function(player, args)
  local squad = actions.entity(args.squad, { Squad = true })
  local logo = actions.demand(squad.logo, "That squad has no logo.")
  local offered = pcall(net.sendTransfer, logos.DOWNLOAD, logo.png, { to = player })
  actions.demand(offered, "Too many logos are on their way to you.")
  return "The logo is on its way."
end)

return logos
