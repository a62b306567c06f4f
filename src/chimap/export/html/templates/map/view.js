// What is on show: a plane, its layout, the zoom and the labels. Every place comes from chimap/plot/web.py.

const LEAST_DEEPEST_ZOOM = 4;
const DEEPEST_ZOOM = 32;
const EDGE = 70;
const MARKER = 4;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/\s+/g, " ").toLowerCase();
const overlap = (a, b) => 2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;

/** From a place to the nearest place in a box. */
function towards(box, x, y) {
  return [
    clamp(x, box.x - box.width / 2, box.x + box.width / 2) - x,
    clamp(y, box.y - box.height / 2, box.y + box.height / 2) - y,
  ];
}

class View {
  constructor(data, planeIndex, layoutIndex) {
    this.data = data;
    this.plane = data.planes[planeIndex];
    this.layout = this.plane.layouts[layoutIndex];
    [, , this.width, this.height] = this.layout.frame;
    this.points = this.plane.points.map(([detail, look, x, y]) => ({
      detail: data.points[detail],
      look: data.looks[look],
      at: [x, y],
    }));
    const spot = ([, text, right, down, from]) => ({ text: data.texts[text], offset: [right, down], from });
    for (const label of this.layout.labels) this.points[label[0]].overview = spot(label);
    for (const label of this.plane.zoomed) this.points[label[0]].zoomed = spot(label);
    const needed = Math.max(0, ...this.points.map((point) => point.zoomed.from)) / this.layout.scale;
    this.deepest = clamp(2 ** Math.ceil(Math.log2(needed)), LEAST_DEEPEST_ZOOM, DEEPEST_ZOOM);
    this.chosen = null;
    this.matches = null;
    this.reset();
  }

  reset() {
    this.zoom = 1;
    this.centre = [...this.layout.centre];
    for (const point of this.points) point.moved = null;
  }

  get scale() {
    return this.layout.scale * this.zoom;
  }

  get isWhole() {
    return this.zoom === 1 && this.centre.every((value, side) => value === this.layout.centre[side]);
  }

  /** Pixels from the frame's top left corner. */
  place([x, y]) {
    return [(x - this.centre[0]) * this.scale + this.width / 2, (y - this.centre[1]) * this.scale + this.height / 2];
  }

  isInFrame(point) {
    const [x, y] = this.place(point.at);
    return x >= 0 && x <= this.width && y >= 0 && y <= this.height;
  }

  /** Look at a place, or as near it as keeps the frame on the map. */
  lookAt(target) {
    this.centre = [this.width, this.height].map((pixels, side) => {
      const [home, values] = [this.layout.centre[side], this.points.map((point) => point.at[side])];
      const [half, reach] = [pixels / 2 / this.scale, (pixels / 2) * (1 / this.layout.scale - 1 / this.scale)];
      const beyond = values.filter((value) => this.zoom > 1 || Math.abs(value - home) > half);
      const margin = half - EDGE / this.scale;
      const low = Math.min(home - reach, ...beyond.map((value) => value + margin));
      return clamp(target[side], low, Math.max(home + reach, ...beyond.map((value) => value - margin)));
    });
  }

  pan(right, down) {
    this.lookAt([this.centre[0] - right / this.scale, this.centre[1] - down / this.scale]);
  }

  /** Zoom, keeping still what lies at some pixel. */
  zoomAt(factor, [x, y]) {
    const before = this.zoom;
    this.zoom = clamp(before * factor, 1, this.deepest);
    const growth = this.zoom / before - 1;
    if (this.zoom === 1) this.centre = [...this.layout.centre];
    else this.pan((this.width / 2 - x) * growth, (this.height / 2 - y) * growth);
  }

  /** Zoom in on the chosen point, or else where most is still unlabelled. */
  zoomIn() {
    if (this.zoom >= this.deepest) return;
    const named = new Set(this.labels().map((label) => label.point));
    const seen = this.points.filter((point) => this.isInFrame(point));
    this.zoomAt(2, [this.width / 2, this.height / 2]);
    const near = (a, b) =>
      [this.width, this.height].every((size, side) => Math.abs(a.at[side] - b.at[side]) * this.scale < 0.4 * size);
    const worth = (a) => seen.reduce((sum, b) => sum + near(a, b) * (named.has(b) ? 1 : 4), 0);
    const worths = seen.map(worth);
    const target = this.chosen ?? seen[worths.indexOf(Math.max(...worths))];
    if (target) this.lookAt(target.at);
  }

