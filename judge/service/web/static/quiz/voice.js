// @ts-check
// The browser's own voice, for pupils who cannot read.

const RATE = 0.85;
// These only say that the next word has taken this one's place.
const HARMLESS = ["interrupted", "canceled"];

/**
 * A voice on the device itself comes first, since it also speaks without a connection.
 * @param {string} language
 */
export function voiceFor(language) {
  const voices = (globalThis.speechSynthesis?.getVoices() ?? []).filter(
    (voice) => voice.lang.split(/[-_]/)[0] === language,
  );
  /** @type {(voice: SpeechSynthesisVoice) => number} */
  const merit = (voice) => 2 * Number(voice.localService) + Number(voice.default);
  return voices.sort((one, other) => merit(other) - merit(one))[0];
}

/**
 * Says nothing without a voice for the language: another language's would say another word.
 * @param {string} text
 * @param {string} language
 * @param {(heard: boolean) => void} [onOutcome]
 */
export function say(text, language, onOutcome = () => {}) {
  const voice = voiceFor(language);
  if (!voice) return;
  const utterance = Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang, rate: RATE });
  utterance.onstart = () => onOutcome(true);
  utterance.onerror = ({ error }) => HARMLESS.includes(error) || onOutcome(false);
  speechSynthesis.cancel();
  speechSynthesis.speak(utterance);
}
