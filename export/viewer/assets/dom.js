// The only way in which the page is built: strings become text nodes, so nobody's words become markup.
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const byId = (id) => document.getElementById(id);
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export async function ask(route, query = {}) {
  const response = await fetch(`${route}?${new URLSearchParams(query)}`).catch(() => {
    throw new Error("The viewer has stopped. To start it again, run: cos model open");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
