// Keeps what a page shows only for a while: rows that scroll away, earlier pages of a list, panels that close again.
// It holds a copy of the page, and merges each later state into that.
(() => {
  let kept = null, isChanged = false, haveRowsGone = false, isFrozen = false;
  let first = "", lastText = "";

  const parse = (html) => new DOMParser().parseFromString(html, "text/html");
  const textOf = (node) => node.textContent.trim();
  const kindOf = (node) => `${node.nodeName} ${node.classList?.[0] ?? ""}`;
  const linksOf = (node) => [...(node.querySelectorAll?.("[href], [src]") ?? [])].map((each) => each.getAttribute("href") ?? each.getAttribute("src"));
  const contentOf = (node) => `${node.nodeName} ${textOf(node)} ${node.getAttribute?.("href") ?? ""} ${linksOf(node)}`;
  const isHidden = (node) => node.hidden || /display:\s*none/.test(node.getAttribute?.("data-sitecrawl-style") ?? "");

  const textsOf = (node) => {
    const texts = [], walker = node.ownerDocument.createTreeWalker(node, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) if (textOf(walker.currentNode)) texts.push(textOf(walker.currentNode));
    return texts;
  };

  const groupsOf = (nodes, keyOf) => {
    const groups = new Map();
    for (const node of nodes) groups.set(keyOf(node), [...(groups.get(keyOf(node)) ?? []), node]);
    return groups;
  };

  // Whether two nodes that open with the same text are one node at two times, and not two rows of a list. They are if
  // one has all the texts of the other, or if the old one holds a heading, a table, a list or an accordion.
  const isTheSamePart = (old, now) => {
    if (old.nodeType !== Node.ELEMENT_NODE) return true;
    const [fewer, more] = [textsOf(old), textsOf(now)].sort((a, b) => a.length - b.length);
    const isASection = old.querySelector("h1, h2, table, ul, ol, [aria-expanded]");
    return isASection || fewer.every((text) => more.includes(text));
  };

  // Maps each new child to the old child that it is a later state of: by equal content, then first text, then tag and
  // class.
  const pairsOf = (olds, nows) => {
    const pairs = new Map(), taken = new Set();
    const pairBy = (keyOf, mayPair) => {
      const candidates = groupsOf(olds.filter((old) => !taken.has(old)), keyOf);
      for (const [key, group] of groupsOf(nows.filter((now) => !pairs.has(now)), keyOf)) {
        group.forEach((now, place) => {
          const old = candidates.get(key)?.[place];
          if (old && mayPair(old, now)) pairs.set(now, old), taken.add(old);
        });
      }
    };
    const [oldKinds, kinds] = [groupsOf(olds, kindOf), groupsOf(nows, kindOf)];
    const isARow = (node) => node.nodeType === Node.ELEMENT_NODE && Math.max(oldKinds.get(kindOf(node))?.length ?? 0, kinds.get(kindOf(node))?.length ?? 0) > 1;
    pairBy(contentOf, () => true);
    pairBy((node) => `${node.nodeName} ${textsOf(node)[0]}`, isTheSamePart);
    pairBy(kindOf, (old) => !isARow(old) || !textOf(old) || old.querySelector("h1, table, ul, ol, [aria-expanded]"));
    return { pairs, taken, isARow };
  };

  // Merges `now` into `old`. A node with text that has left the page is kept if it is a row of a list, or with
  // `keepsAll`. Any other, such as a "Loading..." placeholder, is removed.
  const merge = (old, now, keepsAll) => {
    // isEqualNode ignores a <template>'s content, which here is a serialized shadow root.
    if (old.isEqualNode(now) && !old.querySelector?.("template") && old.localName !== "template") return;
    if (old.nodeType !== Node.ELEMENT_NODE) return void (old.data = now.data);
    if (isHidden(now) && !isHidden(old)) return;
    for (const { name } of [...old.attributes]) old.removeAttribute(name);
    for (const attribute of now.attributes) old.setAttributeNode(attribute.cloneNode());
    if (old.localName === "template") return void (old.innerHTML = now.innerHTML);

    const olds = [...old.childNodes], nows = [...now.childNodes];
    const { pairs, taken, isARow } = pairsOf(olds, nows);
    for (const gone of olds.filter((each) => !taken.has(each))) {
      const stays = gone.nodeType !== Node.COMMENT_NODE && textOf(gone) && (keepsAll || isARow(gone));
      if (!stays) gone.remove();
    }
    let last = null;
    const following = () => (last ? last.nextSibling : old.firstChild);
    for (const child of nows) {
      if (pairs.has(child)) {
        merge(pairs.get(child), child, keepsAll);
        if (textOf(child) && !(last?.compareDocumentPosition(pairs.get(child)) & Node.DOCUMENT_POSITION_PRECEDING)) last = pairs.get(child);
        continue;
      }
      // Insert a new row after the kept rows that have left the page, such as those of a list's previous page.
      while (following() && (!textOf(following()) || (!taken.has(following()) && kindOf(following()) === kindOf(child)))) last = following();
      last = old.insertBefore(child, following());
    }
  };

  const textNow = () => `${__sitecrawl.text()} ${document.links.length}`;

  const add = (keepsAll = false) => {
    if (!first || isFrozen) return;
    kept ??= parse(first);
    const now = parse(__sitecrawl.htmlNow());
    kept.head.replaceWith(now.head);
    merge(kept.body, now.body, keepsAll);
    [isChanged, haveRowsGone, lastText] = [true, false, textNow()];
  };

  const observer = new MutationObserver((records) => {
    haveRowsGone ||= records.some((each) => each.type === "characterData" || [...each.removedNodes].some(textOf));
  });

  const serialized = () => `<!doctype html>${kept.documentElement.outerHTML}`;

  __sitecrawl.gather = {
    // Call this once the page has its content, so that no placeholder is kept.
    begin() {
      if (first) return;
      [first, lastText] = [__sitecrawl.latestHtml, textNow()];
      observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    },
    add,
    addIfRowsHaveGone: () => haveRowsGone && add(),
    // Stops gathering, because the app has moved to another route.
    freeze: () => void (isFrozen = true),
    html() {
      if (!kept && !isFrozen) return null;
      add(true);
      return kept ? serialized() : first;
    },
    htmlIfChanged() {
      if (textNow() !== lastText) add();
      const html = isChanged ? serialized() : null;
      isChanged = false;
      return html;
    },
  };
})();
