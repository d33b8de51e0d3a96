-- What stories and chapters are made of. Whatever waits must be in a coroutine of acting.start.
local items = require("rules.items")
local ledger = require("rules.ledger")

local acting = {}

local PATIENCE_SECONDS = 60

local running

net.on("tick", function()
  if not running then return end
  local ok, problem = coroutine.resume(running)
  if not ok then error(debug.traceback(running, problem), 0) end
  if coroutine.status(running) == "dead" then running = nil end
end)

function acting.start(part) running = coroutine.create(part) end
function acting.isBusy() return running ~= nil end

---Returns what `condition` does, once that is true.
function acting.await(condition)
  local began = net.now()
  while true do
    local value = condition()
    if value then return value end
    assert(net.now() < began + PATIENCE_SECONDS, "it never happened")
    coroutine.yield()
  end
end

function acting.wait(seconds)
  local ends = net.clock() + seconds
  acting.await(function() return net.clock() >= ends end)
end

---Makes the requests all at once, and returns their replies.
---@param requests { [1]: string, [2]: any }[]
---@return Reply[]
function acting.askAll(requests)
  local replies, open = {}, #requests
  for i, request in ipairs(requests) do
    net.rpc(request[1], request[2], { reply = function(_, reply, outcome)
      assert(outcome == "confirmed", request[1] .. " is " .. outcome)
      replies[i], open = reply, open - 1
    end })
  end
  acting.await(function() return open == 0 end)
  return replies
end

function acting.ask(name, args) return acting.askAll({ { name, args } })[1] end

function acting.does(name, args)
  local reply = acting.ask(name, args)
  assert(not reply.refused, reply.refused)
  return reply
end

function acting.refused(words, name, args)
  local reply = acting.ask(name, args)
  assert(reply.refused and reply.refused:find(words, 1, true), reply.refused or reply.says)
end

function acting.equal(got, wanted)
  assert(got == wanted, ("got %s, and wanted %s"):format(got, wanted))
end

---@param wanted string As items.describe would put it.
function acting.holds(holder, wanted) acting.equal(items.describe(holder.items), wanted) end

---Waits for one to be in view.
function acting.first(type, accepts)
  return acting.await(function()
    for entity in net.each(type) do
      if not accepts or accepts(entity) then return entity end
    end
  end)
end

function acting.at(type, x, y)
  return acting.first(type, function(entity) return entity.pos.x == x and entity.pos.y == y end)
end

function acting.walk(x, y)
  local body = net.me().body
  body.goal = { x, y }
  acting.await(function() return math.abs(body.pos.x - x) + math.abs(body.pos.y - y) < 0.01 end)
end

---Host only. Puts a player there, with these goods as well.
function acting.place(player, x, y, goods)
  net.despawn(player.body)
  player.spot = { x, y }
  player.body = net.spawn("Body", { pos = { x, y }, goal = { x, y } }, { owner = player })
  items.add(player.items, goods or {})
  ledger.made(goods or {})
end

function acting.build(blueprint, x, y)
  acting.does("plan", { blueprint = blueprint, x = x, y = y })
  acting.does("pay", { site = acting.at("Site", x, y) })
  return acting.at("Piece", x, y)
end

---The framing of a PNG file of exactly that many bytes.
function acting.png(width, height, bytes)
  local function chunk(name, body) return string.pack(">I4", #body) .. name .. body .. "SUM!" end
  local head = "\137PNG\r\n\26\n" .. chunk("IHDR", string.pack(">I4I4I5", width, height, 8 << 32))
  local tail = chunk("IEND", "")
  return head .. chunk("IDAT", ("p"):rep((bytes or 100) - #head - #tail - 12)) .. tail
end

return acting
