// Draws the charts of `balance.charts` with Plotly.

import { make } from "./dom.js";
import { FAINT, INK, MUTED, plain, tracesOf } from "./traces.js";

export const PALETTE = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8a800", "#333333", "#882255", "#999999"];
const GREEN = PALETTE[2];
const HEIGHT = 215;
const ROW_HEIGHT = 17;

const short = (name) => (name.length > 28 ? `${name.slice(0, 27)}…` : name);

/** Returns a shape that spans the panel, between two values on the axis "x" or "y". */
function spanning(letter, from, to, look) {
  const other = letter === "x" ? "y" : "x";
  return { [`${letter}0`]: from, [`${letter}1`]: to, [`${other}ref`]: "paper", [`${other}0`]: 0, [`${other}1`]: 1, ...look };
}

const strip = (fillcolor, opacity) => ({ type: "rect", layer: "below", line: { width: 0 }, fillcolor, opacity });
const rule = (color, dash) => ({ type: "line", line: { color, width: 1, dash } });

function shapesOf(letter, { line, target }, [start, stop]) {
  const shapes = line === null ? [] : [spanning(letter, line, line, rule(MUTED, "dash"))];
  if (!target) return shapes;
  const limits = target.filter((limit) => limit !== null).map((limit) => spanning(letter, limit, limit, rule(GREEN)));
  return [...shapes, ...limits, spanning(letter, target[0] ?? start, target[1] ?? stop, strip(GREEN, 0.12))];
}

/** Returns the range that shows these panels' values, with their lines and targets. */
function rangeOf(panels) {
  const figures = panels.flatMap(({ kind, series, values }) => {
    const points = series.flatMap((one) => one.points);
    const stacked = (place, sign) => points.reduce((sum, p) => sum + (p.place === place && sign * p.value > 0 ? p.value : 0), 0);
    const ends = (p) => (kind === "Stacks" ? [stacked(p.place, -1), stacked(p.place, 1)] : [p.value, p.low, p.high]);
    return [...points.flatMap(ends), values.line, ...(values.target ?? []), ["Dots", "Curves"].includes(kind) ? null : 0];
  }).filter((figure) => figure !== null);
  const [least, most] = figures.length ? [Math.min(...figures), Math.max(...figures)] : [0, 1];
  const margin = 0.07 * (most - least || Math.abs(most) || 1);
  const { kind, values } = panels[0];
  const startsAtZero = least === 0 && !["Dots", "Curves"].includes(kind);
  return [values.limits[0] ?? (startsAtZero ? 0 : least - margin), values.limits[1] ?? most + margin];
}

/** Returns about five round numbers within a range. */
function ticksIn([least, most]) {
  const size = 10 ** Math.floor(Math.log10((most - least) / 6));
  const step = [1, 2, 5, 10].map((factor) => factor * size).find((one) => (most - least) / one <= 6);
  return Array.from({ length: 7 }, (_, number) => (Math.ceil(least / step) + number) * step);
}

function axisOf({ title, format, names, limits }, range, isDownward) {
  const axis = { title: { text: plain(title), font: { size: 12 }, standoff: 8 }, ticklabelstandoff: 3, fixedrange: true, automargin: true, zeroline: false, gridcolor: FAINT };
  if (names.length) {
    const ends = [-0.5, names.length - 0.5];
    const ticks = { tickvals: names.map((_, place) => place), ticktext: names.map(short).map(plain) };
    return { ...axis, ...ticks, range: isDownward ? ends.reverse() : ends, showgrid: false };
  }
  if (!range) return { ...axis, tickformat: { percent: ".1~%" }[format], minallowed: limits[0], maxallowed: limits[1], showgrid: false };
  if (format !== "points") return { ...axis, range, tickformat: { percent: ".1~%" }[format] };
  const tickvals = ticksIn(range); // Plotly cannot scale a share without adding a per cent sign
  return { ...axis, range, tickvals, ticktext: tickvals.map((share) => String(Number((100 * share).toFixed(6))).replace("-", "−")) };
}

