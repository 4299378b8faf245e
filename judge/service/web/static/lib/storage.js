// What this browser remembers. Where storage is refused or full, it lasts until the page is closed.

const PREFIX = "wordjudge.v1.";
const unsaved = new Map();

export function recall(name, otherwise = null) {
  try {
    return unsaved.get(name) ?? JSON.parse(localStorage.getItem(PREFIX + name)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}

export function forget(name) {
  unsaved.delete(name);
  try {
    localStorage.removeItem(PREFIX + name);
  } catch {
    // Storage that is refused holds nothing.
  }
}
