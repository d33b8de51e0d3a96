-- What the cases assert with.
local expect = {}

local function show(value)
  if type(value) == "string" then return ("%q"):format(value) end
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for key, member in pairs(value) do parts[#parts + 1] = show(key) .. "=" .. show(member) end
  return "{" .. table.concat(parts, ", ") .. "}"
end

-- Compares by content, and tells 1 from 1.0.
function expect.same(got, wanted)
  if show(got) ~= show(wanted) then error(("got %s, not %s"):format(show(got), show(wanted)), 2) end
end

function expect.near(got, wanted, tolerance)
  if math.abs(got - wanted) <= tolerance then return end
  error(("got %.17g, not %.17g"):format(got, wanted), 2)
end

-- The function raises an error that has these words, and that starts with its own file and line.
function expect.raises(words, action)
  local ok, message = pcall(action)
  if ok then error("nothing was raised", 2) end
  local where = debug.getinfo(action, "S")
  local file, line = message:match("^(.-):(%d+): ")
  line = tonumber(line)
  local placed = file == where.short_src and line >= where.linedefined
    and line <= where.lastlinedefined
  if not placed or not message:find(words, 1, true) then error("raised: " .. message, 2) end
end

function expect.passed()
  print("passed")
  net.quit()
end

-- A case that needs no session.
function expect.loading(body)
  return function()
    body()
    expect.passed()
  end
end

function expect.wait(ticks)
  for _ = 1, ticks or 1 do coroutine.yield() end
end

-- Runs `body` from the first tick on. It may call expect.wait.
function expect.play(body)
  local story = coroutine.wrap(function()
    body()
    expect.passed()
  end)
  net.on("tick", function() story() end)
end

return expect
