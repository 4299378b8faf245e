// @ts-check
// A browser drops its requests when the network changes, as just after joining a Wi-Fi, and one lost script
// leaves the page blank. This is no module, so that it runs before the others are asked for.

addEventListener(
  "error",
  async ({ target }) => {
    if (!(target instanceof HTMLScriptElement || (target instanceof HTMLLinkElement && target.rel === "stylesheet"))) return;
    const address = target instanceof HTMLScriptElement ? target.src : target.href;
    // Reloading while the network is away would leave only the browser's own error page.
    do await new Promise((resolve) => setTimeout(resolve, 1000));
    while (!(await fetch(address, { method: "HEAD" }).then((answer) => answer.ok, () => false)));
    location.reload();
  },
  true,
);
