-- The terminal client: keys in, and a picture out. It keeps nothing that matters.
local commands = require("client.commands")
local controls = require("client.controls")
local host = require("rules.host")
local log = require("client.log")
local map = require("client.map")
local pages = require("client.pages")

local client = {}

local PANEL_COLUMNS, LOG_ROWS = 26, 4
local FRAME_SECONDS = 1 / 20
local LONGEST_LINE = 200
local HINT = "arrows: walk   e: use   f: hit   Enter: command   Tab: squad   ?: help"

local page ---@type "help"|"squad"|nil In place of the map.
local typed ---@type string? While a command is being typed.

local function edit(key)
  if key == "enter" then
    commands.run(typed)
    typed = nil
  elseif key == "escape" then
    typed = nil
  elseif key == "backspace" then
    typed = typed:sub(1, (utf8.offset(typed, -1) or 1) - 1)
  elseif utf8.len(key) == 1 and #typed < LONGEST_LINE then
    typed = typed .. key
  end
end

local function press(key)
  local wanted = key == "?" and "help" or key == "tab" and "squad"
  if typed then
    edit(key)
  elseif key == "enter" or key == "/" then
    typed = ""
  elseif wanted then
    page = page ~= wanted and wanted or nil
  else
    page = nil
    controls.press(key)
  end
end

local function addLines(texts, column, lines, rows)
  for row = 1, math.min(#lines, rows) do
    local line = type(lines[row]) == "table" and lines[row] or { lines[row] }
    texts[#texts + 1] = { column, row, line[1], line[2] }
  end
end

local function draw(footer)
  local columns, height = net.screenSize()
  if not (columns and net.me()) then return end
  local texts, rows = {}, height - LOG_ROWS - 1
  if page then
    addLines(texts, 1, pages[page](rows), rows)
  else
    map.draw(texts, columns - PANEL_COLUMNS - 1, rows)
    addLines(texts, columns - PANEL_COLUMNS + 1, pages.panel(), rows)
  end
  for row = 1, LOG_ROWS do
    local line = log.lines[#log.lines - LOG_ROWS + row]
    if line then texts[#texts + 1] = { 1, rows + row, line.text, line.colour } end
  end
  texts[#texts + 1] = { 1, height, footer, "inverse" }
  net.drawScreen(texts)
end

local function prompt(columns)
  local line = "> " .. typed .. "_"
  return line:sub(utf8.offset(line, -math.min(columns, utf8.len(line))))
end

function client.start()
  local drawnAt = -math.huge
  host.onNotice = function(text) log.say(tostring(text), "cyan") end

  net.on("joined", function()
    if net.screenSize() then return end
    print("Outpost needs a terminal. To have it play itself, add: -- bot")
    net.quit(1)
  end)
  net.on("playerJoined", function(player) log.say(player.name .. " is here.", "dim") end)
  net.on("hold", function()
    if net.me() then draw("Waiting for the server...") end
  end)
  net.on("tick", function()
    local columns = net.me() and net.screenSize()
    if not columns then return end
    for _, key in ipairs(net.readKeys()) do press(key) end
    if net.now() < drawnAt + FRAME_SECONDS then return end
    drawnAt = net.now()
    draw(typed and prompt(columns) or HINT)
  end)
end

return client
