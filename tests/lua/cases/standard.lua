local expect = require("expect")
local same, raises, loading = expect.same, expect.raises, expect.loading

local function keys(...)
  local found = {}
  for key in ... do found[#found + 1] = key end
  return found
end

local function many(count)
  local set = {}
  for n = 1, count do set["key" .. n] = n end
  return set
end

return {
  "pairs and next give plain keys one order", loading(function()
    local order = { 1, 2, 10, math.maxinteger, -3, 0, -0.5, 2.5,
      "", "B", "a", "a\0", "é", false, true }
    local set = {}
    for i = #order, 1, -1 do set[order[i]] = i end
    same(keys(pairs(set)), order)
    same(keys(next, set), order)
    same(keys(pairs { [3] = 1, [2] = 1, [1] = 1 }), { 1, 2, 3 })
    same({ next { b = 1, a = 2 } }, { "a", 2 })
    same(table.pack(next {}), { n = 1 })
  end),

  "objects as keys come oldest first", loading(function()
    local made, set = {}, {}
    for n = 1, 90 do
      made[n] = n % 3 == 0 and {} or n % 3 == 1 and function() return n end
        or coroutine.create(print)
      set[made[n]] = n
      collectgarbage("step")
    end
    local n = 0
    for key in pairs(set) do
      n = n + 1
      assert(key == made[n])
    end
    same(n, 90)
  end),

  "fields may be cleared and changed in the middle of a walk", loading(function()
    for _, walk in ipairs { pairs, function(set) return next, set end } do
      local set, seen = { a = 1, b = 2, c = 3, d = 4 }, {}
      for key, value in walk(set) do
        seen[#seen + 1] = key .. value
        set[key], set.c = nil, nil
        if set.d then set.d = 5 end
        next(set)
        collectgarbage()
      end
      same({ seen, set }, { { "a1", "b2", "d5" }, {} })
    end
  end),

  "a walk that was abandoned does not hide later keys", loading(function()
    local set = { a = 1, c = 1, e = 1 }
    same(next(set, "a"), "c")
    set.b = 1
    same(keys(next, set), { "a", "b", "c", "e" })
    local count = 0
    for first in next, set do
      for _ in next, set, first do count = count + 1 end
    end
    same(count, 6)
  end),

  -- Were either quadratic, it would spend the budget.
  "a walk of many keys is not quadratic", loading(function()
    net.configure { maxInstructions = 4000000 }
    local set, sum = many(30000), 0
    for _, n in pairs(set) do sum = sum + n end
    for key, n in next, set do sum, set[key] = sum + n, nil end
    same({ sum, next(set) }, { 30000 * 30001 })
  end),

  "__pairs is still honoured", loading(function()
    local proxy = setmetatable({}, { __pairs = function() return ipairs { 7, 8 } end })
    same(keys(pairs(proxy)), { 1, 2 })
    raises("table expected, got nil", function() pairs(nil) end)
  end),

  "sort is stable", loading(function()
    local rows = {}
    for n = 1, 1001 do rows[n] = { rank = n * 7 % 5, n = n } end
    table.sort(rows, function(a, b) return a.rank < b.rank end)
    for i = 2, #rows do
      local a, b = rows[i - 1], rows[i]
      assert(a.rank < b.rank or (a.rank == b.rank and a.n < b.n))
    end
    local words = { "pear", "apple", "fig" }
    table.sort(words)
    same({ #rows, words }, { 1001, { "apple", "fig", "pear" } })
  end),

  "random numbers follow their seed and keep to their range", loading(function()
    local function draw() return { math.random(), math.random(6), math.random(0) } end
    local first, second = math.randomseed()
    local drawn = draw()
    math.randomseed(first, second)
    same(draw(), drawn)
    math.randomseed(0.25)
    assert(draw()[3] ~= drawn[3])
    local seen = {}
    for _ = 1, 200 do seen[math.random(-1, 1)] = true end
    same(seen, { [-1] = true, [0] = true, [1] = true })
    same(math.type(math.random(math.mininteger, math.maxinteger)), "integer")
    raises("interval is empty", function() math.random(2, 1) end)
  end),

  "the elementary functions agree with each other", loading(function()
    for _, x in ipairs { 1e-9, 0.3, 0.99, 1.01, 1.5 } do
      expect.near(math.asin(math.sin(x)), x, 1e-14)
      expect.near(math.atan(math.tan(x)), x, 1e-14)
      expect.near(math.cos(math.acos(x / 2)), x / 2, 1e-15)
      expect.near(math.log(math.exp(x)), x, 1e-15)
      expect.near(math.cosh(x) + math.sinh(x), math.exp(x), 1e-14)
      expect.near(math.tanh(-x), (1 - math.exp(2 * x)) / (1 + math.exp(2 * x)), 1e-15)
    end
    same({ math.log(8, 2), math.log(1000, 10), math.log10(100), math.tanh(1e9) },
      { 3.0, 3.0, 2.0, 1.0 })
    expect.near(math.log(81, 3), 4, 1e-14)
    expect.near(math.atan(1, -1), 0.75 * math.pi, 1e-15)
  end),

  "a simulated machine has the simulator's clock", function()
    expect.play(function()
      expect.wait(61)
      expect.near(os.clock(), 1.03, 0.03)
      same({ os.time(), os.date("%Y-%m-%d %H:%M:%S") }, { 946684801, "2000-01-01 00:00:01" })
      same(os.time(os.date("*t", 1709251199)), 1709251199)
      same(os.time { year = 1969, month = 13, day = 1, hour = 0 }, 0)
    end)
  end,

  "a script cannot reach past itself", loading(function()
    raises("cannot start programs", function() os.execute("true") end)
    raises("cannot start programs", function() io.popen("true") end)
    raises("closed", function() io.read() end)
    raises("cannot use __gc", function() setmetatable({}, { __gc = print }) end)
    same({ os.setlocale(), os.setlocale(""), package.loadlib }, { "C" })
    same(keys(pairs(debug)), { "getinfo", "traceback" })
    same(getmetatable(net.shared), "net.handle")
    local chunk, message = load(string.dump(keys), "dumped", "b")
    assert(not chunk and message:find("binary chunk"))
    same({ load("return 1")(), load("return x", "env", "t", { x = 2 })() }, { 1, 2 })
  end),

  "patterns that end early cost little", loading(function()
    local slow = ("a"):rep(60000)
    same({ ("b" .. slow):find("a*b") }, { 1, 1 })
    same({ (slow .. " b"):find("a*b", -2) }, { 60002, 60002 })
    same(slow:match("^a*b"), nil)
    same(slow:find("a*b", 1, true), nil)
    same(select(2, ("b" .. slow):gsub("a*b", "", 1)), 1)
    same(keys(("one (two) 33"):gmatch("%f[%w]%w+")), { "one", "two", "33" })
    raises("malformed pattern", function() slow:find("a[") end)
    raises("too complex", function() slow:find(("a?"):rep(300)) end)
  end),

  "xpcall still handles errors, and yields", loading(function()
    same({ xpcall(error, string.upper, "oh") }, { false, "OH" })
    local resume = coroutine.wrap(function() return xpcall(coroutine.yield, print, 1) end)
    same({ resume(), resume(2) }, { 1, true, 2 })
  end),
}
