// Following server-sent events. EventSource would hide both the status and a line that has gone dead.

import { backOff, send } from "./api.js";
import { showConnection } from "./frame.js";

// The service says something every 15 seconds.
const SILENCE_MS = 35_000;

const isRefusal = (error) => error.status >= 400 && error.status < 500 && !error.passing;

/** Calls `onEvent(name, data)` until `signal` aborts, and `onGone()` if the service refuses for good, as `isGone`
 * tells from the error; `onError` hears of any other. `query()` is asked anew for each connection, to say where to resume. */
export async function follow(path, { token, query = () => ({}), signal, onEvent, onGone, isGone = isRefusal, onError = () => {} }) {
  signal.addEventListener("abort", () => showConnection(true));
  let failures = 0;
  while (!signal.aborted) {
    const line = new AbortController();
    const hangUp = () => line.abort();
    signal.addEventListener("abort", hangUp, { signal: line.signal });
    addEventListener("offline", hangUp, { signal: line.signal });
    // Browsers allow six connections to a site, and a sleeping phone loses its own without notice.
    document.addEventListener("visibilitychange", hangUp, { signal: line.signal });
    let watchdog = setTimeout(hangUp, SILENCE_MS);
    let failure;
    try {
      const response = await send(path, { token, query: query(), signal: line.signal });
      for await (const block of blocksOf(response.body)) {
        failures = 0;
        showConnection(true);
        clearTimeout(watchdog);
        watchdog = setTimeout(hangUp, SILENCE_MS);
        const data = block.match(/^data: ?(.*)$/m);
        if (data) onEvent(block.match(/^event: ?(.*)$/m)?.[1], JSON.parse(data[1]));
      }
    } catch (error) {
      if (isGone(error)) return onGone();
      onError(error);
      if (error.status === undefined) reportError(error);
      failure = error;
    } finally {
      clearTimeout(watchdog);
      hangUp();
    }
    if (signal.aborted) return;
    if (document.hidden) {
      await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    } else {
      showConnection(failures === 0 || (failure && isRefusal(failure)));
      await backOff(failures++, failure);
    }
  }
}

async function* blocksOf(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value, done } = await reader.read().catch(() => ({ done: true }));
    if (done) return;
    const blocks = (rest + value).split("\n\n");
    rest = blocks.pop();
    yield* blocks;
  }
}
