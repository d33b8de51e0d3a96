-- Squads' names. Lua knows the cases of ASCII only, so a name may use just the letters whose cases
-- are listed here, and scripts that have none.
local tuning = require("tuning")

local names = {}

-- First, last, and what to add for the small letter. In "pairs", capitals and small ones alternate.
local RANGES = {
  { 0x20, 0x21, 0 }, { 0x26, 0x27, 0 }, { 0x2D, 0x2E, 0 }, { 0x30, 0x39, 0 }, { 0x5F, 0x5F, 0 },
  { 0x41, 0x5A, 32 }, { 0x61, 0x7A, 0 },
  -- Latin with accents.
  { 0xC0, 0xD6, 32 }, { 0xD8, 0xDE, 32 }, { 0xDF, 0xF6, 0 }, { 0xF8, 0xFF, 0 },
  { 0x100, 0x12F, "pairs" }, { 0x132, 0x137, "pairs" }, { 0x139, 0x148, "pairs" },
  { 0x14A, 0x177, "pairs" }, { 0x178, 0x178, 0xFF - 0x178 }, { 0x179, 0x17E, "pairs" },
  { 0x130, 0x130, 0x69 - 0x130 }, { 0x131, 0x131, 0x69 - 0x131 }, { 0x218, 0x21B, "pairs" },
  -- Greek, where the final sigma is a sigma.
  { 0x386, 0x386, 38 }, { 0x388, 0x38A, 37 }, { 0x38C, 0x38C, 64 }, { 0x38E, 0x38F, 63 },
  { 0x391, 0x3A1, 32 }, { 0x3A3, 0x3AB, 32 }, { 0x3C2, 0x3C2, 1 }, { 0x3AC, 0x3CE, 0 },
  -- Cyrillic.
  { 0x400, 0x40F, 80 }, { 0x410, 0x42F, 32 }, { 0x430, 0x45F, 0 }, { 0x490, 0x491, "pairs" },
  -- Hebrew, Arabic, Devanagari, Thai, kana, Han and Hangul.
  { 0x5D0, 0x5EA, 0 }, { 0x621, 0x64A, 0 }, { 0x900, 0x97F, 0 }, { 0xE01, 0xE4E, 0 },
  { 0x3041, 0x30FF, 0 }, { 0x4E00, 0x9FFF, 0 }, { 0xAC00, 0xD7A3, 0 },
}

---@return integer?
local function small(code)
  for _, range in ipairs(RANGES) do
    local first, last, shift = range[1], range[2], range[3]
    if code >= first and code <= last then
      return code + (shift == "pairs" and (code - first + 1) % 2 or shift)
    end
  end
end

---@param typed any
---@return string? name Without needless spaces; nil if it will not do.
---@return string keyOrReason The same for all names that differ only in case.
function names.check(typed)
  local limit = ("A name has 1 to %d characters."):format(tuning.NAME_CHARACTERS)
  if type(typed) ~= "string" or #typed > 256 then return nil, limit end
  local name = typed:gsub(" +", " "):match("^ ?(.-) ?$")
  local length = utf8.len(name)
  if not length then return nil, "A name must be UTF-8." end
  if length < 1 or length > tuning.NAME_CHARACTERS then return nil, limit end
  local key = {}
  for _, code in utf8.codes(name) do
    local folded = small(code)
    if not folded then return nil, ("A name cannot have the character U+%04X."):format(code) end
    key[#key + 1] = folded == 0xDF and "ss" or utf8.char(folded)
  end
  return name, table.concat(key)
end

return names
