// Building the page. A string only ever becomes a text node, so a player's words stay text.

import {percent} from './units.js';

/** @typedef {Node|string|null} Child */

export const COLOURS = 8;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {{new(): T}} kind
 * @return {T}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no ${kind.name} "${id}".`);
  return found;
}

/**
 * @param {string} tag
 * @param {string|Record<string, string>} attributes A string is the class.
 * @param {...Child} children
 */
export function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  const all = typeof attributes === 'string' ? {class: attributes} : attributes;
  for (const [name, value] of Object.entries(all)) {
    if (value || name !== 'class') element.setAttribute(name, value);
  }
  for (const child of children) {
    if (child !== null) element.append(child);
  }
  return element;
}

/**
 * A player's text, which cannot turn the writing around it.
 * @param {string} text
 */
export function isolate(text) {
  return make('bdi', '', text);
}

/**
 * Makes an element's children equal to these, and keeps the nodes that it can. A click, a selection
 * or an open menu so survives a refresh.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function show(parent, children) {
  const wanted = [...make('div', '', ...children).childNodes];
  wanted.forEach((node, i) => {
    const old = parent.childNodes[i];
    if (!old) {
      parent.append(node);
    } else if (old instanceof Element && node instanceof Element && old.tagName === node.tagName) {
      copyAttributes(old, node);
      show(old, [...node.childNodes]);
    } else if (!old.isEqualNode(node)) {
      old.replaceWith(node);
    }
  });
  while (parent.childNodes.length > wanted.length) parent.childNodes[wanted.length].remove();
}

/**
 * @param {Element} to
 * @param {Element} from
 */
function copyAttributes(to, from) {
  for (const name of to.getAttributeNames()) {
    if (!from.hasAttribute(name)) to.removeAttribute(name);
  }
  for (const {name, value} of from.attributes) {
    if (to.getAttribute(name) !== value) to.setAttribute(name, value);
  }
}

/**
 * A table's head and body.
 * @param {Record<string, string>} columns Each heading, and the class of its cells.
 * @param {Array<{cells: Array<Child|Child[]>, pick?: string, picked?: boolean}>} rows
 */
export function table(columns, rows) {
  const classes = Object.values(columns);
  const headings = Object.keys(columns).map((text, i) => make('th', classes[i], text));
  const lines = rows.map(({cells, pick, picked}) => {
    const attributes =
        pick ? {'class': picked ? 'picked' : '', 'data-pick': pick, 'tabindex': '0'} : '';
    return make(
        'tr', attributes, ...cells.map((cell, i) => make('td', classes[i], ...[cell].flat())));
  });
  return [make('thead', '', make('tr', '', ...headings)), make('tbody', '', ...lines)];
}

/**
 * Calls back with the `pick` of a row that is clicked, or that has the focus when Enter is pressed.
 * @param {HTMLElement} parent
 * @param {function(string): void} pick
 */
export function onPick(parent, pick) {
  /** @param {Event} event */
  const handle = (event) => {
    const row = event.target instanceof Element ? event.target.closest('[data-pick]') : null;
    if (row) pick(row.getAttribute('data-pick') || '');
  };
  parent.addEventListener('click', handle);
  parent.addEventListener('keydown', (event) => event.key === 'Enter' && handle(event));
}

/**
 * Sets a menu's choices. The chosen one stays if it is still there, and otherwise the first is.
 * @param {HTMLSelectElement} menu
 * @param {Array<[string, string]>} choices Each value, and its words.
 */
export function offer(menu, choices) {
  const chosen = menu.value;
  show(menu, choices.map(([value, words]) => make('option', {value}, words)));
  const wanted = choices.some(([value]) => value === chosen) ? chosen : choices[0][0];
  if (menu.value !== wanted) menu.value = wanted;
}

/**
 * A cell with a bar, and its percentage in a fixed width.
 * @param {number} share From 0 to 1.
 */
export function meter(share) {
  const bar = make('meter', {value: share.toFixed(3), low: '0.5', high: '0.8', optimum: '0'});
  return [bar, ` ${percent(share).padStart(6, '\u2007')}`];
}

/** @type {Map<string, string>} */
const resolved = new Map();
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => resolved.clear());

/**
 * The colour that the style sheet gives a class, for drawing on a canvas.
 * @param {string} name
 */
export function colourOf(name) {
  if (!resolved.has(name)) {
    const probe = document.body.appendChild(make('span', name));
    resolved.set(name, getComputedStyle(probe).color);
    probe.remove();
  }
  return resolved.get(name) || '';
}
