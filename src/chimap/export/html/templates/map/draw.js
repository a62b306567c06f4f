// A View as SVG. All paint is in attributes, so that the drawing can be saved as it is.

const ANCHORS = { left: "start", center: "middle", right: "end" };
const LEADER_FROM = 10;
const DIMMED = 0.25;

const polygon = (radii, turn = 0) =>
  `M${radii
    .map((radius, n) => {
      const angle = 2 * Math.PI * (n / radii.length + turn);
      return [radius * Math.sin(angle), -radius * Math.cos(angle)].map((value) => value.toFixed(2));
    })
    .join("L")}Z`;
const CROSS = "M-1.6-4.6h3.2v3h3v3.2h-3v3h-3.2v-3h-3v-3.2h3Z";
// Outlines that look as large as a circle 8 pixels wide.
const SHAPES = {
  circle: "M4 0A4 4 0 1 0-4 0A4 4 0 1 0 4 0Z",
  "triangle-up": polygon([5.4, 5.4, 5.4]),
  square: polygon([5, 5, 5, 5], 1 / 8),
  diamond: polygon([5, 5, 5, 5]),
  "triangle-down": polygon([5.4, 5.4, 5.4], 1 / 2),
  cross: CROSS,
  x: CROSS,
  star: polygon(Array.from({ length: 10 }, (_, n) => (n % 2 ? 2.5 : 6))),
  pentagon: polygon(Array(5).fill(4.7)),
  arrow: "M0 0L-9-3.4L-7.6 0L-9 3.4Z",
};

function shape(parent, name, attributes = {}) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) {
    node.setAttribute(key, typeof value === "number" ? Number(value.toFixed(2)) : value);
  }
  parent?.append(node);
  return node;
}

const pairs = (values) => Array.from({ length: values.length / 2 }, (_, n) => values.slice(2 * n, 2 * n + 2));
const spelt = (places) => places.map((place) => place.map((value) => value.toFixed(1))).join(" ");

function marker(parent, look, at, { size = 8, opacity = 1, angle = 0 } = {}) {
  const turn = look.shape === "x" ? 45 : angle;
  const transform = `translate(${spelt([at])}) rotate(${turn.toFixed(1)}) scale(${(size / 8) * (look.hollow ? 0.85 : 1)})`;
  const paint = look.hollow ? { fill: "#fff", stroke: look.colour, "stroke-width": 1.5 } : { fill: look.colour };
  return shape(parent, "path", { d: SHAPES[look.shape], transform, opacity, ...paint });
}

function legendMarker(parent, look, [x, y]) {
  if (look.shape === "arrow")
    shape(parent, "path", { d: `M${x - 7} ${y}h8`, stroke: look.colour, "stroke-width": 1.3 });
  marker(parent, look, [x + 7 * (look.shape === "arrow"), y]);
}

/** Lines of text whose middle is at y. */
function lines(parent, text, x, y, size, leading, attributes) {
  const node = shape(parent, "text", { "font-size": size, ...attributes });
  const all = text.split("\n");
  all.forEach((line, n) => {
    const tspan = shape(node, "tspan", { x, y: y + size * (leading * (n - (all.length - 1) / 2) + 0.35) });
    tspan.textContent = line + (n + 1 < all.length ? " " : "");
  });
  return node;
}

function drawGrid(sheet, frame, view) {
  const { theme } = view.data;
  const origin = view.place([0, 0]);
  const step = view.layout.step * view.scale;
  [view.width, view.height].forEach((size, side) => {
    for (let n = Math.ceil(-origin[side] / step); origin[side] + n * step < size; n++) {
      const at = (origin[side] + n * step).toFixed(1);
      shape(frame, "path", {
        d: side ? `M0 ${at}H${view.width}` : `M${at} 0V${view.height}`,
        stroke: n ? theme.grid : theme.axis,
      });
      if (!view.layout.ticks) continue;
      const value = Number(((side ? -n : n) * view.layout.step * view.plane.unit).toPrecision(6));
      const [x, y] = side ? [-5, Number(at)] : [Number(at), view.height + 12];
      lines(sheet, String(value).replace("-", "−").replace(".", (0.5).toLocaleString(view.data.language)[1]), x, y, 11, 1, {
        fill: theme.muted,
        "text-anchor": side ? "end" : "middle",
      });
    }
  });
}

function drawLines(frame, view) {
  const circle = Array.from({ length: 48 }, (_, n) => [Math.cos((n * Math.PI) / 24), Math.sin((n * Math.PI) / 24)]);
  for (const line of view.layout.lines) {
    const [a, b, centre] = pairs(line.ellipse ?? []);
    const vertices = centre
      ? circle.map(([u, v]) => centre.map((value, side) => value + u * a[side] + v * b[side]))
      : pairs(line.xy);
    shape(frame, centre ? "polygon" : "polyline", {
      points: spelt(vertices.map((at) => view.place(at))),
      fill: centre ? line.colour : "none",
      "fill-opacity": line.fill ?? 0,
      stroke: line.colour,
      "stroke-width": line.width,
      "stroke-opacity": line.opacity * (view.matches ? 2 * DIMMED : 1),
    });
  }
}

