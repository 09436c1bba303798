// What the side panel can show: the outline, search results, and one element's evidence.
import { ask, capitalised, counted, make } from "./dom.js";
import { markOf } from "./marks.js";

const PAGE = 30; // rows
const FEEDS = { email: "Mail", memory: "A fact you gave", voice: "Voice memo", profile: "Your note" };
const WHOLE = { email: "Read the message", voice: "Read the transcript" };

export const when = (instant, timeZone) =>
  new Date(instant).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone });

const tags = (element) =>
  ["inferred", "past", "corrected"].filter((name) => element[name]).map((name) => make("span", { className: `tag ${name}` }, name));

function row(element) {
  const name = make("span", { className: "name" }, element.label);
  const onclick = () => (location.hash = element.id);
  return make("li", {}, make("button", { className: "row", onclick }, markOf(element), name, tags(element)));
}

function section(title, elements, render = row) {
  if (!elements.length) return [];
  const list = make("ul");
  const extend = () => {
    const added = elements.slice(list.children.length, list.children.length + PAGE).map(render);
    list.append(...added);
    more.textContent = `${(elements.length - list.children.length).toLocaleString("en")} more`;
    more.hidden = list.children.length === elements.length;
    return added[0];
  };
  const more = make("button", { onclick: () => extend().querySelector("button")?.focus() });
  extend();
  return [make("h3", {}, title), list, more];
}

export function outline(nodes) {
  const of = (kind) => nodes.filter((node) => node.kind === kind);
  const [root] = of("root");
  const empty = "Nothing is here. The model is made from mail, contacts, facts, memos and activity.";
  return [
    make("h2", {}, root?.label ?? "Your model"),
    make("p", {}, nodes.length ? root?.words : empty),
    make("p", {}, make("small", {}, "Choose anything, here or in the graph, to see the evidence for it.")),
    ...section("Root", of("root")),
    ...section("Volumes: across domains", of("volume")),
    ...section("Faces: patterns in a domain", of("face")),
    ...section("Points", nodes.filter((node) => !["root", "volume", "face"].includes(node.kind))),
  ];
}

export function results(found, filteredOut) {
  return [
    make("h2", { role: "status" }, found.length ? counted(found.length, "result") : "Nothing was found"),
    make("p", {}, filteredOut > 0 && make("small", {}, `The filters hide ${counted(filteredOut, "result")}.`)),
    ...section("Best first", found),
  ];
}

export function evidence(element, zone, showAll) {
  const { first_seen: first, last_seen: last, sources, support } = element;
  const seen = first === last ? `Seen ${when(last, zone)}.` : `Seen from ${when(first, zone)} to ${when(last, zone)}.`;
  const guess = element.inferred && ` No source says this outright; confidence ${Math.round(element.confidence * 100)}%.`;
  const kind = [capitalised(element.kind), element.domain].filter(Boolean).join(" · ");
  const close = make("button", { onclick: () => (location.hash = "") }, "Close");
  return [
    make("div", { className: "tags" }, markOf(element), kind, tags(element), close),
    make("h2", { tabIndex: -1 }, element.label),
    make("p", {}, element.summary),
    make("p", {}, make("small", {}, element.addresses?.map((each) => `${each} · `), last && seen, guess)),
    ...section(`Evidence: ${counted(support, "source")}`, sources, (each) => source(each, zone)),
    make("button", { onclick: showAll, hidden: !showAll || sources.length >= support }, "Show every source"),
    ...section("Made of", element.parts),
    ...section("Lines", element.lines),
    ...section("Part of", element.part_of),
    make("h3", {}, "If it is wrong"),
    make("code", {}, `cos model forget ${element.id}`),
  ].slice(0, element.kind === "self" ? -2 : undefined);
}

function source({ feed, at, quote, model, source_id: id }, zone) {
  const read = async ({ target }) => {
    const record = await ask("record", { id }).catch((error) => ({ text: error.message }));
    const whole = make("pre", { tabIndex: -1 }, make("small", {}, record.source), record.text);
    target.replaceWith(whole);
    whole.focus();
  };
  return make(
    "li",
    { className: "source", title: id },
    make("small", {}, `${FEEDS[feed] ?? capitalised(feed)} · ${when(at, zone)}`, model && ` · read by ${model}`),
    make("blockquote", {}, quote),
    WHOLE[feed] && make("button", { onclick: read }, WHOLE[feed]),
  );
}
