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

  const SCREENS_IN_A_SCROLL = 50;
  const isAtTheEnd = (box) => box.scrollTop + box.clientHeight >= box.scrollHeight - 2;
  const nextFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

  // An app may scroll a box of its own, and not the window.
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

  // What bears on an element's text, less what is usual or inherited. Sizes are rounded, so that they do not vary.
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

  // The reader of the HTML has no style sheets, so each element is given its computed style. Returns those elements.
  const writeStyles = (parent, above, written = []) => {
    for (const element of [...parent.children, ...(parent.shadowRoot?.children ?? [])]) {
      const style = getComputedStyle(element), declarations = declarationsOf(element, style, above);
      if (declarations) element.setAttribute(STYLE, declarations), written.push(element);
      if (!/^(pre|svg|head)$/.test(element.localName)) writeStyles(element, style, written);
    }
    return written;
  };

  // For each of the last few looks at the page, whether its figures had changed.
  let figures, figureChanges = [];
  const lookAtFigures = () => {
    const now = sitecrawl.text().replace(/\D+/g, " ");
    [figureChanges, figures] = [[...figureChanges.slice(-2), figures !== undefined && now !== figures], now];
  };

  const sitecrawl = {
    // A screen at a time, so that every part comes into view. Whether there was any way to go.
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

    // Changes when the text does, though not when a clock ticks.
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

    // Whether a figure is being animated. A clock changes only once a second.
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
