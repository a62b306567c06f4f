// The component: `new MapViewer(element, data)` fills an element with a map and its controls.
// It raises "planechange", "pointchoose" and "labelmove" on the element, and offers `showPlane(index)` and
// `highlight(keys)`.

// A layout is shown at no less than this share of its size, to keep its text legible, and at no more than the next.
const LEAST_FIT = 0.85;
const MOST_FIT = 1.3;
function add(parent, name, properties = {}, attributes = {}) {
  const node = parent.appendChild(Object.assign(document.createElement(name), properties));
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  return node;
}

function putOver(node, box) {
  node.hidden = !box;
  if (box)
    Object.assign(node.style, Object.fromEntries(Object.entries(box).map(([key, value]) => [key, `${value}px`])));
}

function detailOf([name, word, ...rows], sentences) {
  const [[context], key, facts, quotes] = rows.map((places) => places.map((place) => sentences[place]));
  return { name, word, context, key, facts, quotes };
}

class MapViewer {
  constructor(root, data) {
    data = { ...data, points: data.points.map((row) => detailOf(row, data.sentences)) };
    Object.assign(this, { root, data, planeIndex: 0, isPrinting: false, select: () => null });
    root.classList.add("map-viewer");
    this.buildTools();
    const scene = add(root, "div", { className: "map-scene" });
    const keys = this.say(
      "Arrow keys or Enter go from point to point, Shift and an arrow moves a label, plus and minus zoom, and 0 resets.",
    );
    const name = { role: "application", "aria-roledescription": this.say("map"), "aria-label": `${data.title}. ${keys}` };
    this.stage = add(scene, "div", { className: "map-stage", tabIndex: 0 }, name);
    this.svg = this.stage.appendChild(shape(null, "svg"));
    this.ring = add(this.stage, "i", { className: "map-ring" });
    this.handle = add(this.stage, "i", { className: "map-handle" });
    this.card = add(add(scene, "div", { className: "map-told" }, { "aria-live": "polite" }), "div", {
      className: "map-card",
    });
    this.legend = add(root, "ul", { className: "map-legend" });
    this.notes = add(root, "p", { className: "map-notes" });
    const foot = add(root, "p", { className: "map-notes" });
    this.status = add(foot, "span", { className: "map-status" }, { role: "status" });
    const touch = this.say("Tap a label for more. Pinch to zoom.");
    const mouse = this.say("Click a label for more, or drag it. Double-click to zoom in.");
    if (data.points.length)
      add(foot, "span", {
        className: "map-hint",
        textContent: ` ${matchMedia("(pointer: coarse)").matches ? touch : mouse}`,
      });
    followPointers(this);
    followKeys(this);
    this.showPlane(0);
    new ResizeObserver(() => requestAnimationFrame(() => this.fit())).observe(root);
    for (const name of ["beforeprint", "afterprint"]) {
      addEventListener(name, () => {
        this.isPrinting = name === "beforeprint";
        this.fit();
      });
    }
  }

  /** A message in the report's language. Each is listed in chimap/plot/web.py. */
  say(message, values = {}) {
    return (this.data.words[message] ?? message).replace(/\{(\w+)\}/g, (_, name) => values[name]);
  }

  buildTools() {
    const tools = add(this.root, "div", { className: "map-tools" });
    if (this.data.planes.length > 1) {
      const axes = this.say("Axes");
      this.choice = add(add(tools, "label", { textContent: `${axes} ` }), "select", {}, { "aria-label": axes });
      for (const plane of this.data.planes) add(this.choice, "option", { textContent: plane.name });
      this.choice.onchange = () => this.showPlane(this.choice.selectedIndex);
    }
    const [placeholder, label] = this.data.points.some((point) => point.word)
      ? [this.say("Find a word"), this.say("Find a word on the map")]
      : [this.say("Find a label"), this.say("Find a label on the map")];
    this.field = add(
      tools,
      "input",
      { type: "search", placeholder, hidden: !this.data.points.length },
      { "aria-label": label },
    );
    this.field.oninput = () => this.search();
    this.field.addEventListener(
      "keydown",
      ({ key }) => key === "Enter" && this.chooseNext([...(this.view.matches ?? [])]),
    );
    const buttons = add(tools, "span");
    const button = (textContent, name, onclick) =>
      add(buttons, "button", { type: "button", textContent, title: name, onclick }, { "aria-label": name });
    this.plus = button("+", this.say("Zoom in"), () => this.zoomIn());
    this.minus = button("−", this.say("Zoom out"), () => this.zoomOut());
    button(this.say("Reset"), this.say("Reset the map"), () => this.reset());
    for (const format of ["PNG", "SVG"])
      button(`↓ ${format}`, this.say("Save as {format}", { format }), () => this.save(format.toLowerCase()));
  }

