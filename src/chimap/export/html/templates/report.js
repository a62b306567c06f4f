"use strict";

// A link leads into a fold, or to a question that the search has hidden.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target) return;
  target.hidden = false;
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  return target;
}
addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (link) reveal(link.hash);
}, true);
reveal(location.hash)?.scrollIntoView();

// The contents bar marks the part that is being read.
const parts = [...document.querySelectorAll("nav a")].map((link) => [link, document.querySelector(link.hash)]);
function markPart() {
  const reached = parts.findLast(([, part]) => part.getBoundingClientRect().top < innerHeight / 3) ?? parts[0];
  for (const [link] of parts) link.ariaCurrent = link === reached[0] ? "true" : null;
}
addEventListener("scroll", markPart, { passive: true });
markPart();

const search = document.querySelector(".search");
if (search) {
  const [box, unfold] = search.querySelectorAll("input");
  const questions = [...document.querySelectorAll(".question")];
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const labels = (question) => question.querySelectorAll("h3, .wording, .bars bdi, .matrix th, .groups tbody th");
  let texts;
  search.hidden = false;
  box.addEventListener("input", () => {
    texts ??= questions.map((question) => plain([...labels(question)].map((label) => label.textContent).join(" ")));
    const words = plain(box.value).split(/\s+/).filter(Boolean);
    questions.forEach((question, place) => (question.hidden = !words.every((word) => texts[place].includes(word))));
    const found = questions.filter((question) => !question.hidden).length;
    search.querySelector("output").value = words.length ? search.dataset.found.replace("{count}", found) : "";
    if (search.parentElement.getBoundingClientRect().top < 0) search.parentElement.scrollIntoView();
  });
  unfold.addEventListener("change", () => {
    for (const fold of document.querySelectorAll(".groups")) fold.open = unfold.checked;
  });
}

// Paper cannot be unfolded: open what a reader needs there, and fold it again afterwards.
let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = [...document.querySelectorAll(":is(.facts details, .printed):not([open])")];
  for (const fold of unfolded) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of unfolded) fold.open = false;
});
