// On a page, each map is a picture until its viewer replaces it, and the text beneath it follows the plane.

const viewers = new Map();
for (const figure of document.querySelectorAll("figure.map")) {
  const picture = figure.querySelector("img");
  const root = figure.insertBefore(document.createElement("div"), picture);
  root.addEventListener("planechange", ({ detail }) => {
    figure.querySelectorAll(".plane").forEach((text, index) => (text.hidden = index !== detail));
  });
  viewers.set(figure.id, new MapViewer(root, JSON.parse(figure.querySelector("script").textContent)));
  picture.remove();
}

document.addEventListener("click", ({ target }) => {
  const link = target.closest("a[data-points]");
  const viewer = viewers.get(link?.getAttribute("href").slice(1));
  if (!viewer) return;
  for (let fold = viewer.root; (fold = fold.parentElement.closest("details"));) fold.open = true;
  viewer.showPlane(0);
  viewer.highlight(JSON.parse(link.dataset.points));
});

window.MapViewer = MapViewer;
