-- Handlers that run only on the host. Who that is can change, so they ask each time.
local host = {}

---@param event net.Event
---@param handler function
function host.on(event, handler)
  net.on(event, function(...)
    if net.isServer() then handler(...) end
  end)
end

---@param seconds number
---@param handler fun()
function host.every(seconds, handler)
  host.on("tick", function(dt)
    if net.tick() % math.ceil(seconds / dt) == 0 then handler() end
  end)
end

---A passing word, which a takeover may lose. Whatever matters is in a field as well.
---@param player net.Player
---@param text string
function host.tell(player, text)
  if net.exists(player) then net.rpc("notice", text, { to = player }) end
end

---Set by a client that shows notices.
---@type fun(text: string)?
host.onNotice = nil

net.onRpc("notice", function(text, sender)
  local fromHost = sender == net.status().host -- Anyone can make a request of this name.
  if fromHost and host.onNotice then host.onNotice(text) end
end)

return host