  get layoutIndex() {
    const room = this.isPrinting || !this.root.clientWidth ? Infinity : this.root.clientWidth;
    return Math.max(
      0,
      this.data.planes[0].layouts.findLastIndex((layout) => LEAST_FIT * layout.size[0] <= room),
    );
  }

  fit() {
    if (this.view.layout === this.view.plane.layouts[this.layoutIndex]) this.tell();
    else this.showPlane(this.planeIndex);
  }

  showPlane(index) {
    this.planeIndex = index;
    this.view = new View(this.data, index, this.layoutIndex);
    this.view.matches = this.select(this.view);
    if (this.choice) this.choice.selectedIndex = index;
    const isWidest = this.view.layout === this.view.plane.layouts.at(-1);
    this.stage.style.maxWidth = `${this.view.layout.size[0] * (isWidest && this.view.layout.size[0] < 700 ? 1 : MOST_FIT)}px`;
    this.legend.replaceChildren();
    for (const [name, look] of this.view.plane.legend) {
      const entry = add(this.legend, "li");
      legendMarker(
        shape(entry, "svg", { viewBox: "-8 -7 16 14", "aria-hidden": "true" }),
        this.data.looks[look],
        [0, 0],
      );
      add(entry, "bdi", { textContent: name });
    }
    this.notes.textContent = this.view.plane.notes.join(" ");
    this.redraw();
    this.raise("planechange", index);
  }

  raise(name, detail) {
    this.root.dispatchEvent(new CustomEvent(name, { detail, bubbles: true }));
  }

  /** Bring out the points of some keys, given as [question, item, answer]. */
  highlight(keys) {
    this.field.value = "";
    this.mark((view) => (view.withKeys(keys).length ? new Set(view.withKeys(keys)) : null));
  }

  search() {
    const text = this.field.value.trim();
    this.mark((view) => (text ? new Set(view.search(text)) : null));
  }

  mark(select) {
    const { view } = this;
    this.select = select;
    view.matches = select(view);
    const matches = [...(view.matches ?? [])];
    if (matches.length > 1 && !matches.every((point) => view.isInFrame(point))) view.zoomAt(0, [0, 0]);
    this.choose(matches.length === 1 ? matches[0] : null);
  }

  choose(point) {
    const { view } = this;
    view.chosen = point;
    if (point && !view.isInFrame(point)) view.lookAt(point.at);
    this.redraw();
  }

  /** Close the card, and drop the marks that a link made. Those of a search stay as long as its text. */
  dismiss() {
    if (this.field.value) this.choose(null);
    else this.highlight([]);
  }

  chooseNext(points) {
    this.choose(points[(points.indexOf(this.view.chosen) + 1) % points.length] ?? null);
  }

  hover(point) {
    if (point === this.hovered) return;
    this.hovered = point;
    this.stage.classList.toggle("is-over-point", Boolean(point));
    this.tell();
  }

  moveLabel(point, right, down) {
    const { view } = this;
    const [box, at] = [this.labels.find((label) => label.point === point), view.place(point.at)];
    if (!box) return;
    const moved = { ...box, x: box.x + right, y: box.y + down };
    view.slideIn(moved);
    point.moved = [moved.x - at[0], moved.y - at[1]];
  }

  zoomIn() {
    this.view.zoomIn();
    this.redraw();
  }

  zoomOut() {
    this.view.zoomAt(1 / 2, [this.view.width / 2, this.view.height / 2]);
    this.redraw();
  }

  reset() {
    this.view.reset();
    this.highlight([]);
  }

  save(format) {
    const stem =
      this.data.title
        .toLowerCase()
        .match(/[\p{L}\p{M}\p{N}]+/gu)
        ?.join("-")
        .slice(0, 48) ?? "map";
    const name = `${stem}-axes-${this.view.plane.name.match(/\d+/g).join("-")}`;
    return save(draw(this.view, this.labels, this.tally()), name, format);
  }

