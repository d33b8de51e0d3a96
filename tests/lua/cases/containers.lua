local expect = require("expect")
local same, raises = expect.same, expect.raises

net.type("Bag", {
  items = { "list", of = { "int", min = 0, max = 99 }, capacity = 4 },
  words = { "list", of = "string" },
  path = { "list", of = "vec2" },
  links = { "list", of = "entity" },
  slots = { "list", of = { item = "string", count = { "int", default = 1 }, at = "vec2" } },
  stock = { "map", key = "string", of = "int", capacity = 3 },
  cells = { "map", key = "int", of = { a = "int", b = "int" } },
  scores = { "map", key = "player", of = "int" },
  threat = { "map", key = "entity", of = "int" },
})

local function with_bag(body)
  return function() expect.play(function() body(net.spawn("Bag")) end) end
end

local function slot(item, count, x)
  return { item = item, count = count, at = { x = x or 0.0, y = 0.0 } }
end

return {
  "a list works with the table library", with_bag(function(bag)
    local items = bag.items
    table.insert(items, 30)
    table.insert(items, 1, 10)
    items[#items + 1] = 20
    same({ #bag.items, items[0], items[4], items.n, items[1.5] }, { 3 })
    same(table.concat(items, " "), "10 30 20")
    table.sort(items)
    same({ table.unpack(items) }, { 10, 20, 30 })
    same({ table.remove(items, 1), table.remove(items) }, { 10, 30 })
    for i, item in ipairs(items) do items[i] = item + 1 end
    same(items, { 21 })
    items[#items] = nil
    same({ #items, table.remove(items), next(items) }, { 0 })
    same({ type(items), rawequal(items, bag.items) }, { "table", true })
  end),

  "a refused change leaves a list as it was", with_bag(function(bag)
    bag.items = { 1, 2, 3, 4 }
    raises("Bag.items", function() table.insert(bag.items, 1, 5) end)
    table.remove(bag.items)
    raises("Bag.items", function() table.insert(bag.items, 1, 100) end)
    raises("must be an integer", function() table.insert(bag.items, 2, "x") end)
    raises("from 1 to 4, not 5", function() table.insert(bag.items, 5, 1) end)
    raises("from 1 to 4, not 0", function() table.remove(bag.items, 0) end)
    raises("from 1 to 4, not 9", function() bag.items[9] = 1 end)
    raises("must be an integer, not nil", function() bag.items[1] = nil end)
    raises("Bag.items", function() bag.items = { 1, 2, 3, 4, 5 } end)
    raises("must be an integer", function() bag.items = { 9, false } end)
    raises("has the key 3", function() bag.items = { 9, nil, 9 } end)
    raises('has the key "n"', function() bag.items = { 9, n = 1 } end)
    raises("must be a table, not nil", function() bag.items = nil end)
    raises("halt", function() table.sort(bag.items, function() error("halt") end) end)
    same(bag.items, { 1, 2, 3 })
  end),

  "a container can be assigned from another, or from itself", with_bag(function(bag)
    bag.words, bag.stock = { "a", ("b"):rep(100) }, { pear = 1 }
    local other = net.spawn("Bag", { words = bag.words, stock = bag.stock })
    bag.words, bag.stock = bag.words, {}
    bag.words[1] = "c"
    same({ other.words, other.stock }, { { "a", ("b"):rep(100) }, { pear = 1 } })
    same({ bag.words, bag.stock }, { { "c", ("b"):rep(100) }, {} })
  end),

  "records are written through, at any depth", with_bag(function(bag)
    bag.slots = { { item = "rope" }, { item = "lamp", count = 2 } }
    local first = bag.slots[1]
    first.count = first.count + 4
    first.at.x = 7
    first.item = "cord"
    bag.slots[2].at = { 1, 0 }
    bag.path = { { 1, 2 } }
    bag.path[1].y = 3
    same(first, slot("cord", 5, 7.0))
    same(bag.slots, { slot("cord", 5, 7.0), slot("lamp", 2, 1.0) })
    same(bag.path, { { x = 1.0, y = 3.0 } })
    raises('unknown field "cont"; did you mean "count"?', function() first.cont = 1 end)
    raises('did you mean "item"?', function() table.insert(bag.slots, { iten = "x" }) end)
    raises("Bag.slots.count must be an integer, not nil", function() first.count = nil end)
    raises("must be a table of its fields", function() bag.slots[1] = 1 end)
  end),

  "records swap, sort and come out as values", with_bag(function(bag)
    local slots = bag.slots
    bag.slots = { slot("a", 2), slot("b", 3), slot("c", 1) }
    slots[1], slots[2] = slots[2], slots[1]
    same(slots, { slot("b", 3), slot("a", 2), slot("c", 1) })
    table.sort(slots, function(a, b) return a.count < b.count end)
    local taken = table.remove(slots, 1)
    taken.count, taken.at.x = 9, 9.0
    same({ taken, slots }, { slot("c", 9, 9.0), { slot("a", 2), slot("b", 3) } })
  end),

  "a record whose list has shifted does not write to its neighbour", with_bag(function(bag)
    bag.slots = { slot("a", 1), slot("b", 1) }
    local first, second = bag.slots[1], bag.slots[2]
    table.remove(bag.slots, 1)
    raises("has changed since it was read", function() first.count = 5 end)
    raises("is gone", function() second.count = 5 end)
    same(bag.slots, { slot("b", 1) })
  end),

  "a map works as a table", with_bag(function(bag)
    local stock = bag.stock
    stock.pear, stock.apple, stock.fig = 1, 2, 3
    raises("Bag.stock", function() stock.plum = 4 end)
    raises("a key of Bag.stock must be a string, not 1", function() stock[1] = 4 end)
    stock.fig, stock.absent = nil, nil
    same({ #stock, stock.pear, stock.fig, stock[1], stock[false] }, { 2, 1 })
    local seen = {}
    for key, value in next, stock do
      seen[#seen + 1] = key .. value
      stock[key] = nil
    end
    same({ seen, stock }, { { "apple2", "pear1" }, {} })
    bag.cells[-5] = { a = 1 }
    bag.cells[-5].b = 2
    same(bag.cells, { [-5] = { a = 1, b = 2 } })
  end),

  "players and entities are keys, even once gone", with_bag(function(bag)
    local foe = net.spawn("Bag")
    bag.scores[net.me()] = 3
    bag.threat = { [foe] = 1, [bag] = 2 }
    bag.links = { foe, bag }
    raises("cannot be nil", function() bag.scores[nil] = 1 end)
    net.despawn(foe)
    expect.wait(2)
    same({ #bag.links, bag.links }, { 2, { [2] = bag } })
    for key in pairs(bag.threat) do
      if not net.exists(key) then bag.threat[key] = nil end
    end
    same({ bag.scores, bag.threat }, { { [net.me()] = 3 }, { [bag] = 2 } })
  end),

  "a list whose entity is gone is empty and refuses writes", with_bag(function(bag)
    local items = bag.items
    items[1] = 1
    net.despawn(bag)
    expect.wait(2)
    same({ #items, items[1], bag.items }, { 0 })
    raises("Bag.items", function() table.insert(items, 1) end)
  end),
}
