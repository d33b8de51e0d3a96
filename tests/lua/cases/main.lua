-- Runs one case of one topic. A topic is a file that returns { name, function, name, function... }.
-- With an empty name, this prints the topic's names instead.
local topic, wanted = net.args[1], net.args[2]
local cases = require(topic)

for i = 1, #cases, 2 do
  if wanted == "" then
    print(cases[i])
  elseif cases[i] == wanted then
    cases[i + 1]()
    return
  end
end
net.quit()
