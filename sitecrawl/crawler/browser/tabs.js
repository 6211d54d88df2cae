// Opens the tabs whose panels are not in the page, and keeps what each one shows.
(() => {
  const { closest, controlledBy, hasText, isShown, parentOf, select, textOf } = __sitecrawl.dom;
  const { isSafe, press } = __sitecrawl.controls;
  const STRIP = "[role=tablist]", TAB = "[role=tab]", PANEL = "[role=tabpanel]";
  const LEVELS = 4, MARK = "sitecrawl-tab-";

  const isFilled = (panel) => Boolean(panel && (hasText(panel) || select(panel, "img").length));
  const isChosen = (tab) => tab.ariaSelected === "true";
  const panelAround = (element) => closest(parentOf(element), PANEL);
  const depthOf = (element) => (element ? 1 + depthOf(panelAround(element)) : 0);

  // The panels of a tab strip: those in its nearest ancestor that has any, less the panels of nested tabs.
  const panelsOf = (strip) => {
    for (let box = parentOf(strip), level = 0; box && level < LEVELS; box = parentOf(box), level++) {
      const panels = select(box, PANEL).filter((each) => panelAround(each) === closest(box, PANEL));
      if (panels.length) return panels;
    }
    return [];
  };
  const shownIn = (strip) => strip && panelsOf(strip).find((panel) => isFilled(panel) && isShown(panel));
  const labelsOf = (strip) => select(strip, TAB).map(textOf).join("\n");

  // The indexes of the tabs that must be pressed.
  const placesWithoutAPanel = (strip) => {
    const shown = shownIn(strip), tabs = select(strip, TAB);
    if (!shown || panelsOf(strip).filter(isFilled).length >= tabs.length) return [];
    const hasPanel = (tab) => isChosen(tab) || (isFilled(controlledBy(tab)) && controlledBy(tab) !== shown);
    return [...tabs.keys()].filter((place) => !hasPanel(tabs[place]) && isSafe(tabs[place]));
  };

  // Puts `mark` where the panel of the tab at `place` belongs. Call it for a strip's later tabs first.
  const putInOrder = (mark, strip, place) => {
    const tabs = select(strip, TAB), shown = shownIn(strip), chosen = Math.max(0, tabs.findIndex(isChosen));
    const panels = tabs.map((tab, each) => (each === chosen ? shown : controlledBy(tab) !== shown && controlledBy(tab)));
    const before = panels.slice(0, place).findLast(isFilled);
    if (before) return before.after(mark);
    let first = panels.find(isFilled);
    while (first.previousSibling?.data?.startsWith(MARK)) first = first.previousSibling;
    first.before(mark);
  };

  __sitecrawl.tabsOf = (root, gather) => {
    // A click may rebuild the DOM, so a strip is found again by its labels.
    const stripsLike = (labels) => select(root(), STRIP).filter((strip) => labelsOf(strip) === labels);
    const stripOf = (widget) => (location.pathname === path ? stripsLike(widget.labels)[widget.rank] : null);
    const pressTab = ({ widget, place }) => {
      const tab = select(stripOf(widget), TAB)[place];
      if (tab && isSafe(tab)) press(tab);
    };

    const widgets = [], found = [], waiting = [];
    let html, path, opened;

    // Queues the tabs of `strips`. Saves the HTML, with a comment where each tab's panel goes.
    const queue = (strips) => {
      const marks = [];
      // Inner strips go first, since pressing an outer tab takes them away.
      for (const strip of strips.sort((one, other) => depthOf(other) - depthOf(one))) {
        const places = placesWithoutAPanel(strip), labels = labelsOf(strip), shown = shownIn(strip);
        if (!places.length) continue;
        const chosen = select(strip, TAB).findIndex(isChosen);
        const widget = { labels, chosen, rank: stripsLike(labels).indexOf(strip), seen: new Set([textOf(shown)]) };
        const tabs = places.map((place) => ({ widget, place, html: "" }));
        widgets.push(widget);
        waiting.push(...tabs);
        for (const tab of tabs.toReversed()) {
          marks.push(document.createComment(`${MARK}${found.push(tab) - 1}`));
          putInOrder(marks.at(-1), strip, tab.place);
        }
      }
      path = location.pathname;
      html = marks.length ? gather.html() : null;
      marks.forEach((mark) => mark.remove());
    };
    const isRead = (strip) => widgets.some(({ labels, seen }) => labels === labelsOf(strip) && seen.has(textOf(shownIn(strip))));

    return {
      // Each of the two returns whether any tab needs a click.
      findIn(fold) {
        queue(select(fold, STRIP));
        return waiting.length > 0;
      },
      findTheRest() {
        queue(select(root(), STRIP).filter((strip) => !isRead(strip)));
        return waiting.length > 0;
      },

      // Whether there is a tab to click.
      next() {
        opened = waiting.shift();
        return Boolean(opened) && location.pathname === path;
      },
      click: () => pressTab(opened),
      // Returns a function that finds the panel of the clicked tab, or null if the tab showed nothing new.
      newPanel() {
        const { widget } = opened, panel = () => shownIn(stripOf(widget));
        if (!panel()) return null;
        // Two panels that look alike may differ behind their own tabs or folds.
        const isNowChosen = select(stripOf(widget), TAB)[opened.place]?.ariaSelected === "true";
        const mayHideMore = isNowChosen && select(panel(), `${STRIP}, [aria-expanded=false]`).length > 0;
        if (widget.seen.has(textOf(panel())) && !mayHideMore) return null;
        widget.seen.add(textOf(panel()));
        return panel;
      },
      keep(panelHtml) {
        const { widget, place } = opened, label = document.createElement("strong");
        label.textContent = widget.labels.split("\n")[place];
        opened.html = `<section><p>${label.outerHTML}</p>${panelHtml}</section>`;
      },
      // Goes back to the tabs that the page chose, so that a later state of the page holds no second copy of a panel.
      restore() {
        for (const widget of widgets.filter((each) => !each.isRestored)) {
          widget.isRestored = true;
          pressTab({ widget, place: widget.chosen });
        }
      },

      areAny: () => widgets.length > 0,
      html: () => (html ?? gather.html()).replace(/<!--sitecrawl-tab-(\d+)-->/g, (_, number) => found[number]?.html ?? "").toWellFormed(),
    };
  };
})();
