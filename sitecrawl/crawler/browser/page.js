// Runs in every page before its own scripts.
(() => {
  // The context is offline, so that nothing leaves it unseen; apps that ask would wait for ever.
  Object.defineProperty(Navigator.prototype, "onLine", { get: () => true });
  window.open = () => null;
  // A request whose answer cannot be read, or that outlives its page, is a beacon.
  const send = window.fetch;
  window.fetch = (input, how) =>
    how?.keepalive || how?.mode === "no-cors" ? Promise.resolve(new Response()) : send(input, how);
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) delete window[name];

  const shadowRoots = (root, found = []) => {
    for (const element of root.querySelectorAll("*")) {
      if (element.shadowRoot) {
        found.push(element.shadowRoot);
        shadowRoots(element.shadowRoot, found);
      }
    }
    return found;
  };

  const sitecrawl = {
    // Changes when the text does, though not when a clock ticks.
    state(selector) {
      const root = document.documentElement;
      if (!root || document.readyState === "loading") return null;
      const roots = [root, ...shadowRoots(root)];
      if (selector && !roots.some((each) => each.querySelector(selector))) return null;
      let hash = 0;
      for (const each of roots) {
        const text = each.textContent.replace(/\d+/g, "");
        for (let at = 0; at < text.length; at++) hash = (hash * 31 + text.charCodeAt(at)) | 0;
      }
      return hash;
    },

    html() {
      const root = document.documentElement;
      for (const fallback of root.querySelectorAll("noscript")) fallback.remove();
      const opening = root.cloneNode().outerHTML.replace("</html>", "");
      const inner = root.getHTML?.({ shadowRoots: shadowRoots(root) }) ?? root.innerHTML;
      return `<!doctype html>${opening}${inner}</html>`.toWellFormed();
    },
  };
  Object.defineProperty(window, "__sitecrawl", { value: sitecrawl });
})();
