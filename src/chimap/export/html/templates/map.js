// Each map is a picture until it nears the screen, and stays one on paper and where scripts do not run.
"use strict";

function enliven(figure) {
  const views = JSON.parse(figure.querySelector("script").textContent);
  const frame = figure.querySelector(".live");
  const plot = frame.firstElementChild;
  const choice = figure.querySelector("select");
  const touch = matchMedia("(pointer: coarse)").matches;
  let drawnFor = 0;

  async function draw() {
    drawnFor = figure.clientWidth;
    const [narrow, wide] = views[choice.selectedIndex];
    // Labels were placed for two widths: take the nearer, and scale it to the room.
    const { data, layout } = structuredClone(drawnFor < 0.75 * wide.layout.width ? narrow : wide);
    const scale = Math.min(drawnFor / layout.width, 1.4);
    plot.style.cssText = `width:${layout.width}px;transform:scale(${scale})`;
    frame.style.height = `${layout.height * scale}px`;
    figure.classList.add("is-live");
    figure.querySelectorAll(".plane").forEach((text, place) => (text.hidden = place !== choice.selectedIndex));
    // A finger on the map must scroll the page, until the reader zooms in.
    layout.dragmode = touch ? false : "zoom";
    await Plotly.newPlot(plot, data, layout, { displayModeBar: false, showTips: false, showAxisDragHandles: false });
  }

  function zoom(factor) {
    if (!factor) return draw();
    const around = ([low, high]) => [-1, 1].map((side) => (low + high + side * factor * (high - low)) / 2);
    const { xaxis, yaxis } = plot.layout;
    Plotly.relayout(plot, { "xaxis.range": around(xaxis.range), "yaxis.range": around(yaxis.range), dragmode: "pan" });
  }

  choice.addEventListener("change", draw);
  for (const button of figure.querySelectorAll("button")) {
    button.addEventListener("click", () => zoom(Number(button.dataset.zoom)));
  }
  addEventListener("resize", () => figure.clientWidth && figure.clientWidth !== drawnFor && draw());
  draw();
}

const nearScreen = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting && target.clientWidth) {
        nearScreen.unobserve(target);
        enliven(target);
      }
    }
  },
  { rootMargin: "600px" },
);
for (const figure of document.querySelectorAll("figure.map")) {
  figure.querySelector(".tools").hidden = false;
  nearScreen.observe(figure);
}
