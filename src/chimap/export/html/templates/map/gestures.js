// The mouse, fingers and keys on a viewer's stage. The page keeps the wheel and every upward or downward swipe.

const STILL = { mouse: 3, other: 8 };
const TOLERANCE = { mouse: 6, other: 16 };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NUDGE = 6;

function followPointers(viewer) {
  const { stage } = viewer;
  const pressed = new Map();
  let press = null;
  const kind = (event) => (event.pointerType === "mouse" ? "mouse" : "other");
  const found = (event) => viewer.view.find(viewer.labels, viewer.pixel(event), TOLERANCE[kind(event)]);
  const spread = () => {
    const [a, b = a] = pressed.values();
    return { middle: a.map((value, side) => (value + b[side]) / 2), gap: Math.hypot(a[0] - b[0], a[1] - b[1]) };
  };

  stage.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    stage.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, viewer.pixel(event));
    const { point, box } = found(event);
    // A finger moves only the label that it has tapped, or else the page could not be scrolled over labels.
    const dragged = box && (kind(event) === "mouse" || point === viewer.view.chosen) ? point : null;
    press = pressed.size === 1 ? { point, dragged, start: viewer.pixel(event) } : { hasMoved: true };
  });

  stage.addEventListener("pointermove", (event) => {
    if (!pressed.has(event.pointerId)) return kind(event) === "mouse" && viewer.hover(found(event).point);
    const at = viewer.pixel(event);
    press.hasMoved ||= Math.hypot(at[0] - press.start[0], at[1] - press.start[1]) > STILL[kind(event)];
    if (!press.hasMoved) return;
    const before = spread();
    pressed.set(event.pointerId, at);
    const after = spread();
    const [right, down] = after.middle.map((value, side) => value - before.middle[side]);
    if (press.dragged) viewer.moveLabel(press.dragged, right, down);
    else viewer.view.pan(right, down);
    if (before.gap && after.gap) viewer.view.zoomAt(after.gap / before.gap, after.middle);
    viewer.redraw();
  });

  stage.addEventListener("pointerup", (event) => {
    if (!pressed.delete(event.pointerId)) return;
    if (press.hasMoved) return press.dragged?.moved && viewer.raise("labelmove", press.dragged);
    if (press.point) viewer.choose(press.point);
    else viewer.dismiss();
  });
  stage.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  stage.addEventListener("pointerleave", () => viewer.hover());

  const zoomAt = (event, factor) => {
    event.preventDefault();
    viewer.view.zoomAt(factor, viewer.pixel(event));
    viewer.redraw();
  };
  stage.addEventListener("dblclick", (event) => zoomAt(event, 2));
  // A pinch on a trackpad arrives as the wheel with Ctrl.
  const onWheel = (event) =>
    (event.ctrlKey || event.metaKey) && zoomAt(event, 2 ** clamp(-event.deltaY / 100, -0.5, 0.5));
  stage.addEventListener("wheel", onWheel, { passive: false });
}

function followKeys(viewer) {
  const commands = { "+": "zoomIn", "=": "zoomIn", "-": "zoomOut", 0: "reset" };
  viewer.stage.addEventListener("keydown", (event) => {
    const { view } = viewer;
    const arrow = ARROWS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow && event.shiftKey && view.chosen) {
      viewer.moveLabel(view.chosen, ...arrow.map((value) => NUDGE * value));
      viewer.redraw();
    } else if (arrow) viewer.choose(view.neighbour(arrow) ?? null);
    else if (event.key === "Enter") viewer.chooseNext(view.points);
    else if (event.key in commands) viewer[commands[event.key]]();
    else return;
    event.preventDefault();
  });
  viewer.stage.addEventListener("keyup", ({ key, shiftKey }) => {
    if (key in ARROWS && shiftKey && viewer.view.chosen?.moved) viewer.raise("labelmove", viewer.view.chosen);
  });
  viewer.root.addEventListener("keydown", (event) => event.key === "Escape" && viewer.dismiss());
}
