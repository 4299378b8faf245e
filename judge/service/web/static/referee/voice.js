// Reading verdicts aloud, with the browser's own voice for the page's language, where it has one.

import { toggle } from "../lib/forms.js";
import { language, t } from "../lib/i18n.js";
import { recall, remember } from "../lib/storage.js";

const SPOKEN_KINDS = ["accepted", "refused", "unsure", "slip", "result"];

/** One on the device comes first: the others send the text to their maker. */
function voice() {
  const voices = (globalThis.speechSynthesis?.getVoices() ?? []).filter(({ lang }) => lang.toLowerCase().startsWith(language()));
  return voices.find(({ localService }) => localService) ?? voices[0];
}

function say(text) {
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.voice = voice();
  utterance.lang = language();
  speechSynthesis.speak(utterance);
}

export function voiceToggle(signal) {
  const element = toggle(t("read_aloud"), recall("voice", false), (wanted) => {
    remember("voice", wanted);
    // Safari speaks later only if it has once spoken at a touch.
    if (wanted) say(t("read_aloud"));
    else speechSynthesis.cancel();
  });
  const offer = () => (element.hidden = !voice());
  // Voices are loaded after the page.
  globalThis.speechSynthesis?.addEventListener("voiceschanged", offer, { signal });
  offer();
  return element;
}

/** Takes the new lines of a game's log. */
export function readAloud(lines) {
  if (!recall("voice", false) || !voice()) return;
  for (const { kind, text } of lines) if (SPOKEN_KINDS.includes(kind)) say(text.replace(/^\[\d+\] /, ""));
}
