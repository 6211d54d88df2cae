// Keeps what a page shows only for a while: rows that scroll away, earlier pages of a list, panels that close again.
// It holds a copy of the page, and merges each later state into that.
(() => {
  const { hasTriedToLeave } = __sitecrawl.controls;
  const SHADOW = "sitecrawl-shadow", PAGED = "data-sitecrawl-paged";

  // A shadow root is written as a <template>, whose content is no child of it. In the copy it is a plain element.
  const parse = (html) => {
    const copy = new DOMParser().parseFromString(html, "text/html");
    for (let template; (template = copy.querySelector("template[shadowrootmode]")); ) {
      const root = copy.createElement(SHADOW);
      root.append(template.content);
      template.replaceWith(root);
    }
    return copy;
  };
  const serialize = (copy) =>
    `<!doctype html>${copy.documentElement.outerHTML}`
      .replaceAll(`<${SHADOW}>`, '<template shadowrootmode="open">')
      .replaceAll(`</${SHADOW}>`, "</template>");

  // The place of a tab strip's other panels. It is in the page only for a moment, but must stay in the copy.
  const isAMark = (node) => node.nodeType === Node.COMMENT_NODE && node.data.startsWith("sitecrawl-");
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

  // Whether the changed nodes are clocks or live figures. Rows like "Day 1" and "Day 2" are not: they share their words.
  const withoutFigures = (node) => `${node.nodeName} ${textOf(node).replace(/\d[\d.,]*/g, "")} ${linksOf(node)}`;
  const differOnlyInFigures = (olds, nows, siblings) => {
    const alike = groupsOf(siblings, withoutFigures);
    const isLive = (now, place) => withoutFigures(now) === withoutFigures(olds[place]) && alike.get(withoutFigures(now)).length === 1;
    return olds.length === nows.length && nows.every(isLive);
  };

  // Maps each new child to the old child that it is a later state of: by equal content, then first text, then words,
  // then tag and class.
  const pairsOf = (olds, nows, isPaged) => {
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
    const left = (nodes, paired) => nodes.filter((each) => !paired.has(each) && textOf(each));
    if (!isPaged && differOnlyInFigures(left(olds, taken), left(nows, pairs), nows)) pairBy(withoutFigures, () => true);
    const isASection = (old) => !isPaged && old.querySelector("h1, table, ul, ol, [aria-expanded]");
    pairBy(kindOf, (old) => !isARow(old) || !textOf(old) || isASection(old));
    return { pairs, taken, isARow };
  };

  const keptForGood = new WeakSet();

  // Merges `now` into `old`. A node with text that has left the page is kept if it is a row of a list, or with
  // `keepsAll`, and then for good. Any other, such as a "Loading..." placeholder, is removed.
  const merge = (old, now, keepsAll) => {
    if (old.isEqualNode(now)) return;
    if (old.nodeType !== Node.ELEMENT_NODE) return void (old.data = now.data);
    if (isHidden(now) && !isHidden(old)) return;
    for (const { name } of [...old.attributes]) old.removeAttribute(name);
    for (const attribute of now.attributes) old.setAttributeNode(attribute.cloneNode());

    const olds = [...old.childNodes].filter((each) => !isAMark(each)), nows = [...now.childNodes];
    const { pairs, taken, isARow } = pairsOf(olds, nows.filter((each) => !isAMark(each)), now.hasAttribute(PAGED));
    for (const gone of olds.filter((each) => !taken.has(each))) {
      const hasText = gone.nodeType !== Node.COMMENT_NODE && textOf(gone);
      if (hasText && (keepsAll || isARow(gone))) keptForGood.add(gone);
      if (!keptForGood.has(gone)) gone.remove();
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

  // `htmlNow` returns a document: the whole page, or one panel of it.
  __sitecrawl.gathering = (htmlNow) => {
    let kept = null, isChanged = false, haveRowsGone = false;
    let first = "", latest = "", lastText = "";

    const add = (keepsAll = false) => {
      // Once the app has drawn another route, nothing in the page belongs to this one.
      if (!first || hasTriedToLeave()) return;
      kept ??= parse(first);
      const now = parse(htmlNow());
      kept.head.replaceWith(now.head);
      merge(kept.body, now.body, keepsAll);
      [isChanged, haveRowsGone, lastText] = [true, false, textNow()];
    };

    const observer = new MutationObserver((records) => {
      haveRowsGone ||= records.some((each) => each.type === "characterData" || [...each.removedNodes].some(textOf));
    });

    return {
      // Call this once the page has its content, so that no placeholder is kept.
      begin() {
        first ||= latest || htmlNow();
        lastText ||= textNow();
      },
      watchForRowsThatGo() {
        for (const root of [document.body, ...__sitecrawl.shadowRoots()]) {
          observer.observe(root, { subtree: true, childList: true, characterData: true });
        }
      },
      add,
      addIfRowsHaveGone: () => haveRowsGone && add(),
      // The rows of another page of `list` are new, even if only their figures differ.
      addPageOf(list) {
        list?.setAttribute(PAGED, "");
        add();
        list?.removeAttribute(PAGED);
      },
      html() {
        if (!kept) return first && hasTriedToLeave() ? first : (latest = htmlNow());
        add(true);
        return serialize(kept);
      },
      htmlIfChanged() {
        if (textNow() !== lastText) add();
        const html = isChanged ? serialize(kept) : null;
        isChanged = false;
        return html;
      },
    };
  };
})();
