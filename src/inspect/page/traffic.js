// The traffic's tab: what the bytes are spent on, since the tab was opened or told to count anew.

import {ask} from './api.js';
import {byId, isolate, make, meter, show, table} from './dom.js';
import {sizes} from './sizes.js';
import {bytes, whole} from './units.js';

/** @type {Record<string, string>} For kinds whose own name would not say enough. */
const explanations = {
  field: 'field values',
  entities: 'ids and masks',
  frames: 'frame headers',
  books: 'the session\'s own state',
  packets: 'packet headers and tags',
  framing: 'lengths inside packets',
  beats: 'signs of life',
  relaying: 'the relay\'s headers',
  untraced: 'queued before counting began',
};

const grouping = byId('traffic-grouping', HTMLSelectElement);
const way = byId('traffic-way', HTMLSelectElement);
/** @type {TrafficReport|null} */
let start = null;

byId('traffic-restart', HTMLElement).addEventListener('click', () => {
  start = null;
  way.dispatchEvent(new Event('change', {bubbles: true}));
});

/**
 * The name and the kind of the line that a row counts towards.
 * @param {TrafficRow} row
 */
function lineOf({kind, name}) {
  const explained = explanations[kind] || kind;
  const isState = kind === 'field' || kind === 'entities';
  const isNamed = ['request', 'reply', 'message'].includes(kind);
  if (grouping.value === 'kind' || !(isState || isNamed)) return [explained, ''];
  if (isNamed) return [name || '(further names)', kind];
  if (grouping.value === 'type') return [name.split('.')[0], 'type'];
  return [name, kind === 'field' ? kind : explained];
}

/**
 * @param {TrafficReport} report
 * @param {TrafficReport} from
 */
function gather(report, from) {
  const isSent = way.value === 'sent';
  /** @type {function(TrafficRow|undefined): number[]} */
  const figures = (row) => !row ? [0, 0] :
      isSent                    ? [row.sent, row.sentCount] :
                                  [row.received, row.receivedCount];
  /**
   * @type {Map<string, {name: string, kind: string, spent: number, count: number, mirrored:
   *     number}>}
   */
  const lines = new Map();
  report.rows.forEach((row, i) => {
    const [spent, count] = figures(row).map((now, j) => now - figures(from.rows[i])[j]);
    if (!spent) return;
    const [name, kind] = lineOf(row);
    const line = lines.get(`${kind} ${name}`) || {name, kind, spent: 0, count: 0, mirrored: 0};
    lines.set(`${kind} ${name}`, line);
    line.spent += spent;
    if (kind !== 'type' || row.kind === 'entities') line.count += count;
    if (row.stream === 'mirror') line.mirrored += spent;
  });
  return [...lines.values()].sort((a, b) => b.spent - a.spent);
}

/**
 * @param {TrafficReport} report
 * @param {TrafficReport} from
 */
function showTraffic(report, from) {
  const seconds = (report.profiledUs - from.profiledUs) / 1e6;
  const lines = gather(report, from);
  const total = lines.reduce((sum, line) => sum + line.spent, 0);
  const rows = lines.map(({name, kind, spent, count, mirrored}) => ({
                           cells: [
                             [isolate(name), make('small', '', ` ${kind}`)],
                             meter(spent / total),
                             bytes(spent / seconds),
                             mirrored ? bytes(mirrored / seconds) : '',
                             whole(count / seconds),
                             count ? (spent / count).toFixed(1) : '',
                           ],
                         }));
  const columns = {
    'what': 'long',
    'share': 'number',
    'a second': 'number',
    'of it, mirrors': 'number',
    'count/s': 'number',
    'bytes each': 'number',
  };
  show(byId('traffic-rows', HTMLElement), table(columns, rows));
  const wire = report.wireBytes - from.wireBytes;
  const sum = `In ${seconds.toFixed(1)} s the rows add up to ${whole(total)} bytes`;
  byId('traffic-sum', HTMLElement).textContent = !seconds ?
      'Counting...' :
      way.value === 'sent' ?
      `${sum}, and ${whole(wire)} were sent: ${bytes(wire / seconds)} a second.` :
      `${sum} of messages, without packets' headers and before compression.`;
}

/** @type {Tab} */
export const trafficTab = {
  async refresh() {
    const report = await ask('traffic');
    start = start || report;
    showTraffic(report, start);
    sizes.nudge();
  },
  reset() {
    start = null;
    sizes.cancel();
  },
};
