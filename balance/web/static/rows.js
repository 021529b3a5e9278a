// What can be done to a table. Each function returns a new one, and leaves the old as it is.

const blank = (table) => table.header.map(() => "");
const withOrder = (table, places) =>
  ({ ...table, rows: places.map((at) => table.rows[at]), lines: places.map((at) => table.lines[at]) });
const allPlaces = (table) => table.rows.map((_, at) => at);

export const withNewRow = (table, at) =>
  ({ ...table, rows: table.rows.toSpliced(at, 0, blank(table)), lines: table.lines.toSpliced(at, 0, 0) });

export const withoutRows = (table, top, bottom) => withOrder(table, allPlaces(table).filter((at) => at < top || at > bottom));

/** Repeats some rows below themselves. A copy gets a name of its own, if the column `named` has names. */
export function withCopies(table, top, bottom, named) {
  const places = allPlaces(table);
  const copied = withOrder(table, places.toSpliced(bottom + 1, 0, ...places.slice(top, bottom + 1)));
  for (let at = bottom + 1; named !== undefined && at <= 2 * bottom - top + 1; at += 1) {
    const nameWith = (number) => `${copied.rows[at][named]} ${number}`;
    let number = 2;
    while (copied.rows.some((row) => row[named] === nameWith(number))) number += 1;
    copied.rows[at] = copied.rows[at].with(named, nameWith(number));
  }
  return copied;
}

export const withColumn = (table, name) => ({
  ...table,
  header: [...table.header, name],
  chosen: { ...table.chosen, [table.header.length]: name },
  rows: table.rows.map((row) => [...row, ""]),
});

/** Says that the column at this place is the game's column `name`, or with "" that it is not used. */
export function withChoice(table, at, name) {
  const others = Object.entries(table.chosen).map(([place, own]) => [place, own === name ? "" : own]);
  return { ...table, chosen: { ...Object.fromEntries(others), [at]: name } };
}

/** Writes a block of texts, and adds the rows and the columns that it needs. */
export function withBlock(table, top, left, block) {
  const width = Math.max(table.header.length, ...block.map((texts) => left + texts.length));
  const wide = (cells) => (cells.length === width ? cells : Array.from({ length: width }, (_, at) => cells[at] ?? ""));
  const [rows, lines] = [table.rows.map(wide), [...table.lines]];
  block.forEach((texts, at) => {
    rows[top + at] = wide(rows[top + at] ?? []).toSpliced(left, texts.length, ...texts);
    lines[top + at] ??= 0;
  });
  return { ...table, header: wide(table.header), rows, lines };
}

const byText = new Intl.Collator("en", { numeric: true }).compare;
const asNumber = (key) => Number(String(key).replace(",", ".").replace("−", "-"));

/** Sorts the rows by a key for each, with the empty ones last. Rows that are sorted already are turned round. */
export function sorted(table, keys) {
  const filled = allPlaces(table).filter((at) => keys[at] !== "");
  const compare = (one, other) => asNumber(keys[one]) - asNumber(keys[other]) || byText(keys[one], keys[other]);
  const sign = filled.every((at, place) => !place || compare(filled[place - 1], at) <= 0) ? -1 : 1;
  const empty = allPlaces(table).filter((at) => keys[at] === "");
  return withOrder(table, [...filled.sort((one, other) => sign * compare(one, other)), ...empty]);
}

/** Reads cells as a spreadsheet puts them on the clipboard: between tabs, and in quotes if they have several lines. */
export function blockFrom(text) {
  const block = [[]];
  const cells = text.replaceAll(/\r\n?/g, "\n").replace(/\n$/, "").matchAll(/(?:"((?:[^"]|"")*)"(?=[\t\n]|$)|([^\t\n]*))([\t\n]|$)/g);
  for (const [, quoted, plain, end] of cells) {
    block.at(-1).push((quoted?.replaceAll('""', '"') ?? plain).replaceAll(/\s+/g, " ").trim());
    if (!end) break;
    if (end === "\n") block.push([]);
  }
  return block;
}

const quoted = (cell) => (cell.startsWith('"') ? `"${cell.replaceAll('"', '""')}"` : cell);
export const textFrom = (block) => block.map((cells) => cells.map(quoted).join("\t")).join("\n");
