// Runs in every page before its own scripts.
(() => {
  // The browser context is offline, so that no request bypasses the crawler. Claim to be online, or an app that checks
  // would wait for ever.
  Object.defineProperty(Navigator.prototype, "onLine", { get: () => true });
  window.open = () => null;
  // A no-cors or keepalive fetch is taken for an analytics beacon: it gets an empty response, and is never sent.
  const send = window.fetch;
  const isABeacon = (request) => request?.keepalive || request?.mode === "no-cors";
  window.fetch = (input, how) => (isABeacon(how) || isABeacon(input) ? Promise.resolve(new Response()) : send(input, how));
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

  const SCREENS_IN_A_SCROLL = 50;
  const isAtTheEnd = (box) => box.scrollTop + box.clientHeight >= box.scrollHeight - 2;
  const nextFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

  // The element to scroll: an app may scroll a container of its own, and not the window.
  const scroller = () => {
    let box = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
    const scrolls = (each) =>
      each.scrollHeight > each.clientHeight && each.clientHeight > innerHeight / 2 &&
      /auto|scroll/.test(getComputedStyle(each).overflowY);
    while (box && !scrolls(box)) box = box.parentElement;
    return box && box !== document.body && box !== document.documentElement ? box : document.scrollingElement;
  };

  const STYLE = "data-sitecrawl-style";
  const INHERITED = ["visibility", "font-weight", "font-style", "white-space"];
  const USUAL = {
    "clip": "auto", "clip-path": "none", "flex-direction": "row", "text-decoration-line": "none", "vertical-align": "baseline",
  };

  // The computed styles that matter to extraction, less those that are the default or inherited from the parent
  // (`above`). Sizes are replaced by fixed values, so that the HTML is the same in each run.
  const declarationsOf = (element, style, above) => {
    const said = [];
    const say = (name, value = style.getPropertyValue(name)) => said.push(`${name}:${value}`);
    const differs = (name) => style.getPropertyValue(name) !== above.getPropertyValue(name);
    if (style.display !== (element.localName === "div" ? "block" : "inline")) say("display");
    INHERITED.filter(differs).forEach((name) => say(name));
    for (const [name, usual] of Object.entries(USUAL)) if (style.getPropertyValue(name) !== usual) say(name);
    if (style.position === "fixed") say("position");
    if (differs("font-family") && /mono|courier/i.test(style.fontFamily)) say("font-family", "monospace");
    if (style.position === "absolute" && parseFloat(style.left) < -999) say("left", "-9999px");
    if (style.display.endsWith("grid")) say("grid-template-columns", `repeat(${style.gridTemplateColumns.split("px").length - 1},1fr)`);
    for (const side of style.display.startsWith("inline") ? ["margin-left", "margin-right"] : []) {
      if (parseFloat(style.getPropertyValue(side)) >= 3) say(side, "1em");
    }
    const drawn = /^(li|td|i|span)$/.test(element.localName) && getComputedStyle(element, "::before").content;
    if (drawn?.length === 3) say("content", drawn);
    return said.join(";");
  };

  // The extractor gets only HTML, so each element's computed style is written to an attribute. Returns those elements.
  const writeStyles = (parent, above, written = []) => {
    for (const element of [...parent.children, ...(parent.shadowRoot?.children ?? [])]) {
      const style = getComputedStyle(element), declarations = declarationsOf(element, style, above);
      if (declarations) element.setAttribute(STYLE, declarations), written.push(element);
      if (!/^(pre|svg|head)$/.test(element.localName)) writeStyles(element, style, written);
    }
    return written;
  };

  // The numbers in the page's text at the last poll, and for each of the last three polls whether they had changed.
  let figures, figureChanges = [];
  const lookAtFigures = () => {
    const now = sitecrawl.text().replace(/\D+/g, " ");
    [figureChanges, figures] = [[...figureChanges.slice(-2), figures !== undefined && now !== figures], now];
  };

  const sitecrawl = {
    // Scrolls a screen at a time, so that lazy content comes into view. Returns whether the page moved.
    async scroll() {
      const box = scroller();
      const start = box?.scrollTop;
      for (let screen = 0; box && screen < SCREENS_IN_A_SCROLL && !isAtTheEnd(box); screen++) {
        box.scrollBy({ top: Math.min(box.clientHeight, innerHeight), behavior: "instant" });
        await nextFrame();
        __sitecrawl.gather.addIfRowsHaveGone();
      }
      return box?.scrollTop !== start;
    },

    text: () => [document.body, ...shadowRoots(document)].map((each) => each?.textContent).join(""),

    // A hash of the text without its digits, so that a ticking clock is no change. Null while the document is loading,
    // or while nothing matches `selector`.
    state(selector) {
      const root = document.documentElement;
      if (!root || document.readyState === "loading") return null;
      const roots = [root, ...shadowRoots(root)];
      if (selector && !roots.some((each) => each.querySelector(selector))) return null;
      lookAtFigures();
      let hash = 0;
      for (const each of roots) {
        const text = each.textContent.replace(/\d+/g, "");
        for (let at = 0; at < text.length; at++) hash = (hash * 31 + text.charCodeAt(at)) | 0;
      }
      return hash;
    },

    // Whether a number is being animated, like a count-up. It changes on most polls, and a clock only once a second.
    isCounting() {
      const wasCounting = figureChanges.filter(Boolean).length > 1;
      if (wasCounting) lookAtFigures();
      return wasCounting;
    },

    // The page as it is now, or with all that was gathered from it.
    html: () => __sitecrawl.gather.html() ?? sitecrawl.htmlNow(),

    htmlNow() {
      const root = document.documentElement;
      for (const fallback of root.querySelectorAll("noscript")) fallback.remove();
      const styled = writeStyles(root, getComputedStyle(root), [root]);
      root.setAttribute(STYLE, "");
      const opening = root.cloneNode().outerHTML.replace("</html>", "");
      const inner = root.getHTML?.({ shadowRoots: shadowRoots(root) }) ?? root.innerHTML;
      for (const element of styled) element.removeAttribute(STYLE);
      return (sitecrawl.latestHtml = `<!doctype html>${opening}${inner}</html>`.toWellFormed());
    },
  };
  Object.defineProperty(window, "__sitecrawl", { value: sitecrawl });
})();
