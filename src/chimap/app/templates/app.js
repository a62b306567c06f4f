"use strict";
// The server draws every screen. This sends the forms, swaps in what comes back, and shows progress.

const main = document.querySelector("main");
const [alertLine, progressBox, saved] = ["alert", "progress", "saved"].map((id) => document.getElementById(id));
const token = new URLSearchParams(location.search).get("token");
const GONE = "chimap has stopped. Your changes are saved: run chimap open again, and use its new address.";
const sources = new WeakMap();
const running = new Set();
let version = null;
let queue = Promise.resolve();
let pending = 0;

function address(path, query = {}) {
  const url = new URL(path, location.origin);
  for (const [key, value] of Object.entries({ ...query, token })) url.searchParams.set(key, value);
  return url;
}

/** A request that can be cancelled. Unless it is `quiet`, its progress is shown once it takes a while. */
async function ask(path, { query = {}, quiet = false, owner = null, ...options } = {}) {
  const work = { id: crypto.randomUUID(), quiet, owner, since: Date.now(), control: new AbortController() };
  work.isChange = options.method === "POST";
  running.add(work);
  try {
    const response = await fetch(address(path, { ...query, work: work.id }), { ...options, signal: work.control.signal });
    if (!response.ok) throw new Error(await response.text());
    return await (path.startsWith("/download") ? response.blob() : response.json());
  } catch (error) {
    throw error instanceof TypeError ? new Error(GONE) : error;
  } finally {
    running.delete(work);
    if (![...running].some((other) => !other.quiet)) progressBox.hidden = true;
  }
}

function cancel(work) {
  fetch(address("/cancel", { work: work.id }), { method: "POST" }).catch(() => {});
  // Only its answer tells whether a change was made.
  if (!work.isChange) work.control.abort(new Error("Cancelled."));
}

function tell(message) {
  Object.assign(alertLine, { textContent: message, hidden: !message });
}

const element = (name, properties) => Object.assign(document.createElement(name), properties);

function mistake(message, retry) {
  const line = element("p", { className: "mistake", role: "alert", textContent: message });
  if (retry) line.append(element("button", { textContent: "Try again", onclick: () => (line.remove(), retry()) }));
  return line;
}

function stand(status) {
  version = status.version;
  for (const control of document.querySelectorAll("[data-needs-study]")) control.hidden = !version;
  for (const name of ["undo", "redo"]) document.getElementById(name).disabled = !status[name];
  Object.assign(saved, { textContent: version ? `${status.title || "The study"}${status.synthetic ? " (synthetic)" : ""} · saved` : "", title: status.path ?? "" });
  document.title = status.title ? `${status.title} · chimap` : "chimap";
}

/** One thing at a time, so that each change builds on the last. */
function inTurn(task) {
  main.ariaBusy = Boolean(++pending);
  queue = queue.then(task).catch((error) => tell(error.message));
  queue = queue.then(() => (main.ariaBusy = Boolean(--pending)));
}

async function show(isMove = false) {
  const route = location.hash.slice(1) || "questions";
  let status;
  try {
    status = await ask(`/show/${route}`);
  } catch (error) {
    if (route !== (location.hash.slice(1) || "questions")) return;
    const pane = element("div", { className: "pane page" });
    main.replaceChildren(pane);
    pane.append(mistake(error.message, () => inTurn(show)));
    return stand(await ask("/status", { quiet: true }));
  }
  stand(status);
  const holder = element("template", { innerHTML: status.html });
  keepingPlace(() => {
    const panes = [...holder.content.children];
    for (const old of [...main.children]) if (!panes.some((pane) => pane.id === old.id)) old.remove();
    for (const pane of panes) swapPane(pane, isMove);
  });
  for (const work of running) if (work.owner && !work.owner.isConnected) cancel(work);
  for (const link of document.querySelectorAll("nav a, .entry")) {
    const isHere = link.hash === `#${link.matches(".entry") ? route : status.screen}`;
    link.ariaCurrent = isHere ? "page" : null;
    if (isHere && isMove) link.scrollIntoView({ block: "nearest" });
  }
  stopAt();
}

