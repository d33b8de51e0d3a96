local act = require("acting")
local host = require("rules.host")
local logos = require("rules.logos")
local story = require("story")

local cast, does = story.cast, act.does

local LARGEST = 5000000

local heard, received
function host.onNotice(text) heard = text end
net.on("transferEnded", function(transfer, data)
  if not transfer.incoming and not transfer.player then heard = transfer.reason or heard end
  if transfer.name == logos.DOWNLOAD then received = data or received end
end)

local function upload(data, words)
  heard = nil
  net.sendTransfer(logos.UPLOAD, data)
  assert(act.await(function() return heard end):find(words, 1, true), heard)
end

story.ann(function()
  does("found", { name = "Painters" })
  does("invite", { player = cast.bob })
end)
story.bob(function()
  does("accept", { squad = act.first("Squad") })
  upload(act.png(16, 16), "Only a squad's leader")
end)
story.ann(function()
  upload(act.png(16, 16, LARGEST + 1), "has 5000001 bytes")
  upload(act.png(257, 16), "257 by 16")
  upload(act.png(16, 257), "16 by 257")
  upload(act.png(0, 16), "no picture")
  upload(act.png(16, 16):sub(1, -2), "cut short")
  upload("GIF89a", "not a PNG")
  upload("", "not a PNG")
  act.equal(net.count("Logo"), 0)
  upload(act.png(16, 16), "is saved")
  upload(act.png(256, 256, LARGEST), "is saved")
end)
story.takeover()
story.arrives("cat")
story.cat(function()
  act.equal(net.count("Logo"), 1)
  act.equal(act.first("Squad").logo.width, 256)
  does("fetchLogo", { squad = act.first("Squad") })
  assert(act.await(function() return received end) == act.png(256, 256, LARGEST))
end)
