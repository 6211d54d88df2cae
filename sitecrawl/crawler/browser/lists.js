// Presses the buttons that extend or page a list. Such a button is recognized by its position after a list and by its
// effect, so its label can be in any language.
(() => {
  const { childrenOf, closest, hasText, parentOf, select, textOf } = __sitecrawl.dom;
  const { hasTriedToLeave, inTheContent, opensAPopUp, press } = __sitecrawl.controls;
  const BUTTON = "button, [role=button], a:is([href='#'], [href^=javascript])";
  const FIELD = "textarea, select, input:not([type=hidden], [type=checkbox])";
  const MOST_LISTS_THAT_STAY = 5, LEVELS = 7;

  const kindOf = (element) => `${element.localName} ${element.classList[0] ?? ""}`;
  const lastIn = (box) => childrenOf(box).findLast(hasText);
  const isLikeARow = (row) => row.matches("li, tr, a, article, div[class], [role=row], [role=listitem]") || select(row, "a[href]").length > 0;
  const rowsIn = (box) => {
    const last = lastIn(box);
    if (!last || last.matches("button") || closest(box, "pre")) return [];
    const rows = childrenOf(box).filter((each) => kindOf(each) === kindOf(last) && hasText(each));
    return rows.length > 1 && rows.every(isLikeARow) ? rows : [];
  };

  // Finds the list that ends right before a control. Returns the list's element, the tag and class of its rows
  // (`kind`), and the control or its ancestor that follows the list (`group`).
  const placeOf = (control, content) => {
    for (let group = control, up = 0; group && group !== content && up < LEVELS; group = parentOf(group), up++) {
      let before = group.previousElementSibling;
      while (before && !hasText(before)) before = before.previousElementSibling;
      if (!before || kindOf(before) === kindOf(group)) continue;
      const standsAmongRows = before.previousElementSibling && kindOf(before.previousElementSibling) === kindOf(before);
      if (standsAmongRows && !before.matches("p, button")) return { list: parentOf(group), kind: kindOf(before), group };
      for (let list = before, down = 0; list && down < LEVELS; list = lastIn(list), down++) {
        const [row] = rowsIn(list);
        if (row) return { list, kind: kindOf(row), group };
      }
    }
    return null;
  };
  const rowsAt = ({ list, kind }) => childrenOf(list).filter((each) => kindOf(each) === kind);
  // A row is identified by its first line and first link, so that a toggle such as monthly/yearly prices adds no rows.
  const nameOf = (row) => {
    const [line] = (row.innerText?.trim() || textOf(row)).split(/[\n\t]/);
    return `${line} ${(closest(row, "a") ?? select(row, "a")[0])?.href}`;
  };

  const isAToggle = (control) => control.ariaPressed !== null || control.role === "switch" || control.ariaExpanded === "true";
  // A button after a form's fields sends them, or adds one.
  const actsOnAForm = (control, place) => {
    const form = closest(control, "form");
    if (!form) return false;
    return closest(place.list, "form") !== form || [...rowsAt(place), place.group].some((each) => select(each, FIELD).length > 0);
  };

  const pagersIn = (content) => {
    const groups = new Map();
    for (const control of inTheContent(content, BUTTON)) {
      const isInTheSiteMenu = content === document.body && closest(control, "nav, [role=navigation]");
      if (isAToggle(control) || opensAPopUp(control) || isInTheSiteMenu) continue;
      const place = placeOf(control, content);
      if (!place || actsOnAForm(control, place)) continue;
      groups.set(place.list, { ...place, controls: [...(groups.get(place.list)?.controls ?? []), control] });
    }
    return [...groups.values()];
  };

  // An icon inside a button may be all that names it.
  const labelOf = (control) => {
    const names = [control, ...select(control, "*")].flatMap((each) => [each.ariaLabel, each.title, each.alt]);
    return [textOf(control), ...names].join(" ").trim();
  };
  const nameOfControl = (control) => `${textOf(control)} ${control.ariaLabel} ${control.querySelector("svg")?.innerHTML}`;

  __sitecrawl.listsOf = (content, gather) => {
    // The lists are handled one by one: `number` is the index of the current list, and `page` the page of it that is
    // shown.
    let number = 0, page = 1, listsThatStayed = 0, pager, chosen, name, seen = new Set(), before;
    const controlFor = ({ controls }) =>
      controls.find((each) => textOf(each) === String(page + 1)) ??
      controls.find((each) => nameOfControl(each) === name) ??
      // On page 1 "previous" is disabled, so take the first control that is not "1". Later, take a lone button again
      // even if its label has changed, as from "Load 20 more" to "Load 5 more".
      (page === 1 || (controls.length === 1 && name === "alone") ? controls.find((each) => textOf(each) !== "1") : undefined);
    const startList = (index) => {
      if (page === 1) listsThatStayed++;
      [number, page, name, seen] = [index, 1, undefined, new Set()];
    };

    return {
      // The control to click, or null if there is none.
      next() {
        while (listsThatStayed < MOST_LISTS_THAT_STAY && !hasTriedToLeave()) {
          const all = pagersIn(content());
          // A "load more" button may vanish at the end of its list. The next list then moves up to the same index.
          if (page > 1 && all.length < pager.count) startList(number);
          if (!all[number]) break;
          pager = { ...all[number], count: all.length };
          chosen = controlFor(pager);
          if (chosen) return { label: labelOf(chosen), isInAForm: closest(chosen, "form") !== null };
          startList(number + 1);
        }
        return null;
      },
      skip: () => startList(number + 1),
      click() {
        for (const row of rowsAt(pager)) seen.add(nameOf(row));
        before = { rows: rowsAt(pager).length, text: __sitecrawl.text() };
        const isAlone = pager.controls.length === 1 && select(pager.group, "button, [role=button], a").length <= 1;
        name = isAlone ? "alone" : nameOfControl(chosen);
        press(chosen);
      },
      // Whether the click added rows.
      keep() {
        const now = pager.list.isConnected ? pager : pagersIn(content())[number];
        const hasNewRows = (rows) => rows.length > before.rows || rows.some((row) => !seen.has(nameOf(row)));
        if (!hasTriedToLeave() && (!now || hasNewRows(rowsAt(now)))) {
          gather.addPageOf(now?.list);
          page++;
          return true;
        }
        // The text changed but no row was added, so the control may be a toggle. A second press undoes it.
        if (__sitecrawl.text() !== before.text && chosen.isConnected && page === 1) press(chosen);
        startList(number + 1);
        return false;
      },
    };
  };
})();