function swapPane(pane, isMove) {
  const [old, source] = [document.getElementById(pane.id), pane.outerHTML];
  if (old && sources.get(old) === source && !old.dataset.touched) return;
  const [top, sought] = [old?.scrollTop, old?.querySelector("[data-find]")?.value];
  const height = old?.firstElementChild.offsetHeight;
  sources.set(pane, source);
  if (old) old.replaceWith(pane);
  else main.append(pane);
  if (sought) find(Object.assign(pane.querySelector("[data-find]"), { value: sought }));
  enliven(pane);
  if (!old || (isMove && !pane.matches("aside"))) return;
  // What follows later must not take the reader's place away meanwhile.
  if (!pane.matches("aside") && pane.querySelector("[data-later]")) pane.firstElementChild.style.minHeight = `${height}px`;
  pane.scrollTop = top;
}

const inSight = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    inSight.unobserve(target);
    fill(target, target.dataset.later);
  }
});

/** Fill a part of a screen, unless the study or the screen has moved on by then. */
async function fill(part, route) {
  const asked = (part.asked = { version });
  try {
    const { html } = await ask(`/show/${route}`, { query: asked, owner: part, quiet: !("tells" in part.dataset) });
    while (main.querySelector(".map-stage:active")) await new Promise((done) => setTimeout(done, 100));
    if (asked.version !== version) return part.isConnected && !pending && fill(part, route);
    if (!part.isConnected || part.asked !== asked) return;
    keepingPlace(() => {
      part.innerHTML = html;
      enliven(part);
    });
    for (const next of main.querySelectorAll(`[data-after="#${part.id}"]`)) fill(next, next.dataset.later);
  } catch (error) {
    if (!part.isConnected || part.matches(".spark")) return;
    if (asked.version !== version) fill(part, route);
    else if (!pending) part.prepend(mistake(error.message, () => fill(part, route)));
  }
}

function enliven(root) {
  root.querySelectorAll("[data-map]").forEach(showMap);
  for (const part of root.querySelectorAll("[data-later]")) {
    if (part.matches(".spark")) inSight.observe(part);
    else if (!(part.dataset.after && root.querySelector(`${part.dataset.after}[data-later]`))) fill(part, part.dataset.later);
  }
  for (const select of root.querySelectorAll("select[data-search]")) if (select.length >= 15) addFinder(select);
}

/** Send a change. A refusal is told beside the `form`; a `silent` change is on the screen already. */
function edit(name, fields, { form, then, silent, sent } = {}) {
  inTurn(async () => {
    for (const old of main.querySelectorAll("form .mistake")) old.remove();
    tell("");
    saved.textContent = "Saving…";
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) };
    const untype = () => main.querySelectorAll(`[data-typing="${sent}"]`).forEach((field) => delete field.dataset.typing);
    try {
      stand(await ask(`/edit/${name}`, { ...request, query: { version } }).finally(untype));
    } catch (error) {
      const before = version;
      saved.textContent = "Not saved";
      stand(await ask("/status", { quiet: true }));
      if (version !== before || !form?.isConnected) return tell(error.message), show();
      if ("live" in form.dataset) form.reset();
      return form.appendChild(mistake(error.message)).scrollIntoView({ block: "nearest" });
    }
    // The pane no longer looks as it came, so it is swapped even if it comes the same again.
    (silent ? main.lastElementChild : form?.closest(".pane"))?.setAttribute("data-touched", "yes");
    if (then) history.pushState(null, "", `#${then}`);
    if (!silent) await show(Boolean(then));
  });
}

