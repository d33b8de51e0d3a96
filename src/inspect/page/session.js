// The session's tab: who is in it, and over what links.

import {forgetSamples, showCharts} from './charts.js';
import {byId, COLOURS, isolate, make, onPick, show, table} from './dom.js';
import {showTimeline} from './timeline.js';
import {bytes, counted, duration, percent} from './units.js';

const SILENT_US = 1500000;

const membersTable = byId('members', HTMLElement);
/** @type {Map<Id, number>} The colour of each member whose link is charted. */
const charted = new Map();
/** @type {Set<Id>} Each is charted once unasked, if a colour is free. */
const met = new Set();

/** @param {Id} id */
function chart(id) {
  const taken = [...charted.values()];
  const free = [...Array(COLOURS).keys()].find((colour) => !taken.includes(colour));
  if (free !== undefined) charted.set(id, free);
}

onPick(membersTable, (id) => {
  if (!charted.delete(id)) {
    if (charted.size === COLOURS) charted.delete([...charted.keys()][0]);
    chart(id);
  }
  membersTable.dispatchEvent(new Event('change', {bubbles: true}));
});

/** @param {Member} member */
function roleOf(member) {
  const roles = [];
  if (member.isHost) roles.push('host');
  if (member.heirPlace) roles.push(`heir ${member.heirPlace}`);
  if (member.isVoter && !roles.length) roles.push('voter');
  if (member.isGuest) roles.push('guest');
  if (!member.player) roles.push('server');
  return roles.join(', ') || 'member';
}

/** @param {Link} link */
function linkCells(link) {
  const route = (link.relayed ? 'relayed' : 'direct') + (link.carriesPlay ? '' : ', idle');
  const isSilent = link.carriesPlay && link.silenceUs > SILENT_US;
  return [
    isSilent ? make('span', 'bad', `silent ${duration(link.silenceUs)}`) : route,
    duration(link.roundTripUs),
    duration(link.jitterUs),
    percent(link.loss),
    bytes(link.sent),
    bytes(link.received),
  ];
}

/**
 * @param {{id: Id, name: string}} member
 * @param {string} role
 * @param {Array<Node|string>} cells
 * @param {boolean} hasChart
 */
function row({id, name}, role, cells, hasChart) {
  const colour = charted.get(id);
  const mark = colour === undefined ? make('span', 'faint', hasChart ? '\u25cb ' : '') :
                                      make('span', `colour-${colour}`, '\u25cf ');
  const padded = [...cells, ...Array(6 - cells.length).fill('')];
  return {cells: [[mark, isolate(name)], role, ...padded], pick: hasChart ? id : undefined};
}

/** @param {SessionReport} report */
function showMembers({members, gone, status}) {
  const linked = members.filter(({links}) => links.length);
  // A large party comes in several answers, and one who had gone may be back by a later one.
  const departed = gone.filter(({id}) => !members.some((member) => member.id === id));
  const chartable = new Set([...linked, ...gone].map(({id}) => id));
  for (const id of [...met].filter((each) => !chartable.has(each))) {
    met.delete(id);
    charted.delete(id);
  }
  for (const id of [...chartable].filter((each) => !met.has(each))) {
    met.add(id);
    chart(id);
  }
  const rows = members.map((member) => {
    const absent = [make('span', 'faint', member.isSelf ? 'this machine' : 'none')];
    const cells = member.links.length ? linkCells(member.links[0]) : absent;
    return row(member, roleOf(member), cells, chartable.has(member.id));
  });
  rows.push(...departed.map((member) => row(member, 'gone', [], true)));
  const columns = {
    'name': 'long',
    'role': 'tight',
    'link': 'tight',
    'round trip': 'number',
    'jitter': 'number',
    'loss': 'number',
    'sent/s': 'number',
    'received/s': 'number',
  };
  show(membersTable, table(columns, rows));
  const facts = [counted(status.voters, 'voter') + (status.witnessed ? ' and the relay' : '')];
  if (status.awaited) facts.push(`${status.awaited} not yet back from the takeover`);
  facts.push(`${status.tickRate} ticks and ${status.sendRate} sends a second`);
  byId('voters', HTMLElement).textContent = facts.join('; ');
}

/** @type {Tab} */
export const sessionTab = {
  async refresh(report) {
    showMembers(report);
    showTimeline();
    await showCharts(charted, report.nowUs);
  },
  reset() {
    charted.clear();
    met.clear();
    forgetSamples();
  },
};
