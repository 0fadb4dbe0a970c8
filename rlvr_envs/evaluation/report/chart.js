const COLORS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#999999"];
const BOX = { width: 520, height: 290, left: 56, right: 505, top: 12, bottom: 246 };
// A tie goes to the even digit, as it does in the terminal's tables.
const inPercent = (value) => (100 * value - ((100 * value) % 1 === 0.25 ? 0.01 : 0)).toFixed(1);
const percent = (value) => (value == null ? "–" : `${inPercent(value)}%`);
const rounded = (value) => String(Number(value.toPrecision(4)));
const extent = (values) => values.reduce(([a, b], value) => [Math.min(a, value), Math.max(b, value)], [Infinity, -Infinity]);

function ticks([low, high], smallest) {
  const rough = (high - low || Math.abs(high) || 1) / 9;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(smallest, power * [1, 2, 5, 10].find((factor) => factor * power >= rough));
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, at) => (first + at) * step);
}

// Each line has a name, a color, points of {x, y, interval}, and may be dashed.
function chart(title, xLabel, lines, { shares = true, logX = false } = {}) {
  lines = lines.filter((line) => line.points.length);
  const points = lines.flatMap((line) => line.points);
  if (!points.length) return null;
  const xs = points.map((point) => point.x);
  const xTicks = logX ? distinct(xs) : ticks(extent(xs), 1);
  const yTicks = shares ? [0, 0.25, 0.5, 0.75, 1] : ticks(extent([0, ...points.map((point) => point.y)]), 0);
  const scale = (marks, from, to, warp) => {
    const [low, high] = extent(marks.map((mark) => warp(mark)));
    return (value) => from + (to - from) * (high > low ? (warp(value) - low) / (high - low) : 0.5);
  };
  const x = scale(xTicks, BOX.left + 12, BOX.right - 12, logX ? Math.log2 : Number);
  const y = scale(yTicks, BOX.bottom, BOX.top, Number);
  const shown = shares ? percent : rounded;

  const drawn = ({ name, color, dashed, points }, order) => {
    // Side by side, so that intervals do not hide each other.
    const at = (point) => x(point.x) + (point.interval ? 2 * (order - (lines.length - 1) / 2) : 0);
    const path = points.map((point) => `${at(point)},${y(point.y)}`).join(" ");
    const bar = (point) => svg("line", { x1: at(point), x2: at(point), y1: y(point.interval[0]), y2: y(point.interval[1]) });
    const dot = (point) =>
      svg(
        "circle",
        { cx: at(point), cy: y(point.y), r: 3, fill: dashed ? "Canvas" : color },
        svg("title", {}, `${name}, ${xLabel} ${point.x}: ${shown(point.y)}`),
      );
    return svg(
      "g",
      { stroke: color },
      svg("polyline", { points: path, fill: "none", "stroke-width": 1.8, "stroke-dasharray": dashed ? "5 4" : "none" }),
      points.filter((point) => point.interval).map(bar),
      points.length <= 60 && points.map(dot),
    );
  };
  const key = ({ name, color, dashed }) => {
    const mark = html("b", {}, dashed ? "╌ " : "━ ");
    mark.style.color = color;
    return html("span", {}, mark, name);
  };
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${BOX.width} ${BOX.height}`, role: "img", "aria-label": title },
    yTicks.map((tick) => [
      svg("line", { class: "grid", x1: BOX.left, x2: BOX.right, y1: y(tick), y2: y(tick) }),
      svg("text", { x: BOX.left - 6, y: y(tick) + 4, "text-anchor": "end" }, shares ? `${100 * tick}%` : rounded(tick)),
    ]),
    xTicks.map((tick) => svg("text", { x: x(tick), y: BOX.bottom + 18, "text-anchor": "middle" }, tick)),
    svg("text", { x: (BOX.left + BOX.right) / 2, y: BOX.height - 6, "text-anchor": "middle" }, xLabel),
    lines.map(drawn),
  );
  return html("figure", {}, html("figcaption", {}, title), picture, html("div", { class: "legend" }, lines.map(key)));
}
