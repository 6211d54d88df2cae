// Opens the tabs whose panels are not in the page, and keeps what each one shows.
(() => {
  const STRIP = "[role=tablist]", TAB = "[role=tab]", PANEL = "[role=tabpanel]";
  const isFilled = (panel) => Boolean(panel && (panel.textContent.trim() || panel.querySelector("img")));
  const isChosen = (tab) => tab.ariaSelected === "true";
  const controlledBy = (tab) => document.getElementById(tab.getAttribute("aria-controls"));
  const labelOf = (tab) => tab.textContent.trim().replace(/\s+/g, " ");

  const { isSafe, press } = __sitecrawl.controls;

  // The panels of a tab strip: those in its nearest ancestor that has any, less the panels of nested tabs.
  const panelsOf = (strip) => {
    for (let box = strip.parentElement, level = 0; box && level < 4; box = box.parentElement, level++) {
      const outer = box.closest(PANEL);
      const panels = [...box.querySelectorAll(PANEL)].filter((each) => each.parentElement.closest(PANEL) === outer);
      if (panels.length) return panels;
    }
    return [];
  };
  const shownIn = (strip) => panelsOf(strip).find((panel) => isFilled(panel) && panel.checkVisibility());

  // A click may rebuild the DOM, so a strip is found again by its labels.
  const labelsOf = (strip) => [...strip.querySelectorAll(TAB)].map(labelOf).join("\n");
  const stripsLike = (labels) => [...document.querySelectorAll(STRIP)].filter((strip) => labelsOf(strip) === labels);
  const stripOf = (widget) => stripsLike(widget.labels)[widget.rank];

  const widgets = [], waiting = [];
  let html, path, opened;

  __sitecrawl.tabs = {
    // Returns whether any tab needs a click. Saves the page's HTML, with a comment where each widget's other panels go.
    find() {
      const marks = [];
      for (const strip of document.querySelectorAll(STRIP)) {
        const shown = shownIn(strip), tabs = [...strip.querySelectorAll(TAB)], labels = labelsOf(strip);
        if (!shown || panelsOf(strip).filter(isFilled).length >= tabs.length) continue;
        const widget = { labels, rank: stripsLike(labels).indexOf(strip), seen: new Set([shown.textContent]), added: "" };
        const hasPanel = (tab) => isChosen(tab) || (isFilled(controlledBy(tab)) && controlledBy(tab) !== shown);
        tabs.forEach((tab, place) => hasPanel(tab) || !isSafe(tab) || waiting.push({ widget, place }));
        marks.push(document.createComment(`sitecrawl-tabs-${widgets.push(widget) - 1}`));
        shown.after(marks.at(-1));
      }
      [html, path] = [waiting.length && __sitecrawl.html(), location.pathname];
      marks.forEach((mark) => mark.remove());
      return waiting.length > 0;
    },

    openNext() {
      opened = location.pathname === path && waiting.shift();
      const tab = opened && stripOf(opened.widget)?.querySelectorAll(TAB)[opened.place];
      if (tab) press(tab);
      return Boolean(opened);
    },

    areLeft: () => waiting.length > 0,

    keepPanel() {
      const { widget, place } = opened, strip = location.pathname === path && stripOf(widget);
      const shown = strip && shownIn(strip);
      if (!shown || widget.seen.has(shown.textContent)) return;
      widget.seen.add(shown.textContent);
      const label = document.createElement("strong");
      label.textContent = widget.labels.split("\n")[place];
      widget.added += `<section><p>${label.outerHTML}</p>${shown.innerHTML}</section>`;
    },

    html: () => html.replace(/<!--sitecrawl-tabs-(\d+)-->/g, (_, number) => widgets[number]?.added ?? "").toWellFormed(),
  };
})();
