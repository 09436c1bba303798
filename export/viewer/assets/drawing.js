// The graph on its canvas. force-graph draws, pans and zooms it; its simulation is never started.
import { colourOf, paintMark, theme } from "./marks.js";

const SIZES = { root: 13, volume: 10, face: 8, self: 9 }; // in pixels, whatever the zoom
const SPACING = 40; // between points, as in layout.py
const MOST_LINKS = 400; // beyond this many, those to the middle are drawn only when picked out
const MOST_LABELS = 90;
const REACH = 12; // pixels within which a click counts
const DASHED = [4, 3];

export class Drawing {
  #lit = null; // the ids that stand out, or null when all do
  #labels = [];

  constructor(element, model, isShown, choose) {
    Object.assign(this, { element, model, isShown });
    const nodes = model.nodes.map((node) => Object.assign(node, { x: node.place[0], y: node.place[1] }));
    this.nodes = nodes.sort((a, b) => (SIZES[b.kind] ?? 0) - (SIZES[a.kind] ?? 0) || b.support - a.support);
    this.byId = new Map(nodes.map((node) => [node.id, node]));
    const link = (fields, from, to) => ({ ...fields, source: this.byId.get(from), target: this.byId.get(to) });
    this.links = [
      ...model.lines.map((line) => link(line, ...line.ends)),
      ...nodes.flatMap((node) => node.members.map((member) => link({ inferred: true }, node.id, member))),
    ].filter(({ source, target }) => source && target);
    this.graph = new ForceGraph(element)
      .cooldownTicks(0)
      .d3Force("charge", null)
      .d3Force("center", null)
      .d3Force("link", null)
      // Its own picking reads pixels back, which is slow and which some browsers blur on purpose.
      .enablePointerInteraction(false)
      .maxZoom(12)
      .nodeVisibility(isShown)
      .nodeCanvasObject((node, context, scale) => this.#paintNode(node, context, scale))
      .linkVisibility((each) => this.#isDrawn(each))
      .linkColor((each) => this.#linkColour(each))
      .linkWidth((each) => (this.#touches(each) ? 1.5 : 1))
      .linkLineDash((each) => (each.inferred ? DASHED.map((length) => length / this.scale) : null))
      .onRenderFramePre((context, scale) => this.#paintSectors(context, (this.scale = scale)))
      .onRenderFramePost((context) => this.#paintLabels(context))
      .graphData({ nodes: nodes.toReversed(), links: this.links });
    element.addEventListener("click", (event) => choose(this.#under(event)?.id));
    element.addEventListener("pointermove", (event) => event.buttons || this.#hover(this.#under(event)));
    new ResizeObserver(() => this.fit()).observe(element);
  }

  fit() {
    const { clientWidth: width, clientHeight: height } = this.element;
    const [across, down] = this.model.radii;
    const zoom = Math.min((width - (width > 600 ? 150 : 30)) / across, Math.max(height - 60, 60) / down) / 2;
    this.graph.width(width).height(height).minZoom(zoom / 2).centerAt(0, 0).zoom(zoom);
  }

  /** Whether the key was one of the graph's. */
  press(key) {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key];
    const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 }[key];
    const [{ x, y }, zoom] = [this.graph.centerAt(), this.graph.zoom()];
    if (step) this.graph.centerAt(x + (80 * step[0]) / zoom, y + (80 * step[1]) / zoom);
    if (factor) this.graph.zoom(zoom * factor);
    if (key === "0") this.fit();
    return Boolean(step || factor || key === "0");
  }

  /** Picks out one element with its neighbours, and brings it into view. */
  choose(id) {
    this.chosen = id;
    const ends = this.links.filter((each) => this.#touches(each)).flatMap((each) => [each.source.id, each.target.id]);
    this.light([id, ...ends], id);
    const node = this.byId.get(id) ?? this.byId.get(ends[1]);
    if (!node) return;
    const isCrowded = !SIZES[node.kind] && this.graph.zoom() * SPACING < 20;
    if (isCrowded) this.graph.zoom(1);
    if (isCrowded || !this.#isInView(this.graph.graph2ScreenCoords(node.x, node.y))) this.graph.centerAt(node.x, node.y);
  }

  light(ids, chosen) {
    this.chosen = chosen;
    this.#lit = ids && new Set(ids);
    this.redraw();
  }

  redraw() {
    this.graph.nodeRelSize(1); // setting any such property asks for a frame
  }

  #isLit = (node) => !this.#lit || this.#lit.has(node.id);
  #touches = ({ id, source, target }) => Boolean(this.chosen) && [id, source.id, target.id].includes(this.chosen);
  #isInView = ({ x, y }) => x > 0 && y > 0 && x < this.graph.width() && y < this.graph.height();

  #isDrawn(link) {
    const { source, target } = link;
    if (!this.isShown(source) || !this.isShown(target) || (link.id && !this.isShown(link))) return false;
    if (this.#touches(link)) return true;
    if (this.links.length <= MOST_LINKS) return true;
    return source.domain === target.domain && !SIZES[source.kind] && !SIZES[target.kind];
  }

  #linkColour(link) {
    const opacity = this.#touches(link) ? 75 : link.past || this.#lit ? 14 : 30;
    const end = link.target.kind === "self" ? link.source : link.target;
    return `color-mix(in srgb, ${colourOf(end)} ${opacity}%, transparent)`;
  }

  #radius(node) {
    const room = Math.min(1, Math.max(0.3, (this.scale * SPACING) / 30));
    return SIZES[node.kind] ?? room * Math.min(9, 4.5 + Math.log2(1 + node.support) * 0.8);
  }

  #paintNode(node, context, scale) {
    const radius = this.#radius(node) / scale;
    paintMark(context, node, node.x, node.y, radius, this.#isLit(node) ? 1 : 0.4);
    if (node.id !== this.chosen && node !== this.hovered) return;
    context.beginPath();
    context.arc(node.x, node.y, radius * 1.25 + 4 / scale, 0, 2 * Math.PI);
    Object.assign(context, { strokeStyle: colourOf(node), lineWidth: 2 / scale }).stroke();
  }

  #paintSectors(context) {
    const [across, down] = this.model.radii;
    for (const sector of this.model.sectors) {
      const [start, end] = [sector.start + 0.008, sector.end - 0.008];
      Object.assign(context, { fillStyle: colourOf(sector), strokeStyle: colourOf(sector), lineWidth: 2.5 / this.scale });
      context.beginPath();
      context.ellipse(0, 0, across, down, 0, start, end);
      context.globalAlpha = 0.7;
      context.stroke();
      context.ellipse(0, 0, across * 0.26, down * 0.26, 0, end, start, true);
      context.globalAlpha = 0.06;
      context.fill();
    }
    context.globalAlpha = 1;
  }

  /** The weightiest first, each only where it covers no other. */
  #paintLabels(context) {
    const placed = (this.#labels = []);
    context.save();
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(context, { textBaseline: "middle", lineJoin: "round", lineWidth: 3.5, strokeStyle: theme.page });
    const write = (text, { x, y }, offsets, colour, node) => {
      const width = context.measureText(text).width;
      const left = Math.max(4, Math.min(x - width / 2, this.graph.width() - width - 4));
      const boxes = offsets.map((down) => ({ node, left, right: left + width, y: y + down })).filter(isFree);
      const box = boxes.find(coversNoMark) ?? boxes[0];
      if (!box) return;
      placed.push(box);
      context.strokeText(text, left, box.y);
      Object.assign(context, { fillStyle: colour }).fillText(text, left, box.y);
    };
    const isFree = (box) => placed.every((o) => Math.abs(o.y - box.y) > 14 || o.left > box.right + 5 || o.right < box.left - 5);
    const marks = this.nodes.slice(0, MOST_LABELS).map((node) => this.graph.graph2ScreenCoords(node.x, node.y));
    const coversNoMark = (box) => marks.every(({ x, y }) => Math.abs(y - box.y) > 13 || x < box.left - 6 || x > box.right + 6);
    context.font = "600 10.5px system-ui, sans-serif";
    for (const sector of this.model.sectors) {
      const angle = (sector.start + sector.end) / 2;
      const [across, down] = this.model.radii;
      const at = this.graph.graph2ScreenCoords(across * Math.cos(angle), down * Math.sin(angle));
      if (!this.#isInView(at)) continue;
      const name = sector.domain.toUpperCase();
      at.x += Math.cos(angle) * (context.measureText(name).width / 2 + 10);
      write(name, at, [Math.sin(angle) * 16], colourOf(sector));
    }
    const first = [this.hovered, this.byId.get(this.chosen)].filter((node) => node?.place);
    const isCrowded = this.scale * SPACING < 14 && !this.#lit && this.nodes.length > MOST_LABELS;
    const wanted = this.nodes.filter((node) => this.isShown(node) && !(isCrowded && !SIZES[node.kind]));
    const ordered = new Set([...first, ...wanted.filter(this.#isLit), ...wanted]);
    for (const node of ordered) {
      if (placed.length >= MOST_LABELS) break;
      const at = this.graph.graph2ScreenCoords(node.x, node.y);
      const isLit = this.#isLit(node) || node === this.hovered;
      if (!this.#isInView(at) || (!isLit && (this.nodes.length > MOST_LABELS || this.graph.width() < 600))) continue;
      const [longest, gap] = [first.includes(node) ? 60 : 22, this.#radius(node) + 11];
      const text = node.label.length > longest ? `${[...node.label].slice(0, longest - 1).join("").trimEnd()}…` : node.label;
      context.font = `${this.#lit && isLit ? 600 : 400} 11.5px system-ui, sans-serif`;
      write(text, at, [gap, -gap], isLit && !node.past ? theme.ink : theme.soft, node);
    }
    context.restore();
  }

  #hover(element) {
    if (element === this.hovered) return;
    this.hovered = element;
    this.element.classList.toggle("pointing", Boolean(element));
    this.element.title = element?.label ?? "";
    this.redraw();
  }

  /** A node, or else a label, or else a line. */
  #under({ offsetX: x, offsetY: y }) {
    const at = this.graph.screen2GraphCoords(x, y);
    const nearest = (elements, distance, reach) => {
      let found;
      for (const each of elements) if (distance(each) * this.scale < reach) [found, reach] = [each, distance(each) * this.scale];
      return found;
    };
    return (
      nearest(this.nodes.filter(this.isShown), (node) => Math.hypot(node.x - at.x, node.y - at.y), REACH) ??
      this.#labels.find((box) => x > box.left && x < box.right && Math.abs(y - box.y) < 8)?.node ??
      nearest(this.links.filter((each) => each.id && this.#isDrawn(each)), (each) => distanceTo(each, at), REACH / 4)
    );
  }
}

function distanceTo({ source, target }, { x, y }) {
  const [dx, dy] = [target.x - source.x, target.y - source.y];
  const along = Math.max(0, Math.min(1, ((x - source.x) * dx + (y - source.y) * dy) / (dx * dx + dy * dy)));
  return Math.hypot(source.x + along * dx - x, source.y + along * dy - y);
}
