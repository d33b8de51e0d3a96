// Each container's size against its ceiling.

import {Errand, sweep} from './api.js';
import {byId, meter, onPick, show, table} from './dom.js';
import {whole} from './units.js';
import {openEntity} from './world.js';

const sizesTable = byId('sizes', HTMLElement);
onPick(sizesTable, openEntity);

/** @param {Size} size */
function rowOf({name, entity, share, bytes, maxBytes, length, capacity}) {
  const elements = capacity ? `${whole(length)} of ${whole(capacity)}` : '';
  const filled = meter(share);
  return {cells: [name, `${whole(bytes)} of ${whole(maxBytes)}`, elements, filled], pick: entity};
}

export const sizes = new Errand(async (isWanted) => {
  /** @type {Map<string, Size>} */
  const fullest = new Map();
  for await (const slice of sweep('sizes', () => ({}))) {
    if (!isWanted()) return;
    for (const size of slice.sizes) {
      const best = fullest.get(size.name);
      if (!best || size.share > best.share) fullest.set(size.name, size);
    }
  }
  const rows = [...fullest.values()].sort((a, b) => b.share - a.share).map(rowOf);
  const columns = {field: 'long', bytes: 'number', elements: 'number', full: 'number'};
  show(sizesTable, table(columns, rows));
});
