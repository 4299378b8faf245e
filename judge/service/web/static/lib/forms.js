// Labelled controls and forms.

import { h, set } from "./dom.js";
import { icon } from "./icons.js";

let lastId = 0;

export function field(label, control, help) {
  const id = `field-${++lastId}`;
  set(control, { id, "aria-describedby": help && `${id}-help` });
  return h("div.field", {}, h("label", { for: id }, label), control, help && h("small", { id: `${id}-help` }, help));
}

/** Radio buttons; `options` are `[value, label]`. */
export function choice(legend, options, chosen, onChoose) {
  const name = `choice-${++lastId}`;
  const option = ([value, label]) => {
    const radio = h("input", { type: "radio", name, checked: value === chosen, onchange: () => onChoose(value) });
    return h("label", {}, radio, h("span", {}, label));
  };
  return h("fieldset.choice", {}, h("legend", {}, legend), h("div", {}, options.map(option)));
}

export function toggle(label, checked, onToggle) {
  const box = h("input", { type: "checkbox", checked, onchange: () => onToggle(box.checked) });
  return h("label.toggle", {}, box, label);
}

export function iconButton(name, label, onclick) {
  return h("button.round", { type: "button", "aria-label": label, title: label, onclick }, icon(name));
}

/** A form that runs `action` once at a time, and shows the message of whatever it throws. */
export function actionForm(label, action, ...children) {
  const problem = h("p.problem", { role: "alert" });
  const button = h("button.button.primary.big", {}, label);
  const onsubmit = async (event) => {
    event.preventDefault();
    if (button.getAttribute("aria-disabled") === "true") return;
    set(button, { "aria-disabled": true });
    problem.textContent = "";
    try {
      await action();
    } catch (error) {
      problem.textContent = error.message;
    } finally {
      set(button, { "aria-disabled": false });
    }
  };
  return h("form.stack", { onsubmit }, children, h("div.submit.stack", {}, problem, button));
}