  /** Where an event is, in the map's own pixels. */
  pixel(event) {
    const { left, top, width } = this.svg.querySelector(".map-border").getBoundingClientRect();
    return [event.clientX - left, event.clientY - top].map((value) => (value * this.view.width) / width);
  }

  tally() {
    const seen = this.view.points.filter((point) => this.view.isInFrame(point)).length;
    const [missing, beyond] = [seen - this.labels.length, this.view.points.length - seen];
    const parts = [
      missing === 1 && this.say("1 of {total} points is unlabelled.", { total: seen }),
      missing > 1 && this.say("{count} of {total} points are unlabelled.", { count: missing, total: seen }),
      beyond === 1 && this.say("1 more lies beyond the frame."),
      beyond > 1 && this.say("{count} more lie beyond the frame.", { count: beyond }),
    ];
    return parts.filter(Boolean).join(" ");
  }

  redraw() {
    const { view } = this;
    this.hovered = undefined;
    this.labels = view.labels();
    const svg = draw(view, this.labels);
    this.svg.replaceWith(svg);
    this.svg = svg;
    this.stage.classList.toggle("is-zoomed", !view.isWhole);
    this.plus.setAttribute("aria-disabled", view.zoom >= view.deepest);
    this.minus.setAttribute("aria-disabled", view.isWhole);
    const count = view.matches?.size;
    const marked = count === 1 ? this.say("1 point is marked.") : this.say("{count} points are marked.", { count });
    const found = count ? marked : this.say("Nothing on this map matches.");
    const status = view.matches ? found : this.tally();
    if (status !== this.status.textContent) this.status.textContent = status;
    this.tell();
  }

  /** Ring the point in hand, and put its card beside it. */
  tell() {
    const { view, card } = this;
    const point = this.hovered ?? view.chosen;
    const { x, y, width } = this.svg.viewBox.baseVal;
    const factor = this.stage.clientWidth / width;
    const onStage = (box) =>
      box && {
        left: (box.x - box.width / 2 - x) * factor,
        top: (box.y - box.height / 2 - y) * factor,
        width: box.width * factor,
        height: box.height * factor,
      };
    const at = point && view.isInFrame(point) && view.place(point.at);
    const ring = onStage(at && { x: at[0], y: at[1], width: 18, height: 18 });
    putOver(this.ring, ring);
    putOver(this.handle, onStage(this.labels.find((box) => box.point === view.chosen)));
    const isChosen = point === view.chosen;
    card.hidden = !point;
    if (point !== this.cardPoint || isChosen !== card.classList.contains("is-chosen")) this.fillCard(point, isChosen);
    if (!ring) return;
    // The card lies towards the middle, clear of the point and its label.
    const label = onStage(this.labels.find((box) => box.point === point)) ?? ring;
    const top = Math.min(ring.top, label.top) - 6;
    const bottom = Math.max(ring.top + ring.height, label.top + label.height) + 6;
    const isAbove = top > card.offsetHeight && bottom + card.offsetHeight > this.stage.clientHeight;
    card.style.left = `${clamp(ring.left - 30, 0, Math.max(0, card.parentElement.clientWidth - card.offsetWidth))}px`;
    card.style.top = `${isAbove ? top - card.offsetHeight : bottom}px`;
  }

  fillCard(point, isChosen) {
    const { card } = this;
    this.cardPoint = point;
    card.classList.toggle("is-chosen", isChosen);
    card.replaceChildren();
    if (!point) return;
    const { name, word, context, facts, quotes } = point.detail;
    const line = (tag, textContent, className = "") => add(card, tag, { textContent, className, dir: "auto" });
    if (isChosen) {
      const onclick = () => {
        this.dismiss();
        this.stage.focus({ preventScroll: true });
      };
      add(card, "button", { type: "button", textContent: "×", onclick }, { "aria-label": this.say("Close") });
    }
    if (context) line("p", context, "map-context");
    line("p", name, "map-name");
    for (const fact of facts) line("p", fact);
    for (const quote of isChosen ? quotes : []) line("blockquote", quote);
    if (!isChosen && quotes.length) line("p", this.say("Click to read answers that use it."), "map-context");
    if (isChosen && word && !quotes.length) line("p", this.say("No answer that uses it can be quoted."), "map-context");
    if (isChosen) this.raise("pointchoose", point);
  }
}
