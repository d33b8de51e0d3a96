-- The words after `--`. They may change the tuning, so this is required before the rules are.
local tuning = require("tuning")

local options = { bot = false, audit = false }

local function tune(name, text)
  local number, old = tonumber(text), tuning[name]
  if type(old) ~= "number" then error(("tuning.lua has no number called %s"):format(name), 0) end
  if not number or number < 0 then
    error(('%s takes a number from 0 up, not "%s"'):format(name, text), 0)
  end
  tuning[name] = number
end

for _, word in ipairs(net.args) do
  local name, text = word:match("^([%w_]+)=(.*)$")
  if name then
    tune(name:upper(), text)
  elseif options[word:lower()] ~= nil then
    options[word:lower()] = true
  else
    error(('after -- come "bot", "audit" or NAME=NUMBER, not "%s"'):format(word), 0)
  end
end

return options
