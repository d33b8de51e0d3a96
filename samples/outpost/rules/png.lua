-- Checks the framing of a PNG file and reads its size. The host never unpacks the pixels or sums
-- them, which would cost it many ticks, so whatever shows a logo must still distrust it.
local png = {}

local SIGNATURE = "\137PNG\r\n\26\n"
local FRAME_BYTES = 12 -- Round each chunk: its length and name, and then its checksum.
local HEADER_BYTES = 13
local MOST_CHUNKS = 4096

---@param data string
---@return integer? width nil if it is no whole PNG file.
---@return integer|string heightOrReason
function png.size(data)
  if data:sub(1, #SIGNATURE) ~= SIGNATURE then return nil, "That is not a PNG file." end
  local at, width, height, hasPixels = #SIGNATURE + 1, 0, 0, false
  for chunk = 1, MOST_CHUNKS do
    local left = #data - at + 1 - FRAME_BYTES
    if left < 0 then return nil, "That PNG file is cut short." end
    local length, name, body = string.unpack(">I4c4", data, at)
    if length > left then return nil, "That PNG file is cut short." end
    if chunk == 1 and name == "IHDR" and length == HEADER_BYTES then
      width, height = string.unpack(">I4I4", data, body)
    end
    hasPixels = hasPixels or name == "IDAT"
    if name == "IEND" then
      if width > 0 and height > 0 and hasPixels then return width, height end
      return nil, "That PNG file has no picture."
    end
    at = at + length + FRAME_BYTES
  end
  return nil, ("That PNG file has over %d chunks."):format(MOST_CHUNKS)
end

return png