  box(point) {
    const spot = (this.zoom < this.data.zoomedFrom && point.overview) || point.zoomed;
    const [text, width, height, size, italic] = spot.text;
    const [[x, y], [right, down]] = [this.place(point.at), point.moved ?? spot.offset];
    return { point, text, width, height, size, italic, x: x + right, y: y + down };
  }

  /** Move a box into the frame, and tell whether it had to move. */
  slideIn(box) {
    const { x, y } = box;
    box.x = clamp(x, box.width / 2, this.width - box.width / 2);
    box.y = clamp(y, box.height / 2, this.height - box.height / 2);
    return box.x !== x || box.y !== y;
  }

  /** The same, by way of the other side of its point, which it would otherwise cover. */
  turnIn(box) {
    const [inside, [x, y]] = [{ ...box }, this.place(box.point.at)];
    if (!this.slideIn(inside)) return false;
    if (Math.hypot(...towards(inside, x, y)) < MARKER && !box.point.moved) {
      if (inside.x !== box.x) box.x = 2 * x - box.x;
      if (inside.y !== box.y) box.y = 2 * y - box.y;
    }
    this.slideIn(box);
    return true;
  }

  /** The labels that have room at this zoom, and those that the reader has asked for. */
  labels() {
    const seen = this.points.filter((point) => this.isInFrame(point));
    const hasRoom = (point) => (this.zoom < this.data.zoomedFrom ? point.overview : point.zoomed.from <= this.scale);
    const isMatch = (point) => this.matches?.has(point);
    const placed = seen.filter((point) => hasRoom(point) || point.moved).map((point) => this.box(point));
    // A label that the frame would cut changes sides, or gives way.
    const boxes = placed.filter(
      (box) => !this.turnIn(box) || !placed.some((other) => other !== box && overlap(box, other)),
    );
    const asked = [];
    for (const point of new Set([this.chosen, ...seen.filter(isMatch)])) {
      if (!point || hasRoom(point) || point.moved || !this.isInFrame(point)) continue;
      const box = this.box(point);
      this.turnIn(box);
      const rivals = [...asked, ...boxes.filter((other) => isMatch(other.point))];
      if (point === this.chosen || !rivals.some((other) => overlap(box, other))) asked.push(box);
    }
    return [...boxes.filter((box) => !asked.some((other) => overlap(box, other))), ...asked];
  }

  /** The point whose label, or else whose marker, is at some pixel. */
  find(labels, [x, y], tolerance) {
    const markers = this.points.filter((point) => this.isInFrame(point));
    const candidates = [
      ...labels.map((box) => [Math.hypot(...towards(box, x, y)), box.point, box]).reverse(),
      ...markers.map((point) => [
        Math.max(0.1, Math.hypot(...this.place(point.at).map((v, side) => v - [x, y][side])) - MARKER),
        point,
      ]),
    ];
    const [distance, point, box] = candidates.reduce((best, next) => (next[0] < best[0] ? next : best), [Infinity]);
    return distance <= tolerance ? { point, box: distance ? null : box } : {};
  }

  /** The nearest point in a direction, for the arrow keys. */
  neighbour([right, down]) {
    if (!this.chosen) return this.points.find((point) => this.isInFrame(point));
    const cost = ({ at }) => {
      const [x, y] = at.map((value, side) => value - this.chosen.at[side]);
      const ahead = x * right + y * down;
      return ahead > 0 ? ahead + 2 * Math.abs(x * down - y * right) : Infinity;
    };
    return this.points.reduce((best, point) => (cost(point) < cost(best) ? point : best), this.chosen);
  }

  /** The points whose wording holds a text. Whole names come first, then names, then questions. */
  search(text) {
    const wanted = folded(text).trim();
    const rank = ({ detail, zoomed }) => {
      const [name, context] = [detail.name, `${zoomed.text[0]} ${detail.context}`].map(folded);
      // Every word has the same question, which would match them all.
      return [name === wanted, name.includes(wanted), !detail.word && context.includes(wanted)].indexOf(true);
    };
    return this.points.filter((point) => rank(point) >= 0).sort((a, b) => rank(a) - rank(b));
  }

  /** The points of some keys. A key without an answer stands for all of them; a table's row has only an answer. */
  withKeys(keys) {
    const same = (a, b) => a[0] === b[0] && (a[1] === b[1] || !a[0]) && (a[2] === b[2] || !a[2] || !b[2]);
    return this.points.filter(({ detail }) => keys.some((key) => same(key, detail.key)));
  }
}
