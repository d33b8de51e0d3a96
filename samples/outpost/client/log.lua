-- The last few things that the player was told.
local log = {}

local KEPT = 20

---@type { text: string, colour: net.Colour? }[]
log.lines = {}

---@param text string
---@param colour? net.Colour
function log.say(text, colour)
  table.insert(log.lines, { text = text, colour = colour })
  if #log.lines > KEPT then table.remove(log.lines, 1) end
end

---Makes a request, and logs what comes of it.
---@param name string
---@param args? table
function log.ask(name, args)
  net.rpc(name, args, { reply = function(ok, reply, outcome)
    if not ok then
      log.say((outcome == "unknown" and "That may not last: " or "That failed: ") .. reply, "red")
    elseif reply.refused then
      log.say(reply.refused, "yellow")
    else
      log.say(reply.says)
    end
  end })
end

return log
