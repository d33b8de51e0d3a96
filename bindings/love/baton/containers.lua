-- Live lists and maps. They are userdata, because LuaJIT asks no table's metatable for its length.
-- One whose entity is gone reads as empty.
local ffi = require "ffi"
local errors = require "baton.errors"
local handles = require "baton.handles"
local integers = require "baton.integers"
local order = require "baton.order"
local values = require "baton.values"
local views = require "baton.views"
local C = require("baton.library").C

local containers = {}

local lengthRead = ffi.new("size_t[1]")
local elementRead = values.array(C.BATON_MAX_ELEMENT_MEMBERS)

--- Nil if the field cannot be read.
---@param owner baton.View A handle's.
---@param shape baton.Shape
---@return integer?
function containers.length(owner, shape)
  local world = handles.worldOf(owner)
  if not world or C.baton_length(world, owner.id, shape.field, lengthRead) ~= 0 then return nil end
  return tonumber(lengthRead[0])
end

---@param container userdata
---@return integer
local function lengthOf(container)
  local view = views.of(container)
  return containers.length(view.parent, view.shape) or 0
end

--- Calls one of the library's functions that change a container.
---@param view baton.View
---@param call function
local function change(view, call, ...)
  local owner, shape = view.parent, view.shape
  local world = handles.needWorldOf(owner, shape.label)
  errors.check(call(world, owner.id, shape.field, ...), shape.label)
end

---@param value any
---@param shape baton.Shape
---@return any element
---@return integer count
local function toElement(value, shape)
  local element = values.array(#shape.members)
  values.putElement(element, 0, value, shape)
  return element, #shape.members
end

-- Lists. Positions count from 1.

---@param list userdata
---@param position any
---@param parent userdata? As for values.take.
---@return any
local function readList(list, position, parent)
  if not integers.is(position) or position < 1 or position > #list then return nil end
  local view = views.of(list)
  local owner, shape = view.parent, view.shape
  errors.check(C.baton_list_get(handles.worldOf(owner), owner.id, shape.field, position - 1,
    elementRead, #shape.members), shape.label)
  return values.takeElement(elementRead, shape, parent, position)
end

--- It may be one past the end.
---@param list userdata
---@param position any
local function checkPosition(list, position)
  local view, length = views.of(list), #list
  handles.needWorldOf(view.parent, view.shape.label)
  if integers.is(position) and position >= 1 and position <= length + 1 then return end
  errors.raise("%s has %d elements, so a position is from 1 to %d, not %s", view.shape.label,
    length, length + 1, errors.describe(position))
end

---@param list userdata
---@param position any
---@param value any
function containers.insert(list, position, value)
  checkPosition(list, position)
  local view = views.of(list)
  change(view, C.baton_list_insert, position - 1, toElement(value, view.shape))
end

---@param list userdata
---@param position? any
---@return any removed As plain data.
function containers.remove(list, position)
  local length = #list
  position = position or length
  if position ~= length then checkPosition(list, position) end
  if position < 1 or position > length then return nil end
  local removed = readList(list, position, nil)
  change(views.of(list), C.baton_list_remove, position - 1)
  return removed
end

local methods = { list = {}, map = {} }

function methods.list:read(position) return readList(self, position, self) end

function methods.list:write(position, value)
  checkPosition(self, position)
  local view, length = views.of(self), #self
  if value == nil and position >= length then
    containers.remove(self, position)
  else
    local call = position > length and C.baton_list_insert or C.baton_list_set
    change(view, call, position - 1, toElement(value, view.shape))
  end
end

function methods.list:flat()
  local array = {}
  for position = 1, #self do array[position] = self[position] end
  return array
end

-- Maps.

--- As in any table, reading under a key that cannot be there gives nil.
---@param key any
---@param kind string
---@return boolean
local function couldBeKey(key, kind)
  if kind == "string" then return type(key) == "string" end
  if kind == "int" then return integers.is(key) end
  return views.is(key, kind) and handles.worldOf(views.of(key)) ~= nil
end

---@param key any
---@param map baton.Shape
---@return any
local function toKey(key, map)
  if key == nil then errors.raise("%s cannot be nil", map.key.label) end
  return values.put(ffi.new("baton_value"), key, map.key)
end

function methods.map:read(key)
  local view = views.of(self)
  local owner, shape = view.parent, view.shape
  local world = handles.worldOf(owner)
  if not world or not couldBeKey(key, shape.key.kind) then return nil end
  local result =
    C.baton_map_get(world, owner.id, shape.field, toKey(key, shape), elementRead, #shape.members)
  if result ~= 0 then return nil end
  return values.takeElement(elementRead, shape, self, key)
end

local function removeAnyEntry(...)
  local result = C.baton_map_remove(...)
  return result == C.BATON_ERROR_NOT_FOUND and 0 or result
end

function methods.map:write(key, value)
  local view = views.of(self)
  if value == nil then
    change(view, removeAnyEntry, toKey(key, view.shape))
  else
    change(view, C.baton_map_set, toKey(key, view.shape), toElement(value, view.shape))
  end
end

-- A key that is an entity stays a handle when the entity goes, so that its entry can be removed.
function methods.map:flat(view)
  local owner, shape = view.parent, view.shape
  local entries, found = {}, ffi.new("baton_value")
  for index = 0, #self - 1 do
    errors.check(C.baton_map_key_at(handles.worldOf(owner), owner.id, shape.field, index, found),
      shape.label)
    local key =
      shape.key.kind == "entity" and handles.entity(found.as.id) or values.take(found, shape.key)
    if key ~= nil then entries[key] = self[key] end
  end
  return entries
end

---@param owner baton.View A handle's.
---@param shape baton.Shape
---@return userdata
function containers.make(owner, shape)
  local own = methods[shape.kind]
  return views.make({ kind = shape.kind, flat = own.flat, parent = owner, shape = shape },
    { __index = own.read, __newindex = own.write, __len = lengthOf })
end

--- Converts a whole list or map, before anything is written.
---@param whole any
---@param shape baton.Shape
---@return integer length
---@return any keys Nil for a list.
---@return any elements
---@return integer width
function containers.convert(whole, shape)
  if not views.isTable(whole) then errors.wanted(whole, shape.label, "a table") end
  local given, flat = order.keys(whole)
  local length, width = #given, #shape.members
  if views.is(whole, "list") and not shape.key then
    length = #whole
  elseif not shape.key and length > 0 and given[length] ~= length then
    errors.raise("%s takes an array with no gaps, but this table has the key %s", shape.label,
      errors.describe(given[length]))
  end
  local keys, elements = shape.key and values.array(length), values.array(length * width)
  for i = 1, length do
    if keys then values.put(keys[i - 1], given[i], shape.key) end
    values.putElement(elements, (i - 1) * width, flat[keys and given[i] or i], shape)
  end
  return length, keys, elements, width
end

---@param world ffi.cdata*
---@param id baton.Integer
---@param shape baton.Shape
---@param whole any
function containers.assign(world, id, shape, whole)
  local length, keys, elements, width = containers.convert(whole, shape)
  errors.check(keys and C.baton_map_assign(world, id, shape.field, length, keys, elements, width)
    or C.baton_list_assign(world, id, shape.field, length, elements, width), shape.label)
end

return containers
