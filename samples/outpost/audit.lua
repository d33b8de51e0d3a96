-- Counts every item in the world, and compares that with what the level began with and the ledger.
-- It visits everything, so it is for tests: `baton sim samples/outpost -- bot audit`.
local host = require("rules.host")
local items = require("rules.items")
local level = require("level")
local tuning = require("tuning")

local audit = {}

local HOLDERS = { "Pile", "Bag", "Cache", "Chest", "Deposit", "Truck", "Site", "Piece" }

---@return Stock
local function count()
  local found = {}
  for _, type in ipairs(HOLDERS) do
    for entity in net.each(type) do items.add(found, entity.items) end
  end
  for piece in net.each("Piece") do items.add(found, tuning.BLUEPRINTS[piece.blueprint].cost) end
  for _, player in ipairs(net.allPlayers()) do
    items.add(found, player.items)
    for _, item in ipairs(player.queue) do items.add(found, tuning.RECIPES[item].cost) end
  end
  return found
end

local authored = {}
for _, entity in pairs(level) do items.add(authored, entity[2].items or {}) end

---Raises unless the books balance, and only the living have bodies. Host only.
---@return integer total
function audit.check()
  local found, balance = count(), net.shared.balance
  for _, listing in ipairs { found, authored, balance } do
    for item in pairs(listing) do
      local has, due = found[item] or 0, (authored[item] or 0) + (balance[item] or 0)
      assert(has == due, ("audit: there are %d %s, and should be %d"):format(has, item, due))
    end
  end
  for body in net.each("Body") do
    assert(body.owner.body == body and body.owner.health > 0, "audit: a body is no one's own")
  end
  return items.total(found)
end

function audit.start()
  host.every(1, function()
    audit.check()
    for _, player in ipairs(net.players()) do
      assert(player.body or player.health == 0, "audit: a living player has no body")
    end
  end)
  host.on("hostChanged", audit.check)
  net.on("loaded", function()
    for _, player in ipairs(net.allPlayers()) do
      print(("%s: %d deeds, %d deaths"):format(player.name, player.deeds, player.deaths))
    end
    print(("audit: all %d items are there"):format(audit.check()))
  end)
end

return audit
