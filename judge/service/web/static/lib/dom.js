// Building and updating elements. A string always becomes text, never markup.

/** `h("p.note.big", {hidden: true, onclick, "--size": 3}, "text", child)`; false and null are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  return fill(set(element, attributes), ...children);
}

export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value == null) element.removeAttribute(name);
    else if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
    else element.setAttribute(name, value);
  }
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const drawn = new WeakMap();

/** Refills an element only when `data` has changed, and keeps the focus on the same `data-key`. */
export function redraw(element, data, children) {
  const signature = JSON.stringify(data);
  if (drawn.get(element) === signature) return;
  drawn.set(element, signature);
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, children());
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export const isTouch = () => matchMedia("(pointer: coarse)").matches;

/** For a tap that changes the screen: if it turns out to be a double one, the rest must not press what has come under it. */
export function ignoreSecondTap() {
  const swallow = (event) => {
    if (event.detail < 2) return removeEventListener("click", swallow, true);
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", swallow, true);
}

/** Runs `action` until `signal` ends the screen. */
export function every(milliseconds, signal, action) {
  const timer = setInterval(action, milliseconds);
  signal.addEventListener("abort", () => clearInterval(timer));
}

export function watchSize(element, signal, action) {
  const observer = new ResizeObserver(() => requestAnimationFrame(action));
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
}
