// The order in which a table's rows stand on the screen. It is no part of a version.

import { same } from "./dom.js";

const byText = new Intl.Collator("en", { numeric: true }).compare;
const asNumber = (key) => Number(String(key).replace(",", ".").replace("−", "-"));
const basisOf = ({ original, lines }) => [original, lines];

/** Returns the places of the keys in their order, with the empty ones last. */
function sorted(keys, sign) {
  const compare = (one, other) => asNumber(keys[one]) - asNumber(keys[other]) || byText(keys[one], keys[other]);
  const [filled, empty] = [true, false].map((isFilled) => [...keys.keys()].filter((at) => (keys[at] !== "") === isFilled));
  return [...filled.sort((one, other) => sign * compare(one, other)), ...empty];
}

/** A row stays where it is while it is edited. `keysOf` gives a key for each row, by a column. */
export class Sorting {
  by = null;
  sign = 1;
  #places = [];
  #basis = null;

  constructor(keysOf) {
    this.keysOf = keysOf;
  }

  /** Sorts upwards, then downwards, and then not at all. */
  turn(by) {
    [this.by, this.sign] = by !== this.by ? [by, 1] : this.sign > 0 ? [by, -1] : [null, 1];
    this.#basis = null;
  }

  /** Returns, for each row on the screen, its place in the table. */
  places(table) {
    if (this.by >= table.header.length) this.by = null;
    if (this.by === null) return [...table.rows.keys()];
    if (!same(this.#basis, basisOf(table))) this.keep(table, sorted(this.keysOf(this.by), this.sign));
    return this.#places;
  }

  /** Says where the rows of an edited table stand. */
  keep(table, places) {
    [this.#basis, this.#places] = [basisOf(table), places];
  }
}

/** Returns the places after `count` rows have joined the table at `at`, and the screen at `line`. */
export const withAdded = (places, line, at, count) =>
  places.map((place) => (place < at ? place : place + count)).toSpliced(line, 0, ...Array.from({ length: count }, (_, more) => at + more));

export const withRemoved = (places, gone) =>
  places.filter((place) => !gone.includes(place)).map((place) => place - gone.filter((one) => one < place).length);
