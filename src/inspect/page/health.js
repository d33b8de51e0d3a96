// The health of prediction and rollback, in words. Each verdict compares two reports that are some
// seconds apart, so that it is about now and not about the whole session.

import {counted, percent, whole} from './units.js';

/** @typedef {{tone: 'good'|'warn'|'bad', words: string}} Verdict */

const SMOOTH_SHARE = 0.02;
const DEEP_TICKS = 4;

/**
 * A name that cannot turn the sentence around it.
 * @param {string|null} name
 */
const named = (name) => `\u2068${name || 'The host'}\u2069`;

/**
 * On a machine that predicts.
 * @param {Prediction} now
 * @param {Prediction} then
 * @return {Verdict[]}
 */
export function judgePrediction(now, then) {
  const ticks = now.ticks - then.ticks;
  const corrections = now.corrections - then.corrections;
  if (!ticks) return [{tone: 'good', words: 'This machine is predicting nothing just now.'}];
  if (!corrections) {
    return [{
      tone: 'good',
      words: `The host agreed with all of the last ${counted(ticks, 'predicted tick')}.`
    }];
  }
  const depth = (now.rerunTicks - then.rerunTicks) / corrections;
  const words = `The host corrected ${percent(corrections / ticks)} of the last ${
                    whole(ticks)} predicted ticks, ` +
      `each time running about ${counted(depth, 'tick')} again.`;
  if (corrections / ticks <= SMOOTH_SHARE) return [{tone: 'good', words}];
  const advice =
      'Look for a step that reads what only the host knows, or for host code that writes predicted fields.';
  return [{tone: 'warn', words: `${words} ${advice}`}];
}

/**
 * On the host, which steps each player's entities with the input that they send.
 * @param {Prediction} now
 * @param {Prediction} then
 * @return {Verdict[]}
 */
export function judgeInputs(now, then) {
  /** @type {Verdict[]} */
  const verdicts = [];
  for (const {player, name, starved, dropped} of now.inputs) {
    const before = then.inputs.find((each) => each.player === player) || {starved, dropped};
    if (starved > before.starved) {
      const lack = counted(starved - before.starved, 'tick');
      verdicts.push({
        tone: 'warn',
        words: `${named(name)} is starving the host: it had no input of theirs on ${lack}.`
      });
    }
    if (dropped > before.dropped) {
      const excess = counted(dropped - before.dropped, 'input');
      verdicts.push({
        tone: 'warn',
        words: `${named(name)} sends input faster than time allows: ${excess} dropped.`
      });
    }
  }
  const well = now.inputs.length ? 'No player is starving the host of input.' :
                                   'The host predicts nothing, and no one else is playing.';
  return verdicts.length ? verdicts : [{tone: 'good', words: well}];
}

/**
 * The player whose count rose most, and by how much.
 * @param {Match} now
 * @param {Match} then
 * @param {'guessedTicks'|'stalledTicks'} count
 */
function culprit(now, then, count) {
  const rises = now.players.map((each) => {
    const before = then.players.find(({player}) => player === each.player);
    return {name: each.name, ticks: each[count] - (before ? before[count] : 0)};
  });
  return rises.reduce((a, b) => b.ticks > a.ticks ? b : a, {name: null, ticks: 0});
}

/**
 * @param {Match} now
 * @param {Match} then
 * @return {Verdict[]}
 */
export function judgeMatch(now, then) {
  /** @type {Verdict[]} */
  const verdicts = [];
  const starver = culprit(now, then, 'stalledTicks');
  if (now.stalled) {
    verdicts.push(
        {tone: 'bad', words: `Stalled. ${named(now.awaited)} is starving this machine of input.`});
  } else if (starver.ticks || now.stalls > then.stalls) {
    const cost = starver.ticks ? `, for ${counted(starver.ticks, 'tick')} in all` : '';
    verdicts.push({
      tone: 'bad',
      words: `${named(starver.name)} starved this machine of input, and the match stalled${cost}.`
    });
  }
  if (now.desyncs) {
    const words = `${
        counted(
            now.desyncs, 'desync')} in this match. The timeline names the machine and the field.`;
    verdicts.push({tone: 'bad', words});
  }
  const ticks = now.tick - then.tick;
  const guessed = culprit(now, then, 'guessedTicks');
  if (guessed.ticks && ticks > 0) {
    const isDeep = now.lastDepth >= DEEP_TICKS;
    const words = `${named(guessed.name)}'s input was guessed on ${
                      percent(Math.min(guessed.ticks / ticks, 1))} of recent ` +
        `ticks, which took ${counted(now.rollbacks - then.rollbacks, 'rollback')}.`;
    const advice = isDeep ?
        ` The last was ${now.lastDepth} ticks deep, which shows; more input delay would hide it.` :
        '';
    verdicts.push({tone: isDeep ? 'warn' : 'good', words: words + advice});
  }
  const well = now.playing ? 'All input is arriving in time, so nothing is being guessed.' :
                             'This machine only watches, so it never guesses.';
  return verdicts.length ? verdicts : [{tone: 'good', words: well}];
}
