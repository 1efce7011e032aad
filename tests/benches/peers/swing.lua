-- swing.moves as a game would write it in Lua: three long-lived coroutines for each entity, resumed
-- only on the ticks that they wait for, writing to arrays that were made beforehand.
local mode, entities, warm_up, ticks = arg[1], tonumber(arg[2]), tonumber(arg[3]), tonumber(arg[4])
local wait = coroutine.yield

local PARTICLE, SOUND = 1, 2
local event_kind, event_x, event_y, events = {}, {}, {}, 0
for i = 1, 4 * entities do event_kind[i], event_x[i], event_y[i] = 0, 0, 0 end

local function emit(kind, x, y)
  local n = events + 1
  events, event_kind[n], event_x[n], event_y[n] = n, kind, x, y
end

local function hitbox(e, id, x, y, damage)
  local box = e.hitboxes[id + 1]
  box.open, box.x, box.y, box.damage = true, x, y, damage
end

local function clear_hitboxes(e)
  local boxes = e.hitboxes
  boxes[1].open, boxes[2].open = false, false
end

local function main(e)
  while true do
    e.charge = 0
    for t = 0, 15 do
      if e.key then e.charge = e.charge + 2 end
      hitbox(e, 0, e.x + e.dir * (8 + 3 * t), e.y - 4, 5 + e.charge)
      hitbox(e, 1, e.x - 2 * e.dir, e.y + t, 3 + 2 * t)
      wait(1)
      clear_hitboxes(e)
    end
  end
end

local function gfx(e)
  while true do
    for burst = 0, 2 do
      for i = 0, 2 do emit(PARTICLE, e.x + e.dir * (4 * i + burst), e.y + 2 * i) end
      wait(burst == 2 and 6 or 5)
    end
  end
end

local function sfx(e)
  while true do
    emit(SOUND, e.x, e.y)
    wait(16)
  end
end

local function advance(e, tick)
  if e.main_due == tick then e.main_due = tick + e.main(e) end
  if e.gfx_due == tick then e.gfx_due = tick + e.gfx(e) end
  if e.sfx_due == tick then e.sfx_due = tick + e.sfx(e) end
end

local all = {}
for i = 1, entities do
  local function box() return { open = false, x = 0, y = 0, damage = 0 } end
  local first = 1 - i % 16
  local e = {
    x = 3 * i, y = i % 50, dir = i % 2 == 0 and 1 or -1, charge = 0, key = false,
    hitboxes = { box(), box() },
    main = coroutine.wrap(main), gfx = coroutine.wrap(gfx), sfx = coroutine.wrap(sfx),
    main_due = first, gfx_due = first, sfx_due = first,
  }
  for tick = first, 0 do advance(e, tick) end
  all[i], events = e, 0
end

local function run(tick)
  events = 0
  for i = 1, entities do
    local e = all[i]
    e.key = (tick + i) % 7 == 0
    advance(e, tick)
  end
end

local function checksum()
  local sum = 0
  for n = 1, events do
    local x, y = event_x[n], event_y[n]
    sum = sum + (event_kind[n] == PARTICLE and x + 3 * y or 7 * x + y)
  end
  for _, e in ipairs(all) do
    for _, box in ipairs(e.hitboxes) do
      if box.open then sum = sum + box.x + 5 * box.y + 11 * box.damage end
    end
  end
  return sum
end

local sum = 0
for tick = 1, warm_up do
  run(tick)
  if mode == "check" then sum = sum + tick * checksum() end
end
if mode == "check" then
  print(string.format("%.0f", sum))
else
  local start = os.clock()
  for tick = warm_up + 1, warm_up + ticks do run(tick) end
  print(os.clock() - start)
end