function plotLayout(panel, range, height) {
  const [along, across] = panel.in_rows ? ["y", "x"] : ["x", "y"];
  const rowHeight = Math.max(ROW_HEIGHT, 12 * panel.series.length);
  const places = panel.series.flatMap(({ points }) => points.map(({ place }) => place));
  const hasFewWholes = panel.places.format === "whole" && Math.max(...places) - Math.min(...places) <= 6;
  // A histogram with a bar or two would be one solid block.
  const isNarrow = panel.kind === "Histogram" && places.length > 0 && Math.max(...places) - Math.min(...places) < 4;
  const wider = isNarrow && { range: [Math.min(...places) - 2.5, Math.max(...places) + 2.5] };
  return {
    height: panel.in_rows ? Math.max(height, 60 + rowHeight * panel.places.names.length) : height,
    barmode: panel.kind === "Stacks" ? "relative" : "overlay",
    [`${along}axis`]: { ...axisOf(panel.places, null, panel.in_rows), ...(hasFewWholes && { dtick: 1 }), ...wider },
    [`${across}axis`]: axisOf(panel.values, range),
    shapes: [
      ...panel.highlighted.map((place) => spanning(along, place - 0.5, place + 0.5, strip(FAINT, 0.8))),
      ...shapesOf(along, panel.places, panel.places.limits),
      ...shapesOf(across, panel.values, range),
    ],
  };
}

function heatMapLayout({ tiles, rows, columns, is_matchups }, height) {
  const frame = ({ row, column }) =>
    ({ type: "rect", x0: column - 0.47, x1: column + 0.47, y0: row - 0.47, y1: row + 0.47, line: { color: PALETTE[5] } });
  return {
    height: Math.max(height, 60 + 2 * ROW_HEIGHT * rows.names.length),
    xaxis: { ...axisOf(columns), side: is_matchups ? "top" : "bottom" },
    yaxis: axisOf(rows, null, is_matchups),
    shapes: tiles.filter((tile) => tile.is_framed).map(frame),
  };
}

const purge = (element) => element.querySelectorAll(".js-plotly-plot").forEach((plot) => Plotly.purge(plot));

/** Draws any chart into `element`, with one plot for each of its panels. */
export function drawChart(element, chart, { height = HEIGHT, hasLegend = false } = {}) {
  if (element.children.length !== chart.panels.length) {
    purge(element);
    element.replaceChildren(...chart.panels.map(() => make("div")));
  }
  element.classList.add("panels");
  element.style.gridTemplateColumns = chart.panels.slice(0, chart.columns || undefined).map(({ width = 1 }) => `minmax(0, ${width}fr)`).join(" ");
  chart.panels.forEach((panel, place) => {
    const own = panel.tiles ? heatMapLayout(panel, height) : plotLayout(panel, rangeOf(chart.same_scale ? chart.panels : [panel]), height);
    const layout = {
      title: { text: plain(panel.title), font: { size: 12 } },
      margin: { l: 10, r: 18, t: panel.title ? 28 : 6, b: 10 },
      font: { family: "system-ui, sans-serif", size: 12, color: INK },
      showlegend: hasLegend && panel.series?.length > 1,
      legend: { orientation: "h", y: 1.02, yanchor: "bottom" },
      ...own,
    };
    element.children[place].style.height = `${layout.height}px`; // or it collapses when the window is resized
    Plotly.react(element.children[place], tracesOf(panel), layout, { displayModeBar: false, responsive: true });
  });
}

/** Returns the chart's estimates as text, for a screen reader. */
function inWords({ title, panels }) {
  const told = panels.flatMap(({ series = [], places }) => series.map(({ name, points }) => {
    const figures = points.filter((point) => point.hover).map(({ place, hover }) => `${places.names[place] ?? place} ${hover}`);
    return figures.length ? [name, figures.join(", ")].filter(Boolean).join(": ") : "";
  }));
  return [title, ...told].filter(Boolean).join(". ");
}

/** Makes `container` hold these charts. Those that it has already are drawn over. */
export function showCharts(container, charts, options) {
  const names = JSON.stringify(charts.map((chart) => chart.name));
  if (container.dataset.shown !== names) {
    container.dataset.shown = names;
    purge(container);
    container.replaceChildren(...charts.map(() => make("div", {}, make("h3"), make("div", { role: "img" }), make("p.hint"))));
  }
  charts.forEach((chart, place) => {
    const [heading, element, note] = container.children[place].children;
    heading.textContent = chart.title;
    Object.assign(note, { textContent: chart.note, hidden: !chart.note });
    element.ariaLabel = inWords(chart);
    drawChart(element, chart, options);
  });
}
