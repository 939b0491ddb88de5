// Builds elements. A string always becomes a text node, so no text is ever read as markup.
const HANDLERS = ["onclick", "oninput", "onchange", "onsubmit"];

/**
 * `h("a.button", { href }, "Text")`. The attributes are optional, and `style` is a map of properties.
 * Attributes and children that are null or false are left out, and lists are flattened.
 */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes).filter(([, value]) => present(value))) {
    if (name.startsWith("on")) element[name] = value;
    else if (name === "style") setStyle(element, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  nodes(children).forEach((child) => element.append(child));
  return element;
}

export function setStyle(element, properties) {
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(name, value);
}

const present = (value) => value !== null && value !== undefined && value !== false;

const nodes = (children) =>
  children
    .flat(Infinity)
    .filter(present)
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));

/**
 * Makes an element's content like the given one by changing only what differs, so that the focus,
 * selection and scrolling survive a live update. The given nodes are used up: keep no reference to them.
 */
export function patch(parent, ...children) {
  const wanted = nodes(children);
  const existing = [...parent.childNodes];
  existing.slice(wanted.length).forEach((extra) => extra.remove());
  wanted.forEach((next, index) => {
    const old = existing[index];
    if (!old) parent.append(next);
    else if (old.nodeName !== next.nodeName || old.dataset?.key !== next.dataset?.key)
      old.replaceWith(next);
    else if (old instanceof Element) patchElement(old, next);
    else if (old.data !== next.data) old.data = next.data;
  });
}

function patchElement(old, next) {
  for (const name of new Set([...old.getAttributeNames(), ...next.getAttributeNames()])) {
    const value = next.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (name === "style") old.style.cssText = next.style.cssText;
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  HANDLERS.forEach((name) => (old[name] = next[name]));
  patch(old, [...next.childNodes]);
}
