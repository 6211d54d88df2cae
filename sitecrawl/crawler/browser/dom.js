// Walks the page as it is drawn: a web component shows its shadow root, and a slot shows what is assigned to it.
(() => {
  const drawnNodesIn = (element) => {
    if (element instanceof HTMLSlotElement && element.assignedNodes().length) return element.assignedNodes();
    return [...(element.shadowRoot ?? element).childNodes];
  };
  // A script stays, since it may hold a formula's TeX.
  const nodesIn = (element) => drawnNodesIn(element).filter((node) => node.localName !== "style");
  const childrenOf = (element) => nodesIn(element).filter((node) => node.nodeType === Node.ELEMENT_NODE);
  const parentOf = (element) => element.assignedSlot ?? element.parentElement ?? element.parentNode?.host ?? null;

  const closest = (element, selector) => {
    while (element && !element.matches(selector)) element = parentOf(element);
    return element;
  };

  const select = (box, selector, found = []) => {
    for (const child of box ? childrenOf(box) : []) {
      if (child.matches(selector)) found.push(child);
      select(child, selector, found);
    }
    return found;
  };

  const isText = (node) => node.nodeType === Node.TEXT_NODE;
  const partsOf = (node) => (/^(style|script)$/.test(node.localName) ? [] : drawnNodesIn(node));
  const rawTextOf = (node) => (isText(node) ? node.data : partsOf(node).map(rawTextOf).join(""));
  const textOf = (element) => (element ? rawTextOf(element).trim().replace(/\s+/g, " ") : "");
  const hasText = (node) => (isText(node) ? /\S/.test(node.data) : partsOf(node).some(hasText));

  // Whether a visitor sees the element, at once or after choosing a tab.
  const isShown = (element) => {
    if (element.checkVisibility()) return true;
    const panel = closest(parentOf(element), "[role=tabpanel]");
    if (!panel || panel.checkVisibility()) return false;
    for (; element !== panel; element = parentOf(element)) {
      if (getComputedStyle(element).display === "none") return false;
    }
    return isShown(parentOf(panel));
  };

  const controlledBy = (control) => control.getRootNode().getElementById?.(control.getAttribute("aria-controls"));

  __sitecrawl.dom = { childrenOf, closest, controlledBy, hasText, isShown, nodesIn, parentOf, select, textOf };
})();
