// Pressing a control, in such a way that it neither sends a form nor leaves the page.
(() => {
  const { closest, isShown, select } = __sitecrawl.dom;
  const AROUND_THE_CONTENT = "body > header, footer, aside, dialog, [role=banner], [role=dialog], [role=menu], [role=menubar], [role=toolbar], [role=search], [role=tablist]";

  // The hrefs that stay on the page: "#anchor" (but not a "#/route") and "javascript:void(0)". The crawl follows any
  // other link, so it is not clicked.
  const STAYS = /^(?:#(?!!?\/)|javascript:\s*(?:void\s*\(?\s*0\s*\)?)?;?$)/;
  const stays = (link) => !link || STAYS.test(link.getAttribute("href"));
  const sends = (control) => Boolean(control && (control.form || closest(control, "form"))) && control.type !== "button";
  const isSafe = (control) =>
    [closest(control, "[href]"), ...select(control, "a[href]")].every(stays) &&
    !sends(closest(control, "button, input")) && !control.disabled && control.ariaDisabled !== "true";

  const routeOf = ({ origin, pathname, hash }) => origin + pathname + (/^#!?\//.test(hash) ? hash.split("?")[0] : "");
  let isGuarded = false, hasTriedToLeave = false;
  const guard = () => {
    isGuarded = true;
    addEventListener("submit", (event) => (event.preventDefault(), event.stopImmediatePropagation()), true);
    // Allow a change of only the query or anchor, as in a pager's ?page=2, and cancel any other navigation. A
    // client-side router still draws its other page after that, so stop gathering.
    window.navigation?.addEventListener("navigate", (event) => {
      if (event.destination.sameDocument && routeOf(new URL(event.destination.url)) === routeOf(location)) return;
      event.preventDefault();
      if (event.destination.sameDocument) hasTriedToLeave = true;
    });
  };

  __sitecrawl.controls = {
    isSafe,
    press(control) {
      if (!isGuarded) guard();
      control = control.shadowRoot?.querySelector("button") ?? control;
      for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
        control.dispatchEvent(new PointerEvent(type, { bubbles: true, cancelable: true, composed: true, pointerType: "mouse" }));
      }
    },
    opensAPopUp: (control) => (control.ariaHasPopup ?? "false") !== "false" || control.role === "combobox",
    // The controls in `box` that belong to the content, and may be pressed.
    inTheContent: (box, selector) =>
      select(box, selector).filter((each) => !closest(each, AROUND_THE_CONTENT) && isSafe(each) && isShown(each)),
    hasTriedToLeave: () => hasTriedToLeave,
  };
})();
