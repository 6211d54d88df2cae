// Opens accordions, and presses the buttons that extend or page a list. Such a button is recognized by its position
// after a list and by its effect, so its label can be in any language.
(() => {
  const { gather } = __sitecrawl;
  const { isSafe, press, hasTriedToLeave } = __sitecrawl.controls;
  const AROUND_THE_CONTENT = "body > header, footer, aside, dialog, [role=banner], [role=dialog], [role=menu], [role=menubar], [role=toolbar], [role=search], [role=tablist]";
  const NAVIGATION = "nav, [role=navigation]";
  const MOST_LISTS = 5, LEVELS = 7;

  const textOf = (element) => element?.textContent.trim().replace(/\s+/g, " ") ?? "";
  const content = () => document.querySelector("main, [role=main]");
  const inTheContent = (selector) =>
    [...(content() ?? document.body).querySelectorAll(selector)].filter(
      (each) => !each.closest(AROUND_THE_CONTENT) && isSafe(each) && each.checkVisibility(),
    );
  const opensAPopUp = (control) => (control.ariaHasPopup ?? "false") !== "false" || control.role === "combobox";

  const panelOf = (control) => {
    const named = control.getAttribute("aria-controls");
    if (named) return document.getElementById(named);
    return control.nextElementSibling ?? control.closest("h2, h3, h4, h5, h6, dt, summary")?.nextElementSibling;
  };
  // Whether a click may add text. A panel that has text and is merely hidden is in the HTML already, and needs none.
  const lacksItsPanel = (control) => {
    const panel = panelOf(control);
    return !textOf(panel) || panel.checkVisibility({ visibilityProperty: true }) && panel.offsetHeight > 1;
  };

  // A click may rebuild the DOM, so a control is remembered by its label and its index among those with that label.
  const opened = new Set();
  let fold;
  __sitecrawl.folds = {
    next() {
      const counts = new Map();
      for (const control of hasTriedToLeave() ? [] : inTheContent("[aria-expanded], details > summary")) {
        const label = textOf(control), number = counts.get(label) ?? 0, name = `${number} ${label}`;
        counts.set(label, number + 1);
        const isClosed = control.localName === "summary" ? !control.parentElement.open && textOf(control.parentElement) === label : control.ariaExpanded === "false";
        if (!isClosed || opened.has(name) || opensAPopUp(control) || control.closest(NAVIGATION) || !lacksItsPanel(control)) continue;
        fold = { control, name };
        return label;
      }
      return null;
    },
    click() {
      opened.add(fold.name);
      press(fold.control);
    },
    keep: () => gather.add(true),
  };

  const kindOf = (element) => `${element.localName} ${element.classList[0] ?? ""}`;
  const rowsIn = (box) => {
    const last = box && [...box.children].findLast(textOf);
    const rows = last && !box.closest("pre") ? [...box.children].filter((each) => kindOf(each) === kindOf(last) && textOf(each)) : [];
    const areRows = rows.every((row) => row.matches("li, tr, a, article, div[class], [role=row], [role=listitem]") || row.querySelector("a[href]"));
    return rows.length > 1 && areRows && !last.matches("button") ? rows : [];
  };

  // Finds the list that ends right before a control. Returns the list's element, the tag and class of its rows
  // (`kind`), and the control or its ancestor that follows the list (`group`).
  const placeOf = (control) => {
    for (let group = control, up = 0; group && group !== content() && up < LEVELS; group = group.parentElement, up++) {
      let before = group.previousElementSibling;
      while (before && !textOf(before)) before = before.previousElementSibling;
      const siblings = before && kindOf(before) !== kindOf(group) && before.previousElementSibling && kindOf(before.previousElementSibling) === kindOf(before);
      if (siblings && !before.matches("p, button")) return { list: group.parentElement, kind: kindOf(before), group };
      for (let list = before, down = 0; list && down < LEVELS; list = [...list.children].findLast(textOf), down++) {
        if (rowsIn(list).length && kindOf(before) !== kindOf(group)) return { list, kind: kindOf(rowsIn(list)[0]), group };
      }
    }
    return null;
  };
  const rowsAt = ({ list, kind }) => [...list.children].filter((each) => kindOf(each) === kind);
  // A row is identified by its first line and first link, so that a toggle such as monthly/yearly prices adds no rows.
  const nameOf = (row) => `${(row.innerText ?? "").trim().split(/[\n\t]/)[0]} ${(row.closest("a") ?? row.querySelector("a"))?.href}`;

  // A web component keeps its button in its shadow root.
  const customButtons = () => {
    const hosts = [...document.querySelectorAll(":defined")].filter((each) => each.shadowRoot?.querySelector("button"));
    return [...new Set(hosts.map((each) => each.localName))].filter((name) => name.endsWith("button")).map((name) => `, ${name}`).join("");
  };

  const pagers = () => {
    const groups = new Map();
    for (const control of inTheContent(`button, [role=button], a:is([href='#'], [href^=javascript])${customButtons()}`)) {
      const isAToggle = control.ariaPressed !== null || control.role === "switch" || control.ariaExpanded === "true";
      const place = !isAToggle && !opensAPopUp(control) && !control.closest("form") && (content() || !control.closest(NAVIGATION)) && placeOf(control);
      if (place) groups.set(place.list, { ...place, controls: [...(groups.get(place.list)?.controls ?? []), control] });
    }
    return [...groups.values()];
  };

  // The lists are handled one by one: `number` is the index of the current list, and `page` the page of it that is
  // shown.
  let number = 0, page = 1, pager, chosen, name, seen = new Set(), before;
  const nameOfControl = (control) => `${textOf(control)} ${control.ariaLabel} ${control.querySelector("svg")?.innerHTML}`;
  const controlFor = ({ controls }) =>
    controls.find((each) => textOf(each) === String(page + 1)) ??
    controls.find((each) => nameOfControl(each) === name) ??
    // On page 1 "previous" is disabled, so take the first control that is not "1". Later, take a lone button again even
    // if its label has changed, as from "Load 20 more" to "Load 5 more".
    (page === 1 || (controls.length === 1 && name.includes("alone")) ? controls.find((each) => textOf(each) !== "1") : undefined);
  const nextList = () => void ([number, page, name, seen] = [number + 1, 1, undefined, new Set()]);

  __sitecrawl.lists = {
    next() {
      while (number < MOST_LISTS && !hasTriedToLeave()) {
        const all = pagers();
        // A "load more" button may vanish at the end of its list. The next list then moves up to the same index.
        if (page > 1 && all.length < pager.count) [number, page] = [number - 1, 1], nextList();
        if (!all[number]) break;
        pager = { ...all[number], count: all.length };
        if ((chosen = controlFor(pager))) return [textOf(chosen), chosen.ariaLabel, chosen.title].join(" ");
        nextList();
      }
      return null;
    },
    skip: nextList,
    click() {
      for (const row of rowsAt(pager)) seen.add(nameOf(row));
      before = { rows: rowsAt(pager).length, text: __sitecrawl.text() };
      const isAlone = pager.controls.length === 1 && pager.group.querySelectorAll("button, [role=button], a").length <= 1;
      name = isAlone ? "alone" : nameOfControl(chosen);
      press(chosen);
    },
    keep() {
      const now = pager.list.isConnected ? pager : pagers()[number];
      const rows = now && !hasTriedToLeave() ? rowsAt(now) : null;
      const hasGrown = rows ? rows.length > before.rows || rows.some((row) => !seen.has(nameOf(row))) : !hasTriedToLeave();
      if (hasGrown) return gather.add(), page++, true;
      // The text changed but no row was added, so the control may be a toggle. A second press undoes it.
      if (__sitecrawl.text() !== before.text && chosen.isConnected && page === 1) press(chosen);
      return nextList(), false;
    },
  };
})();
