// Estimates and their intervals, drawn with Plotly in the report's colours.

import { make } from "./dom.js";

export const PALETTE = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8a800", "#333333"];
const [INK, MUTED, FAINT] = ["#1d2430", "#69727f", "#e8ebee"];
const HEIGHT = 220;
const ROW_HEIGHT = 17;
const SERIES_SPREAD = 0.45; // of the room for one label

/** Plotly reads some tags in its texts. */
export const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export const lineAt = (axis, value) => ({
  type: "line",
  line: { color: MUTED, width: 1, dash: "dash" },
  ...(axis === "x"
    ? { x0: value, x1: value, yref: "paper", y0: 0, y1: 1 }
    : { y0: value, y1: value, xref: "paper", x0: 0, x1: 1 }),
});

export function plot(element, traces, layout) {
  const axis = { fixedrange: true, automargin: true, zeroline: false, gridcolor: FAINT };
  const whole = {
    height: HEIGHT, margin: { l: 10, r: 10, t: 6, b: 10 }, showlegend: false,
    font: { family: "system-ui, sans-serif", size: 12, color: INK },
    ...layout,
    xaxis: { ...axis, ...layout.xaxis },
    yaxis: { ...axis, ...layout.yaxis },
  };
  return Plotly.react(element, traces, whole, { displayModeBar: false, responsive: true });
}

function drawEstimates(element, chart, colorOf) {
  const [across, up] = chart.is_list ? ["y", "x"] : ["x", "y"];
  const traces = chart.series.map(({ name, points }, number) => {
    const shift = (SERIES_SPREAD * (number - (chart.series.length - 1) / 2)) / chart.series.length;
    const color = colorOf(name);
    return {
      mode: chart.across ? "lines+markers" : "markers",
      [across]: points.map((_, place) => place + shift),
      [up]: points.map((point) => point.estimate),
      [`error_${up}`]: {
        array: points.map((point) => point.high - point.estimate),
        arrayminus: points.map((point) => point.estimate - point.low),
        width: 0, color,
      },
      marker: { color, size: 7 },
      hovertext: points.map((point, place) => plain(`${chart.labels[place]}: ${point.text}`)),
      hoverinfo: "text",
    };
  });
  const ends = [-0.5, chart.labels.length - 0.5];
  const short = (label) => (label.length > 28 ? `${label.slice(0, 27)}…` : label);
  plot(element, traces, {
    height: chart.is_list ? 40 + ROW_HEIGHT * chart.labels.length : HEIGHT,
    [`${across}axis`]: {
      tickvals: chart.labels.map((_, place) => place), ticktext: chart.labels.map(short).map(plain),
      range: chart.is_list ? ends.reverse() : ends, showgrid: false,
      title: { text: plain(chart.across ?? "") },
    },
    [`${up}axis`]: { tickformat: chart.share ? ".1~%" : "", range: chart.range },
    shapes: typeof chart.line === "number" ? [lineAt(up, chart.line)] : [],
  });
}

function drawHistograms(element, chart, colorOf) {
  const traces = chart.histograms.map(({ name, counts }) => ({
    type: "histogram", histfunc: "sum", histnorm: "probability", xbins: { size: 1 },
    x: counts.map(([value]) => value),
    y: counts.map(([, count]) => count),
    marker: { color: colorOf(name) }, opacity: 0.65,
    hovertemplate: "%{x}: %{y:.1%}<extra></extra>",
  }));
  plot(element, traces, { barmode: "overlay", xaxis: { showgrid: false }, yaxis: { tickformat: ".1~%" } });
}

const inWords = ({ title, labels, series = [] }) =>
  [title, ...series.map(({ name, points }) =>
    `${name}: ${points.map((point, place) => `${labels[place]} ${point.text}`).join(", ")}`)].join(". ");

/** Makes `container` hold these charts. Those that it has already are drawn over. */
export function showCharts(container, charts, colorOf = () => PALETTE[0]) {
  const names = JSON.stringify(charts.map((chart) => chart.name));
  if (container.dataset.shown !== names) {
    container.dataset.shown = names;
    container.querySelectorAll("[role=img]").forEach((element) => Plotly.purge(element));
    container.replaceChildren(...charts.map(() => make("div", {}, make("h3"), make("div", { role: "img" }))));
  }
  charts.forEach((chart, place) => {
    const [heading, element] = container.children[place].children;
    heading.textContent = chart.title;
    element.ariaLabel = inWords(chart);
    (chart.histograms ? drawHistograms : drawEstimates)(element, chart, colorOf);
  });
}
