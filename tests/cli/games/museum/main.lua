-- A saved world with a value of every kind, which prints some of them as it loads.
net.type("Case", {
  open = "bool", count = "int", huge = "int", weight = "float",
  spot = "vec2", yaw = "angle", tilt = "quat",
  at = { "vec3", precision = 0.01 }, wood = { "enum", values = { "pine", "oak" } },
  label = "string", scroll = "bytes", next = "entity", maker = "player",
  items = { "list", of = "int" }, empty = { "list", of = { id = "int" } },
  shelves = { "map", key = "string", of = { count = "int", list = "string" } },
  prices = { "map", key = "int", of = "float" },
}, { lifetime = "permanent", onLeave = "keep" })
net.level("", { old = { "Case" }, gone = { "Case" } })

net.on("created", function()
  net.despawn(net.authored("gone"))
  net.authored("old").count = 1
  net.spawn("Case", {
    open = true, count = 41, huge = math.maxinteger, weight = 0.1, spot = { 1, -2e30 }, yaw = 1,
    at = { 1.5, 2, 3 }, wood = "oak", label = "caf\u{E9} \"\27[2J\n", scroll = "\0\255",
    next = net.authored("old"), maker = net.me(), items = { 1, 2 },
    shelves = { top = { count = 2, list = "x" } }, prices = { [3] = 2.0 },
  }, { owner = net.me() })
end)

net.on("loaded", function()
  for case in net.each("Case") do print(case.count, case.wood, case.huge) end
end)

net.on("tick", function() net.quit() end)
