// Pressing a control, in such a way that it neither sends a form nor leaves the page.
(() => {
  // A link to another page or route is followed by the crawl, and a form's button would send the form.
  const STAYS = /^(?:#(?!!?\/)|javascript:\s*(?:void\s*\(?\s*0\s*\)?)?;?$)/;
  const stays = (link) => !link || STAYS.test(link.getAttribute("href"));
  const sends = (control) => Boolean(control?.form) && control.type !== "button";

  const routeOf = ({ origin, pathname, hash }) => origin + pathname + (/^#!?\//.test(hash) ? hash.split("?")[0] : "");
  let isGuarded = false, hasTriedToLeave = false;
  const guard = () => {
    isGuarded = true;
    addEventListener("submit", (event) => (event.preventDefault(), event.stopImmediatePropagation()), true);
    // A pager may put its page in the query. A router that is stopped here still draws its other page.
    window.navigation?.addEventListener("navigate", (event) => {
      if (event.destination.sameDocument && routeOf(new URL(event.destination.url)) === routeOf(location)) return;
      event.preventDefault();
      if (event.destination.sameDocument) (hasTriedToLeave = true), __sitecrawl.gather.freeze();
    });
  };

  __sitecrawl.controls = {
    isSafe: (control) =>
      [control.closest("[href]"), ...control.querySelectorAll("a[href]")].every(stays) &&
      !sends(control.closest("button, input")) && !control.disabled && control.ariaDisabled !== "true",
    press(control) {
      if (!isGuarded) guard();
      control = control.shadowRoot?.querySelector("button") ?? control;
      for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
        control.dispatchEvent(new PointerEvent(type, { bubbles: true, cancelable: true, composed: true, pointerType: "mouse" }));
      }
    },
    hasTriedToLeave: () => hasTriedToLeave,
  };
})();
