-- Every number that a designer would change. Lengths are metres, and a cell is one across.

---@alias Stock table<string, integer> How many there are of each item. None is never listed.

---@class Blueprint
---@field cost Stock
---@field on string? It attaches to a piece of this kind, in a cell beside it.
---@field solid boolean?
---@field room integer? It is a container.

return {
  RADIUS = 200, -- From the middle of the square valley to its edges.
  REACH = 2,
  WALK_SPEED = 8,
  SWING_SECONDS = 0.5, -- Between blows, at a foe or at a tree.

  HEALTH = 100,
  PACK_ROOM = 120,
  CHEST_ROOM = 400,
  BAG_SECONDS = 24 * 60 * 60,
  PILE_SECONDS = 60 * 60,
  GATHERED = 4, -- By one blow; twice that with an axe.
  DAMAGE = { fist = 10, axe = 25, spear = 40 },
  HEALING = { meat = 10, roast = 40, bandage = 25 },

  QUEUE_LENGTH = 8,
  CRAFT_SPEED = 1,
  ---@type table<string, { cost: Stock, seconds: number }>
  RECIPES = {
    plank = { cost = { wood = 2 }, seconds = 1 },
    axe = { cost = { wood = 3, stone = 2 }, seconds = 4 },
    spear = { cost = { wood = 4, stone = 1 }, seconds = 4 },
    roast = { cost = { meat = 1, wood = 1 }, seconds = 3 },
    bandage = { cost = { hide = 1 }, seconds = 2 },
    fuel = { cost = { wood = 5 }, seconds = 5 },
  },

  SQUAD_SIZE = 16, -- And as many open invitations.
  SQUAD_EVENTS = 100,
  SQUAD_SITES = 32,
  NAME_CHARACTERS = 16,
  LOGO_BYTES = 5000000,
  LOGO_PIXELS = 256,

  ---@type table<string, Blueprint>
  BLUEPRINTS = {
    floor = { cost = { wood = 5 } },
    wall = { cost = { plank = 3, stone = 3 }, on = "floor", solid = true },
    crate = { cost = { plank = 4 }, on = "floor", solid = true, room = 200 },
    lamp = { cost = { wood = 1, stone = 2 }, on = "wall" },
  },

  DRIVE_SPEED = 20,
  TRUCK_ROOM = 600,
  TANK_METRES = 2000,
  METRES_PER_FUEL = 200,
  LOCKED_CHANCE = 0.5,

  CREATURES = 2000,
  WOLF_SHARE = 0.04,
  WOLF_SIGHT = 6,
  SPECIES = {
    deer = { health = 30, speed = 2, drops = { meat = 2, hide = 1 } },
    wolf = { health = 50, speed = 3, drops = { meat = 1, hide = 2 }, bite = 8 },
  },

  BOT_PAUSE_SECONDS = 1, -- The most that a bot idles between chores.
}
