-- What has come into the world and gone out of it. An item that only moves is not entered, so the
-- audit can tell if a move ever doubles or loses one.
local ledger = {}

net.shared {
  balance = { "map", key = "string", of = "int", lifetime = "permanent", audience = "host" },
}

local function enter(goods, sign)
  local balance = net.shared.balance
  for item, count in pairs(goods) do balance[item] = (balance[item] or 0) + sign * count end
end

---@param goods Stock
function ledger.made(goods) enter(goods, 1) end

---@param goods Stock
function ledger.spent(goods) enter(goods, -1) end

return ledger
