// Turns the panels of `balance.charts` into Plotly's traces.

export const [INK, MUTED, FAINT] = ["#1d2430", "#69727f", "#e8ebee"];
const AMOUNT = [[0, "#eaf7b1"], [0.25, "#8cd2ba"], [0.5, "#31a5c2"], [0.75, "#2256a4"], [1, "#081d58"]];
const CHANGE = [[0, "#7f3b08"], [0.25, "#ee9d3c"], [0.5, "#f7f7f7"], [0.75, "#988dbe"], [1, "#2d004b"]];
const MOST_MARKERS = 25; // on a curve

/** Escapes a text, since Plotly reads some tags. */
export const plain = (text) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll("\n", "<br>");

const xy = (panel, places, values) => (panel.in_rows ? { x: values, y: places } : { x: places, y: values });
const at = (panel, { shift }, points) => xy(panel, points.map(({ place }) => place + shift), points.map(({ value }) => value));
const colorsOf = ({ points, color }) => points.map(({ tone }) => tone?.color ?? color);
const UNLISTED = { showlegend: false, hoverinfo: "skip" };

/** Returns what every kind of trace has: its places, values and name, and its texts under the pointer. */
function basics(panel, series) {
  const written = (value) => (panel.values.format === "percent" ? `${(100 * value).toFixed(1)}%` : value?.toPrecision(3));
  const hover = ({ place, value, hover }) => plain(`${panel.places.names[place] ?? place}: ${hover || written(value)}`);
  return { ...at(panel, series, series.points), name: plain(series.name), hovertext: series.points.map(hover), hoverinfo: "text" };
}

function whiskers(panel, { points }, color) {
  const array = points.map(({ value, high }) => (high ?? value) - value);
  const arrayminus = points.map(({ value, low }) => value - (low ?? value));
  return { [panel.in_rows ? "error_x" : "error_y"]: { array, arrayminus, width: 0, thickness: 1.5, color } };
}

const bars = (panel, series, width) => ({
  ...basics(panel, series), type: "bar", orientation: panel.in_rows ? "h" : "v", width,
  marker: { color: colorsOf(series) },
  text: series.points.map(({ label }) => plain(label)), textposition: "inside", insidetextanchor: "middle",
});

function band(panel, { points, color }) {
  const known = points.filter(({ low, high }) => low !== null && high !== null);
  const outline = [...known.map(({ place, low }) => [place, low]), ...known.map(({ place, high }) => [place, high]).reverse()];
  const corners = xy(panel, outline.map(([place]) => place), outline.map(([, value]) => value));
  return { ...corners, ...UNLISTED, mode: "none", fill: "toself", fillcolor: color, opacity: 0.22 };
}

/** Returns a trace with the crosses, rings and labels of a series' points. */
function signs(panel, series) {
  const hasLabel = (point) => point.label && ["Dots", "Curves"].includes(panel.kind);
  const points = series.points.filter((point) => point.sign || hasLabel(point));
  const each = (ring, other) => points.map(({ sign }) => (sign === "ring" ? ring : other));
  return points.length ? [{
    ...at(panel, series, points), ...UNLISTED, mode: "markers+text",
    text: points.map((point) => (hasLabel(point) ? plain(point.label) : "")), textposition: each("middle center", "middle right"),
    marker: {
      symbol: each("circle", "x-thin"), size: each(18, 10), opacity: points.map(({ sign }) => Number(Boolean(sign))),
      color: points.map(({ label }) => (label ? "white" : "rgba(0,0,0,0)")), line: { width: 1.5, color: each(series.color, INK) },
    },
  }] : [];
}

const MARKS = {
  Bars: (panel, series) => [{ ...bars(panel, series, 0.7 / panel.series.length), ...whiskers(panel, series, INK) }],
  Stacks: (panel, series) => [bars(panel, series, 0.7)],
  Histogram(panel, series) {
    const [first, second] = series.points;
    return [{ ...bars(panel, series, second ? second.place - first.place : 1), opacity: 0.65 }];
  },
  Dots: (panel, series) => [{
    ...basics(panel, series), ...whiskers(panel, series, series.points.some(({ tone }) => tone) ? MUTED : series.color), mode: "markers",
    marker: {
      color: colorsOf(series), opacity: 1, line: { width: 0 },
      size: series.points.map(({ size }) => 7 * Math.sqrt(size)),
      symbol: series.points.map(({ tone }) => tone?.shape || "circle"),
    },
  }],
  Curves: (panel, series) => [
    band(panel, series),
    { ...basics(panel, series), mode: series.points.length > MOST_MARKERS ? "lines" : "lines+markers", line: { color: series.color } },
  ],
};

function heatMap({ tiles, rows, columns, values, is_matchups }) {
  const grid = (empty, of) => {
    const filled = rows.names.map(() => columns.names.map(() => empty));
    for (const tile of tiles) filled[tile.row][tile.column] = of(tile);
    return filled;
  };
  return {
    type: "heatmap", z: grid(null, (tile) => tile.value), zmin: values.limits[0], zmax: values.limits[1],
    text: grid("", (tile) => plain(tile.label)), texttemplate: "%{text}", hoverinfo: "text",
    colorscale: is_matchups ? CHANGE : AMOUNT, showscale: Boolean(values.title),
    colorbar: { title: { text: plain(values.title), side: "right" }, tickformat: ["percent", "points"].includes(values.format) ? ".1~%" : "" },
  };
}

export const tracesOf = (panel) =>
  panel.tiles ? [heatMap(panel)] : [
    ...panel.series.flatMap((series) => MARKS[panel.kind](panel, series)),
    ...panel.series.flatMap((series) => signs(panel, series)),
  ];
