// Opens the accordions whose panels are not in the page.
(() => {
  const { closest, controlledBy, hasText, isShown, textOf } = __sitecrawl.dom;
  const { hasTriedToLeave, inTheContent, opensAPopUp, press } = __sitecrawl.controls;

  const panelOf = (control) => {
    if (control.hasAttribute("aria-controls")) return controlledBy(control);
    return control.nextElementSibling ?? control.closest("h2, h3, h4, h5, h6, dt, summary")?.nextElementSibling;
  };

  // Whether a click may add text. A panel that has text and is merely hidden is in the HTML already, and needs none.
  const lacksItsPanel = (control) => {
    const panel = panelOf(control);
    if (!panel || !hasText(panel)) return true;
    // Behind a tab that is not chosen, nothing has a height.
    if (!control.checkVisibility()) return isShown(panel);
    return panel.checkVisibility({ visibilityProperty: true }) && panel.offsetHeight > 1;
  };

  const isClosed = (control) => {
    if (control.localName !== "summary") return control.ariaExpanded === "false";
    return !control.parentElement.open && textOf(control.parentElement) === textOf(control);
  };

  const needsAClick = (control) =>
    isClosed(control) && !opensAPopUp(control) && !closest(control, "nav, [role=navigation]") && lacksItsPanel(control);

  __sitecrawl.foldsOf = (content, gather) => {
    // A click may rebuild the DOM, so a control is known by its label and its index among those with that label.
    const controlsByName = () => {
      const counts = new Map(), controls = new Map();
      for (const control of inTheContent(content(), "[aria-expanded], details > summary")) {
        const label = textOf(control), number = counts.get(label) ?? 0;
        counts.set(label, number + 1);
        controls.set(`${number} ${label}`, control);
      }
      return controls;
    };

    const opened = new Set();
    let name, control;
    return {
      // Whether there is a fold to click.
      next() {
        const waiting = [...controlsByName()].find(([name, control]) => !opened.has(name) && needsAClick(control));
        if (!waiting || hasTriedToLeave()) return false;
        [name, control] = waiting;
        return true;
      },
      click() {
        opened.add(name);
        press(control);
      },
      keep: () => gather.add(true),
      // The panel of the fold that was clicked last.
      panel() {
        const now = controlsByName().get(name);
        return now?.localName === "summary" ? now.parentElement : now && panelOf(now);
      },
    };
  };
})();
