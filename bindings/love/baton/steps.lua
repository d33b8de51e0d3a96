-- Input, which goes between a table and the library field by field, and the fixed steps.
local ffi = require "ffi"
local errors = require "baton.errors"
local expect = require "baton.expect"
local handlers = require "baton.handlers"
local handles = require "baton.handles"
local library = require "baton.library"
local machine = require "baton.machine"
local maths = require "baton.maths"
local order = require "baton.order"
local schema = require "baton.schema"
local values = require "baton.values"
local views = require "baton.views"
local C = library.C

local steps = {}

---@type table<string, { run: function, place: string }>
local declared = {}
local value, info = ffi.new("baton_value"), library.struct("baton_step_info")

--- The type may be declared later.
---@param name string
---@param step fun(entity: baton.Handle, input: table, dt: number, replay: boolean)
function steps.declare(name, step)
  expect.declaring("net.step")
  expect.text(name, "net.step: the type")
  expect.callback(step, "net.step: the step")
  if declared[name] then errors.raise("net.step: %s has a step already", name) end
  declared[name] = { run = step, place = errors.place() }
end

--- Checks, once declarations are closed, that each step has a type that is stepped.
function steps.settle()
  for name, step in order.pairs(declared) do
    local subject = step.place .. "net.step"
    if not schema.typeNamed(name, subject).isStepped then
      errors.raise('%s: %s has no step; give it mode = "predicted" or "rollback"', subject, name)
    end
  end
end

---@param handler function
---@param controller integer
local function askForInput(handler, controller)
  local input = handler(controller)
  if input == nil then return end
  if not views.isTable(input) then errors.wanted(input, "the input", "a table") end
  for name, given in order.pairs(input) do
    local shape = expect.choice(name, "input", "field", schema.inputs)
    values.put(value, given, shape)
    errors.check(C.baton_set_input(machine.stage.session, controller, shape.field, value), "input")
  end
end

--- Input that no handler is asked for still returns to its defaults.
---@param controller integer
function steps.gatherInput(controller)
  local added = handlers.added.input
  if not added then return end
  C.baton_clear_input(machine.stage.session, controller)
  for i = 1, #added do
    if handlers.hear("input") then handlers.callFor(added[i], askForInput, added[i], controller) end
  end
end

---@param event any
function steps.run(event)
  local step, session = declared[schema.typesById[event.type].name], machine.stage.session
  if not step or not handlers.hear("step") then return end
  errors.check(C.baton_describe_step(session, info), "net.step")
  local input = {}
  for name, shape in pairs(schema.inputs) do
    errors.check(C.baton_get_input(session, shape.field, value), "net.step")
    input[name] = values.take(value, shape)
  end
  local entity = handles.entity(event.entity)
  machine.stepNumber = tonumber(info.number)
  maths.beginStep(info.seed)
  handlers.call(step.run, entity, input, info.seconds, info.again ~= 0)
  maths.endStep()
  machine.stepNumber = nil
end

return steps
