// The first row of the scale benchmark, played on @colyseus/schema.
//
// usage: node scale.js VIEWERS ENTITIES SIDE RADIUS WARM_UP_TICKS TICKS
// Prints the median milliseconds of one send: in all, and for the encoder alone.
//
// Colyseus leaves relevance to the game, so this has the usual grid, with Baton's hysteresis.
import {Decoder, Encoder, schema, StateView, t} from '@colyseus/schema';
import assert from 'node:assert/strict';

const [viewerCount, entityCount, side, radius, warmUpTicks, ticks] =
    process.argv.slice(2).map(Number);
const RATE_HZ = 20;
const REACH = 1.1 * radius;
const CELL = radius / 2;
const CELLS = Math.ceil(side / CELL);
const UNITS_PER_M = 65535 / side;  // Sixteen bits, its smallest encoding, are 1.2 cm here.

const Thing = schema({x: t.uint16(), y: t.uint16(), yaw: t.uint16()}, 'Thing');
const State = schema({things: t.map(Thing).view()}, 'State');

let seed = 1;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}

const clamp = (value, most) => Math.max(0, Math.min(most, value));
const cellAlong = (metres) => clamp(Math.floor(metres / CELL), CELLS - 1);
const cellOf = (body) => cellAlong(body.y) * CELLS + cellAlong(body.x);

function chooseVelocity(body) {
  const direction = 2 * Math.PI * random();
  body.wantedX = 3 * Math.cos(direction);
  body.wantedY = 3 * Math.sin(direction);
}

function show(body) {
  body.thing.x = Math.round(clamp(body.x, side) * UNITS_PER_M);
  body.thing.y = Math.round(clamp(body.y, side) * UNITS_PER_M);
  body.thing.yaw = Math.round((Math.atan2(body.vy, body.vx) * 512) / Math.PI) & 1023;
}

function wander(body) {
  if (random() < 0.05) chooseVelocity(body);
  body.vx += (body.wantedX - body.vx) / 15;
  body.vy += (body.wantedY - body.vy) / 15;
  body.x += body.vx / RATE_HZ;
  body.y += body.vy / RATE_HZ;
  show(body);
}

Encoder.BUFFER_SIZE = 8 * 1024 * 1024;
const state = new State();
const encoder = new Encoder(state);
const grid = Array.from({length: CELLS * CELLS}, () => []);

// Avatars start a radius from every edge, so that each has a full view.
function addBody(margin) {
  const along = () => margin + (side - 2 * margin) * random();
  const body = {x: along(), y: along(), wantedX: 0, wantedY: 0, vx: 0, vy: 0, cell: 0};
  chooseVelocity(body);
  body.vx = body.wantedX;
  body.vy = body.wantedY;
  body.key = String(state.things.size);
  body.thing = new Thing();
  body.seenBy = new Uint8Array(viewerCount);
  body.cell = cellOf(body);
  grid[body.cell].push(body);
  show(body);
  state.things.set(body.key, body.thing);
  return body;
}

const bodies = Array.from({length: entityCount}, () => addBody(0));
const viewers = Array.from(
    {length: viewerCount},
    (_, index) => ({
      index,
      avatar: addBody(radius),
      view: new StateView(),
      seen: [],
      inbox: [],  // Decoded afterwards, so that the viewers take none of the cache.
      decoder: new Decoder(new State()),
    }));
const movers = [...bodies.filter((_, i) => i % 10 === 0), ...viewers.map((one) => one.avatar)];

function refile(body) {
  const cell = cellOf(body);
  if (cell === body.cell) return;
  grid[body.cell].splice(grid[body.cell].indexOf(body), 1);
  grid[cell].push(body);
  body.cell = cell;
}

function updateView({index, avatar, view, seen}) {
  const within = (body, reach) =>
      (body.x - avatar.x) ** 2 + (body.y - avatar.y) ** 2 <= reach * reach;
  for (let i = seen.length - 1; i >= 0; i--) {
    if (within(seen[i], REACH)) continue;
    view.remove(seen[i].thing);
    seen[i].seenBy[index] = 0;
    seen[i] = seen[seen.length - 1];
    seen.pop();
  }
  for (let y = cellAlong(avatar.y - radius); y <= cellAlong(avatar.y + radius); y++) {
    for (let x = cellAlong(avatar.x - radius); x <= cellAlong(avatar.x + radius); x++) {
      for (const body of grid[y * CELLS + x]) {
        if (!within(body, radius) || body.seenBy[index]) continue;
        view.add(body.thing);
        body.seenBy[index] = 1;
        seen.push(body);
      }
    }
  }
}

function encode() {
  const iterator = {offset: 0};
  encoder.encode(iterator);
  const shared = iterator.offset;
  const patches = viewers.map(({view}) => encoder.encodeView(view, shared, iterator));
  encoder.discardChanges();
  return patches;
}

// The first patch to a viewer is the whole state, as it is when a client joins a room.
function join() {
  encoder.encode();
  encoder.discardChanges();
  const iterator = {offset: 0};
  encoder.encodeAll(iterator);
  const shared = iterator.offset;
  for (const {view, decoder} of viewers) {
    decoder.decode(encoder.encodeAllView(view, shared, iterator));
  }
}

function cpuMs() {
  const {user, system} = process.cpuUsage();
  return (user + system) / 1000;
}

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

join();
const sends = [];
const encodings = [];
for (let tick = 0; tick < warmUpTicks + ticks; tick++) {
  movers.forEach(wander);
  const began = cpuMs();
  movers.forEach(refile);
  viewers.forEach(updateView);
  const judged = cpuMs();
  const patches = encode();
  const ended = cpuMs();
  viewers.forEach(({inbox}, i) => inbox.push(patches[i]));
  if (tick < warmUpTicks) continue;
  sends.push(ended - began);
  encodings.push(ended - judged);
}

for (const {seen, inbox, decoder} of viewers) {
  for (const patch of inbox) decoder.decode(patch);
  assert.equal(decoder.state.things.size, seen.length);
  for (const {key, thing} of seen) {
    assert.deepEqual(decoder.state.things.get(key).toJSON(), thing.toJSON());
  }
}
console.log(median(sends).toFixed(3), median(encodings).toFixed(3));
