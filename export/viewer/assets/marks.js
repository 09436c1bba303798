// Colour is the domain and shape is the kind. What is inferred is hollow, and what is past is faded.
import { make } from "./dom.js";

const HUES = [212, 24, 152, 330, 268, 42, 186, 2, 96, 298, 236, 64];
// The number of corners, and the turn of the first. Any other kind is round.
const CORNERS = { root: [8, 1 / 16], volume: [5, -1 / 4], face: [6, 0], organisation: [4, 1 / 8], project: [3, -1 / 4], fact: [4, 0] };
const colours = new Map();
export const theme = {};

export function readTheme(domains) {
  const style = getComputedStyle(document.documentElement);
  for (const name of ["page", "ink", "soft", "lightness"]) theme[name] = style.getPropertyValue(`--${name}`);
  domains.forEach((domain, at) => colours.set(domain, `hsl(${HUES[at % HUES.length]} 62% ${theme.lightness})`));
}

export const colourOf = ({ kind, domain }) => (kind !== "self" && colours.get(domain)) || theme.ink;

export function paintMark(context, element, x, y, radius, strength = 1) {
  const [corners, turn] = CORNERS[element.kind] ?? [];
  context.beginPath();
  if (!corners) context.arc(x, y, radius, 0, 2 * Math.PI);
  for (let corner = 0; corner < corners; corner++) {
    const angle = 2 * Math.PI * (turn + corner / corners);
    const reach = radius * (1 + 1 / corners);
    context.lineTo(x + reach * Math.cos(angle), y + reach * Math.sin(angle));
  }
  context.closePath();
  context.globalAlpha = strength * (element.past ? 0.3 : 1);
  context.fillStyle = element.inferred ? theme.page : colourOf(element);
  context.fill();
  if (element.inferred) {
    context.strokeStyle = colourOf(element);
    context.lineWidth = radius / 3.5;
    context.stroke();
  }
  context.globalAlpha = 1;
}

export function markOf(element) {
  const canvas = make("canvas", { className: "mark", width: 32, height: 32, ariaHidden: "true" });
  canvas.repaint = () => {
    const context = canvas.getContext("2d");
    context.reset();
    paintMark(context, element, 16, 16, element.kind === "line" ? 4 : 10);
  };
  canvas.repaint();
  return canvas;
}
