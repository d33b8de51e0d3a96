-- The editor's annotations name what the module has, and nothing else.
local expect = require("expect")

local file = assert(io.open(net.args[3] .. "/net.d.lua"))
local text = file:read("a")
file:close()

local function set_of(...)
  local set = {}
  for name in ... do set[name] = true end
  return set
end

local function fields_of(class)
  local block = text:match("%-%-%-@class " .. class .. "\n(.-)\n\n")
  return set_of(block:gmatch("@field ([%w_]+)"))
end

local function choices_of(alias)
  return set_of(text:match("%-%-%-@alias " .. alias .. "\n(.-)\n\n"):gmatch('| "([%w_]+)"'))
end

-- The module has no list of these names, but it says when one is unknown.
local function expect_known(names, use)
  assert(next(names))
  for name in pairs(names) do
    local ok, message = pcall(use, name)
    assert(ok or not message:find('unknown %a+ "' .. name .. '"'), message)
  end
end

return {
  "every name in net is annotated", expect.loading(function()
    local annotated = set_of(text:gmatch("\nfunction net%.([%w_]+)"))
    for name in text:gmatch("\nnet%.([%w_]+) =") do annotated[name] = true end
    expect.same(annotated, set_of(pairs(net)))
  end),

  "every annotated event, kind and option is known", expect.loading(function()
    expect_known(choices_of("net.Event"), function(name) net.on(name, print) end)
    expect_known(choices_of("net.Kind"), function(name) net.shared { [name] = name } end)
    expect_known(fields_of("net.Rules"), function(name) net.configure { [name] = false } end)
    expect_known(fields_of("net.FieldOptions"), function(name)
      net.playerData { ["with_" .. name] = { "int", [name] = false } }
    end)
    expect_known(fields_of("net.TypeOptions"), function(name)
      net.type(name, {}, { [name] = false })
    end)
  end),

  "the status and the counters are annotated", function()
    net.host()
    expect.play(function()
      expect.same(fields_of("net.Status"), set_of(pairs(net.status())))
      expect.same(fields_of("net.Link"), set_of(pairs(net.link())))
      expect.same(fields_of("net.JoinProgress"), set_of(pairs(net.joinProgress())))
      expect.same(fields_of("net.Counters"), set_of(pairs(net.counters())))
      expect.same(fields_of("net.Identity"), set_of(pairs(net.identity(net.me()))))
    end)
  end,
}
