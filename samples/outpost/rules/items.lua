-- Stocks of items. A pack, a chest and a site's payments are all one kind of field.
local actions = require("rules.actions")

local items = {}

---@param audience? "owner"
---@return net.FieldOptions
function items.field(audience)
  return { "map", key = "string", of = "int", lifetime = "permanent", audience = audience }
end

---@param stock Stock
---@return integer
function items.total(stock)
  local total = 0
  for _, count in pairs(stock) do total = total + count end
  return total
end

---@param stock Stock
---@param goods Stock
---@return boolean
function items.has(stock, goods)
  for item, count in pairs(goods) do
    if (stock[item] or 0) < count then return false end
  end
  return true
end

---@param stock Stock
---@param goods Stock
function items.add(stock, goods)
  for item, count in pairs(goods) do
    if count > 0 then stock[item] = (stock[item] or 0) + count end
  end
end

---Refuses the action if they are not all there.
---@param stock Stock
---@param goods Stock
function items.remove(stock, goods)
  for item, count in pairs(goods) do
    local left = (stock[item] or 0) - count
    actions.demand(left >= 0, "That takes %d %s.", count, item)
    stock[item] = left > 0 and left or nil
  end
end

---Refuses the action if they are not all there, or would leave `to` with more than `room`.
---@param from Stock
---@param to Stock
---@param goods Stock
---@param room integer
function items.move(from, to, goods, room)
  items.remove(from, goods)
  items.add(to, goods)
  actions.demand(items.total(to) <= room, "There is no room for that.")
end

---As much of `stock` as `room` allows.
---@param stock Stock
---@param room integer
---@return Stock
function items.upTo(stock, room)
  local goods = {}
  for item, count in pairs(stock) do
    if room > 0 then goods[item] = math.min(count, room) end
    room = room - count
  end
  return goods
end

---What a request names by `item` and `count`.
---@param args table
---@return Stock
function items.named(args)
  return { [actions.item(args.item)] = actions.count(args.count) }
end

---@param stock Stock
---@return string
function items.describe(stock)
  local parts = {}
  for item, count in pairs(stock) do parts[#parts + 1] = count .. " " .. item end
  return #parts > 0 and table.concat(parts, ", ") or "nothing"
end

return items
