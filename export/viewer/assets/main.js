// Ties the graph, the filters, the search and the panel together. The address's fragment is what is chosen.
import { ask, byId, capitalised, counted, make } from "./dom.js";
import { Drawing } from "./drawing.js";
import { markOf, readTheme } from "./marks.js";
import { evidence, outline, results, when } from "./panel.js";

const KINDS = ["root", "volume", "face", "line", "person", "organisation", "place", "project", "topic", "site", "app", "fact"];
const [search, panel] = [byId("search"), byId("panel")];
const off = { kind: new Set(), domain: new Set(), inferred: new Set(), past: new Set() };
const isShown = ({ kind, domain, inferred, past }) =>
  kind === "self" || !(off.kind.has(kind) || off.domain.has(domain) || off.inferred.has(inferred) || off.past.has(past));
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const warn = (text) => Object.assign(byId("warning"), { textContent: text, hidden: !text });

const model = await ask("graph").catch((error) => {
  warn(error.message);
  throw error;
});
const domains = model.sectors.map((sector) => sector.domain).filter(Boolean);
readTheme(domains);
const drawing = new Drawing(byId("graph"), model, isShown, (id) => (location.hash = id ?? ""));
const elements = [...drawing.nodes, ...model.lines];
let turn = 0; // so that a slow answer never replaces a later one

function matching(query) {
  const words = folded(query).split(/\s+/);
  const rank = (element) => {
    const label = (element.folded ??= folded(element.label));
    const rest = (element.foldedRest ??= folded(element.words ?? ""));
    if (element.id === query || label === words.join(" ")) return 5;
    if (label.startsWith(words.join(" ")) && element.kind !== "line") return 4 + 1 / (1 + label.length);
    if (words.every((word) => label.includes(word))) return element.kind === "line" ? 1 : 3;
    return words.every((word) => label.includes(word) || rest.includes(word)) ? 2 : 0;
  };
  return elements.filter((element) => (element.rank = rank(element))).sort((a, b) => b.rank - a.rank);
}

function fill(children) {
  panel.replaceChildren(...children);
  panel.scrollTop = 0;
}

async function showEvidence(id, all) {
  const mine = ++turn;
  const children = await ask("evidence", all ? { id, all } : { id }).then(
    (found) => evidence(found, model.zone, all ? null : () => showEvidence(id, true)),
    (error) => [make("h2", { tabIndex: -1 }, "This can't be shown"), make("p", {}, error.message)],
  );
  if (mine !== turn) return;
  fill(children);
  panel.querySelector("h2").focus();
}

function show() {
  const [id, query] = [location.hash.slice(1), search.value.trim()];
  if (id) {
    drawing.choose(id);
    return showEvidence(id);
  }
  turn++;
  const found = query ? matching(query) : drawing.nodes;
  const shown = found.filter(isShown);
  drawing.light(query ? shown.map((element) => element.id) : null);
  fill(query ? results(shown, found.length - shown.length) : outline(shown));
}

function filters(title, choices) {
  const choice = ([field, value, text]) => {
    const count = elements.filter((element) => element[field] === value).length;
    const onchange = ({ target }) => {
      off[field][target.checked ? "delete" : "add"](value);
      location.hash ? drawing.redraw() : show();
    };
    const box = make("input", { type: "checkbox", checked: true, onchange });
    return count > 0 && make("label", {}, box, markOf({ [field]: value }), text, make("small", {}, count.toLocaleString("en")));
  };
  const labels = choices.map(choice);
  return make("fieldset", { hidden: !labels.some(Boolean) }, make("legend", {}, title), labels);
}

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const rows = [search, ...panel.querySelectorAll(".row")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (key === "/" && target !== search) search.focus();
  else if (key === "Enter" && target === search) rows[1]?.click();
  else if (step && rows.includes(target)) rows[rows.indexOf(target) + step]?.focus();
  else if (key === "Escape") {
    if (location.hash) location.hash = "";
    else search.value = "";
    search.focus();
    show();
  } else if (target !== drawing.element || !drawing.press(key)) return;
  event.preventDefault();
}

byId("filters").append(
  filters("Kind", KINDS.map((kind) => ["kind", kind, capitalised(kind)])),
  filters("Domain", domains.map((domain) => ["domain", domain, capitalised(domain)])),
  filters("Marks", [["inferred", true, "Inferred"], ["past", true, "Past"]]),
);
byId("counts").textContent = [
  ...["point", "line", "face", "volume"].map((level) => counted(model.counts[level], level)),
  ...(model.as_of ? [`evidence to ${when(model.as_of, model.zone)}`] : []),
].join(" · ");
byId("zoom").onclick = ({ target }) => drawing.press(target.dataset.key);
byId("toggle").onclick = ({ target }) => target.setAttribute("aria-expanded", target.getAttribute("aria-expanded") !== "true");
search.oninput = () => {
  if (location.hash) history.pushState(null, "", location.pathname);
  show();
};
addEventListener("keydown", onKey);
addEventListener("hashchange", show);
matchMedia("(prefers-color-scheme: dark)").onchange = () => {
  readTheme(domains);
  for (const mark of document.querySelectorAll(".mark")) mark.repaint();
  drawing.redraw();
};
warn(model.warning);
show();
