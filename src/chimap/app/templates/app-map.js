// The report's viewer, with what only the app can do: keep a dragged label, and act on a point.

let lastViewer = null;

function showMap(root) {
  const { place, passable } = root.closest("#map").dataset;
  const [earlier, viewer] = [lastViewer, new MapViewer(root, JSON.parse(root.dataset.map))];
  lastViewer = Object.assign(viewer, { place });
  delete root.dataset.map;

  // The whole map should be in sight, as long as its text stays legible.
  const fit = () => {
    const { width, height } = viewer.svg.viewBox.baseVal;
    const scale = Math.min(Math.max((innerHeight - 225) / height, 0.85), 1.5);
    viewer.stage.style.maxWidth = "";
    viewer.stage.parentElement.style.maxWidth = `${scale * width}px`;
  };
  fit();
  onresize = fit;
  root.addEventListener("planechange", fit);

  root.addEventListener("labelmove", ({ detail: point }) => {
    const { plane, layout, points } = viewer.view;
    // So that it stays when the plane is shown again.
    layout.labels.find(([index]) => points[index] === point)?.splice(2, 2, ...point.moved);
    const moved = { point: [...point.detail.key, point.detail.name], right: point.moved[0], up: -point.moved[1] };
    edit("move_label", { place, axes: plane.name.split(" and "), ...moved }, { silent: true });
  });

  root.addEventListener("pointchoose", ({ detail: { detail } }) => {
    const [question, , answer] = detail.key;
    const act = (textContent, onclick) =>
      viewer.card.append(element("button", { className: "act", textContent, onclick }));
    const table = document.getElementById("point");
    if (table && (question || table.firstChild) && !detail.word) {
      if (question) fill(table, `point?${new URLSearchParams({ question, map: Number(place) + 1 })}`);
      act("See its table", () => table.scrollIntoView({ behavior: "smooth", block: "center" }));
    }
    if (answer && JSON.parse(passable).includes(question)) {
      act("Make passive", () => edit("set_passive", { place, point: detail.key }));
    }
  });

  if (earlier?.place !== place) return;
  const plane = viewer.data.planes.findIndex(({ name }) => name === earlier.view.plane.name);
  if (plane > 0 && earlier.planeIndex > 0) viewer.showPlane(plane);
  const chosen = earlier.view.chosen?.detail;
  const twin = viewer.view.points.find(({ detail }) => detail.name === chosen?.name && `${detail.key}` === `${chosen.key}`);
  if (twin) viewer.choose(twin);
}
