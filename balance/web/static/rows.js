// What can be done to a table. Each function returns a new one, and leaves the old as it is.

const blank = (table) => table.header.map(() => "");
export const withOrder = (table, places) =>
  ({ ...table, rows: places.map((at) => table.rows[at]), lines: places.map((at) => table.lines[at]) });
const allPlaces = (table) => table.rows.map((_, at) => at);

export const withNewRow = (table, at) =>
  ({ ...table, rows: table.rows.toSpliced(at, 0, blank(table)), lines: table.lines.toSpliced(at, 0, 0) });

export const withoutRows = (table, gone) => withOrder(table, allPlaces(table).filter((at) => !gone.includes(at)));

/** Repeats some rows, from the place `first` on. A copy gets a name of its own, if the column `named` has names. */
export function withCopies(table, places, first, named) {
  const copied = withOrder(table, allPlaces(table).toSpliced(first, 0, ...places));
  for (let at = first; named !== undefined && at < first + places.length; at += 1) {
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

/** Writes a block of texts into the rows at these places, and adds the rows and the columns that it needs. */
export function withBlock(table, places, left, block) {
  const width = Math.max(table.header.length, ...block.map((texts) => left + texts.length));
  const wide = (cells) => (cells.length === width ? cells : Array.from({ length: width }, (_, at) => cells[at] ?? ""));
  const [rows, lines] = [table.rows.map(wide), [...table.lines]];
  block.forEach((texts, at) => {
    rows[places[at]] = wide(rows[places[at]] ?? []).toSpliced(left, texts.length, ...texts);
    lines[places[at]] ??= 0;
  });
  return { ...table, header: wide(table.header), rows, lines };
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
