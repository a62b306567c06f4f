// The user's place: the focus and the typing across a redraw, and the finding of a question in a long list.

const CONTROLS = "a, button, input, select, summary, textarea";
const isText = (node) => node.matches("input:not([type]), textarea");
const controlsOf = (pane) => [...pane.querySelectorAll(CONTROLS)];

const identity = (node) =>
  [node.localName, node.form?.dataset.edit, node.form?.dataset.fixed, node.name, node.ariaLabel, node.getAttribute("href"),
    node.matches("button, [type=radio], [type=checkbox]") && node.value,
    node.matches("button, summary") && node.textContent,
    isText(node) && [...node.form.elements].filter(({ name }) => name === node.name).indexOf(node)].join();

/** Run a change of the page, and keep the open folds, what is typed and not yet saved, and the focus. */
function keepingPlace(change) {
  const placeOf = (node, pane = node.closest(".pane")) =>
    ({ node, pane: pane.id, name: identity(node), index: controlsOf(pane).indexOf(node), typing: node.dataset.typing });
  const controls = ({ pane }) => controlsOf(document.getElementById(pane) ?? document.createElement("div"));
  const twinOf = (place) => (place.node.isConnected ? place.node : controls(place).find((node) => identity(node) === place.name));

  const { activeElement: focused } = document;
  const focus = focused.matches(`.pane :is(${CONTROLS})`) && placeOf(focused);
  const typed = [...main.querySelectorAll("[data-typing]")].map((node) => placeOf(node));
  const open = [...main.querySelectorAll("details[open][id]:not(#new, #subgroup)")].map((fold) => fold.id);
  // A field that is taken away loses the focus, which must not send it half typed.
  for (const { node } of typed) delete node.dataset.typing;
  change();
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  for (const place of typed) {
    const twin = twinOf(place);
    if (twin && twin !== place.node) twin.value = place.node.value;
    if (twin) twin.dataset.typing = place.typing;
  }
  if (!focus || focused.isConnected) return;
  const twin = twinOf(focus);
  let next = twin ?? controls(focus)[focus.index] ?? controls(focus).at(-1);
  if (!next) return;
  // Tab goes on from the same spot, but a second Enter must not work a control of another kind.
  const isAlike = twin || (next.localName === focused.localName && next.textContent === focused.textContent);
  if (!isAlike || next.disabled) next = Object.assign(next.parentElement, { tabIndex: -1 });
  next = next.closest("details:not([open])")?.firstElementChild ?? next;
  next.focus({ preventScroll: true });
  if (isText(next) && isText(focused)) next.setSelectionRange(focused.selectionStart, focused.selectionEnd);
}

/** A test of whether a node has every word of a text, whatever its case and accents. */
function matcher(text) {
  const plain = (words) => words.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const words = plain(text).split(/\s+/).filter(Boolean);
  return (node) => {
    node.words ??= plain(`${node.textContent} ${node.dataset.words ?? ""}`);
    return words.every((word) => node.words.includes(word));
  };
}

/** The list of questions is one stop for Tab, and the arrows move within it. */
function stopAt(entry = main.querySelector(".entry[aria-current]:not([hidden])") ?? main.querySelector(".entry:not([hidden])")) {
  main.querySelector(".entry[tabindex='0']")?.setAttribute("tabindex", -1);
  entry?.setAttribute("tabindex", 0);
}

function find(box) {
  const [list, matches] = [box.closest("aside"), matcher(box.value)];
  for (const node of list.querySelectorAll(".entry, .eyebrow")) node.hidden = !matches(node);
  list.scrollTop = 0;
  stopAt();
}

/** Beside a long menu, a box that offers the options with the typed words. Enter takes the first. */
function addFinder(select) {
  const box = element("input", { type: "search", placeholder: "Find", ariaLabel: "Find in the list" });
  const found = element("div", { className: "found", onmousedown: (event) => event.preventDefault() });
  const take = ({ value }) => {
    Object.assign(select, { value }).focus();
    box.value = found.textContent = "";
    select.dispatchEvent(new Event("change", { bubbles: true }));
  };
  box.oninput = () => {
    const options = box.value ? [...select.options].filter(matcher(box.value)) : [];
    const offers = options.map((option) => element("button", { type: "button", textContent: option.text, onclick: () => take(option) }));
    found.replaceChildren(...(box.value && !offers.length ? ["Nothing matches."] : offers));
  };
  select.after(box, found);
}

addEventListener("focusin", ({ target }) => target.matches(".entry") && stopAt(target));
addEventListener("keydown", (event) => {
  const { target, key } = event;
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  const list = target.closest(".list, .field:has(.found)");
  const stops = [...(list?.querySelectorAll("[type=search], .entry:not([hidden]), .found button") ?? [])];
  // An arrow on a closed menu would make a change of every option that it passes.
  if (step && target.matches("[data-live] select") && target.showPicker) target.showPicker();
  else if (step && stops.includes(target)) stops[stops.indexOf(target) + step]?.focus();
  else if (key === "Enter" && target === stops[0]) stops[1]?.click();
  else return;
  event.preventDefault();
});