function drawPoints(frame, view, labels) {
  for (const { look, xy, ...style } of view.layout.dots) {
    for (const at of pairs(xy)) marker(frame, view.data.looks[look], view.place(at), style);
  }
  const named = new Set(labels.map((label) => label.point));
  const origin = view.place([0, 0]);
  for (const point of [...view.points].sort((a, b) => named.has(a) - named.has(b))) {
    const [at, isArrow] = [view.place(point.at), point.look.shape === "arrow"];
    const isBold = view.matches ? view.matches.has(point) : named.has(point);
    const style = isBold ? { size: 8, opacity: 1 } : { size: isArrow ? 8 : 5.5, opacity: view.matches ? DIMMED : 0.5 };
    if (isArrow) {
      style.angle = (Math.atan2(point.at[1], point.at[0]) * 180) / Math.PI;
      shape(frame, "polyline", {
        points: spelt([origin, at]),
        stroke: point.look.colour,
        "stroke-width": 1.2,
        opacity: 0.8 * style.opacity,
      });
    }
    if (view.isInFrame(point)) marker(frame, point.look, at, style).setAttribute("class", "map-point");
  }
}

function drawLabel(frame, view, box) {
  const { point, width, height } = box;
  const opacity = !view.matches || view.matches.has(point) || point === view.chosen ? 1 : DIMMED;
  const at = view.place(point.at);
  const reach = towards(box, ...at);
  if (Math.hypot(...reach) > LEADER_FROM) {
    const tip = at.map((value, side) => value + reach[side]);
    shape(frame, "polyline", {
      points: spelt([at, tip]),
      stroke: point.look.text,
      "stroke-width": 0.7,
      opacity: 0.6 * opacity,
    });
  }
  const label = shape(frame, "g", { class: "map-label", opacity });
  shape(label, "rect", { x: box.x - width / 2, y: box.y - height / 2, width, height, fill: "#fff", opacity: 0.6 });
  // Several lines are flush on the side of their point.
  const side = Math.abs(box.x - at[0]) < 1 ? 0 : Math.sign(box.x - at[0]);
  lines(label, box.text, box.x - side * (width / 2 - 2.5), box.y, box.size, view.data.theme.leading, {
    fill: point.look.text,
    "text-anchor": ["end", "middle", "start"][side + 1],
    ...(box.italic ? { "font-style": "italic" } : {}),
  });
}

/** The map for the page or, given a last line, as a sheet that stands alone: with its title, legend and notes. */
function draw(view, labels, lastLine = null) {
  const { layout, data } = view;
  const [left, top] = layout.frame;
  const isSheet = lastLine !== null;
  const svg = shape(null, "svg", { "font-family": data.theme.font });
  const paper = shape(svg, "rect", { fill: "#fff" });
  const frame = shape(svg, "svg", { class: "map-frame", width: view.width, height: view.height, overflow: "hidden" });
  drawGrid(svg, frame, view);
  drawLines(frame, view);
  drawPoints(frame, view, labels);
  for (const box of labels) drawLabel(frame, view, box);
  shape(svg, "rect", {
    class: "map-border",
    width: view.width,
    height: view.height,
    fill: "none",
    stroke: data.theme.rule,
  });

  let [low, high] = isSheet ? [-top, layout.size[1] - top] : [-2, view.height + 2];
  for (const [text, x, below, size, fill, align, bold, angle, isOfFrame] of layout.captions) {
    if (!isSheet && !isOfFrame) continue;
    const [y, half] = [view.height + below, (size * data.theme.leading * text.split("\n").length) / 2 + 2];
    const style = {
      class: "map-caption",
      fill,
      "text-anchor": ANCHORS[align],
      "font-weight": bold ? "bold" : "normal",
    };
    lines(
      svg,
      text,
      x,
      y,
      size,
      data.theme.leading,
      angle ? { ...style, transform: `rotate(${-angle} ${x} ${y})` } : style,
    );
    [low, high] = [Math.min(low, y - half), Math.max(high, y + half)];
  }
  if (isSheet) {
    for (const [look, x, below] of layout.legend) legendMarker(svg, data.looks[look], [x, view.height + below]);
    const bottom = Math.max(
      view.height,
      ...layout.captions.map(
        ([text, , below, size]) => view.height + below + (size * data.theme.leading * text.split("\n").length) / 2,
      ),
    );
    lines(svg, lastLine, 0, bottom + 11, 11, 1, { fill: data.theme.muted });
    high = bottom + (lastLine ? 26 : 8);
  }
  const box = { x: -left, y: Math.floor(low), width: layout.size[0], height: Math.ceil(high - low) };
  for (const [key, value] of Object.entries(box)) paper.setAttribute(key, value);
  svg.setAttribute("viewBox", Object.values(box).join(" "));
  svg.setAttribute("width", box.width);
  svg.setAttribute("height", box.height);
  return svg;
}

/** Hand the reader a drawing as a file. A PNG has two pixels for each of the map's, or more if it is narrow. */
async function save(svg, name, format) {
  const text = new XMLSerializer().serializeToString(svg);
  let file = new Blob([text], { type: "image/svg+xml" });
  if (format === "png") {
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(text)}`;
    await image.decode();
    const factor = Math.max(2, Math.floor(1400 / image.width));
    const canvas = Object.assign(document.createElement("canvas"), {
      width: factor * image.width,
      height: factor * image.height,
    });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    file = await new Promise((resolve) => canvas.toBlob(resolve));
  }
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(file),
    download: `${name}.${format}`,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