async function open(form, data) {
  const size = data.getAll("files").reduce((sum, file) => sum + file.size, 0);
  if (size > form.dataset.limit * 1e6) throw new Error(form.dataset.tooLarge);
  stand(await ask("/open", { method: "POST", body: data }));
  history.pushState(null, "", "#questions");
  await show(true);
}

async function download(name) {
  const href = URL.createObjectURL(await ask(`/download/${name}`, { query: { version } }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

main.addEventListener("submit", (event) => {
  event.preventDefault();
  const { target: form, submitter } = event;
  const data = new FormData(form, submitter);
  // Until this is saved, a redraw for an earlier change keeps what was typed.
  const sent = crypto.randomUUID();
  for (const field of form.elements) if ("typing" in field.dataset) field.dataset.typing = sent;
  if (form.dataset.go) return (location.hash = `${form.dataset.go}?${new URLSearchParams(data)}`);
  if (!form.dataset.edit) {
    form.querySelector(".mistake")?.remove();
    const task = () => ("open" in form.dataset ? open(form, data) : download(data.get("file")));
    return inTurn(() => task().catch((error) => (form.reset(), form.append(mistake(error.message)))));
  }
  const fields = JSON.parse(form.dataset.fixed);
  for (const name of data.keys()) fields[name] = data.getAll(name).length > 1 ? data.getAll(name) : data.get(name);
  edit(submitter?.dataset.edit ?? form.dataset.edit, fields, { form, then: form.dataset.then, sent });
});

main.addEventListener("input", ({ target }) => {
  if ("find" in target.dataset) find(target);
  else if (isText(target)) target.dataset.typing = "";
});
main.addEventListener("change", ({ target }) => {
  if ("answers" in target.dataset) {
    fill(target.form.querySelector(".ticks"), `answers?${new URLSearchParams({ question: target.value })}`);
  } else if (target.matches("[data-live] [name]") && !isText(target)) target.form.requestSubmit();
});
const sendTyped = (field) => field.matches("[data-live] [data-typing='']") && field.form.requestSubmit();
main.addEventListener("focusout", ({ target }) => sendTyped(target));

for (const name of ["undo", "redo"]) document.getElementById(name).onclick = () => edit(name, {});
addEventListener("keydown", (event) => {
  const isTyping = isText(event.target) || event.target.type === "search";
  if (isTyping && event.key === "Enter" && event.target.matches("[data-live] [name]")) {
    event.preventDefault();
    sendTyped(event.target);
  } else if (!isTyping && (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z") {
    edit(event.shiftKey ? "redo" : "undo", {});
  }
});
// A file that misses the box must not take the page's place.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.target.type === "file" || event.preventDefault());
addEventListener("beforeunload", (event) => ([...running].some((work) => work.isChange) || main.querySelector("[data-live] [data-typing]")) && event.preventDefault());
addEventListener("hashchange", () => {
  for (const work of running) if (work.owner && !work.owner.matches(".spark")) cancel(work), work.owner.closest(".pane")?.setAttribute("data-touched", "yes");
  tell("");
  inTurn(() => show(true));
});
progressBox.querySelector("button").onclick = () => [...running].filter((work) => !work.quiet).forEach(cancel);

/** Show the progress of slow work; or else look for changes made elsewhere. */
async function watch(tick = 0) {
  const slow = [...running].find((work) => !work.quiet && Date.now() - work.since > 400);
  const known = version;
  if (slow || (!pending && tick % 4 === 0)) {
    try {
      const status = await (await fetch(address("/status", { work: slow?.id ?? "" }))).json();
      if (alertLine.textContent === GONE) tell("");
      if (running.has(slow)) {
        progressBox.querySelector("span").textContent = `${status.step || "Working"}…`;
        progressBox.hidden = false;
      } else if (!pending && known === version && status.version !== version) inTurn(show);
    } catch {
      tell(GONE);
    }
  }
  setTimeout(watch, 400, tick + 1);
}

inTurn(() => show(true));
watch();
