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
  const MILLISECONDS_IN_A_GLANCE = 200;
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
  const UNSTYLED_INSIDE = /^(pre|svg|head)$/;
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
      if (!UNSTYLED_INSIDE.test(element.localName)) writeStyles(element, style, written);
    }
    return written;
  };

  // Copies the children that `box` shows, each with its computed style.
  const copyInto = (target, box) => {
    for (const node of __sitecrawl.dom.nodesIn(box)) {
      const isWhole = node.nodeType !== Node.ELEMENT_NODE || UNSTYLED_INSIDE.test(node.localName);
      const copy = target.appendChild(target.ownerDocument.importNode(node, isWhole));
      if (node.nodeType === Node.ELEMENT_NODE) copy.setAttribute(STYLE, declarationsOf(node, getComputedStyle(node), getComputedStyle(box)));
      if (!isWhole) copyInto(copy, node);
    }
  };

  const hashOf = (text) => {
    let hash = 0;
    for (let at = 0; at < text.length; at++) hash = (hash * 31 + text.charCodeAt(at)) | 0;
    return hash;
  };

  const figuresNow = () => sitecrawl.text().replace(/\D+/g, " ");
  let lastPoll, haveFiguresChanged = false;
  const noteFigures = (words) => {
    const figures = figuresNow();
    if (words === lastPoll?.words && figures !== lastPoll.figures) haveFiguresChanged = true;
    lastPoll = { words, figures };
  };
  // It waits on the page's own timers and frames, which a busy machine delays as much as it does an animation.
  const doFiguresChange = async () => {
    const before = figuresNow();
    await new Promise((done) => setTimeout(done, MILLISECONDS_IN_A_GLANCE));
    await nextFrame();
    return figuresNow() !== before;
  };

  const sitecrawl = {
    // Scrolls a screen at a time, so that lazy content comes into view. Returns whether the page moved.
    async scroll() {
      const box = scroller();
      const start = box?.scrollTop;
      for (let screen = 0; box && screen < SCREENS_IN_A_SCROLL && !isAtTheEnd(box); screen++) {
        box.scrollBy({ top: Math.min(box.clientHeight, innerHeight), behavior: "instant" });
        await nextFrame();
        __sitecrawl.part.gather.addIfRowsHaveGone();
      }
      return box?.scrollTop !== start;
    },

    shadowRoots: () => shadowRoots(document),

    text: () => [document.body, ...shadowRoots(document)].map((each) => each?.textContent).join(""),

    // A hash of the text without its digits, so that a ticking clock is no change. Null while the document is loading,
    // or while nothing matches `selector`.
    state(selector) {
      const root = document.documentElement;
      if (!root || document.readyState === "loading") return null;
      const roots = [root, ...shadowRoots(root)];
      if (selector && !roots.some((each) => each.querySelector(selector))) return null;
      const words = hashOf(roots.map((each) => each.textContent).join("").replace(/\d+/g, ""));
      noteFigures(words);
      return words;
    },

    // Whether a number is being animated, like a count-up. It changes at two glances in a row, and a clock does not.
    async isCounting() {
      haveFiguresChanged &&= (await doFiguresChange()) && (await doFiguresChange());
      return haveFiguresChanged;
    },

    // The page with all that was gathered from it.
    html: () => __sitecrawl.page.gather.html(),

    htmlNow() {
      const root = document.documentElement;
      for (const fallback of root.querySelectorAll("noscript")) fallback.remove();
      const styled = writeStyles(root, getComputedStyle(root), [root]);
      root.setAttribute(STYLE, "");
      const opening = root.cloneNode().outerHTML.replace("</html>", "");
      const inner = root.getHTML?.({ shadowRoots: shadowRoots(root) }) ?? root.innerHTML;
      for (const element of styled) element.removeAttribute(STYLE);
      return `<!doctype html>${opening}${inner}</html>`.toWellFormed();
    },

    // A document whose body holds what `box` shows now.
    htmlOf(box) {
      const { body } = document.implementation.createHTMLDocument();
      if (box) copyInto(body, box);
      return body.outerHTML.toWellFormed();
    },
  };
  Object.defineProperty(window, "__sitecrawl", { value: sitecrawl });
})();
