// A part is the whole page, or a panel that a tab has drawn. Each has its own folds, lists and tabs.
(() => {
  const partOf = (root, content, htmlNow) => {
    const gather = __sitecrawl.gathering(htmlNow);
    const part = {
      gather,
      folds: __sitecrawl.foldsOf(content, gather),
      lists: __sitecrawl.listsOf(content, gather),
      tabs: __sitecrawl.tabsOf(root, gather),
      // A fold may close when the next one opens, so what it holds cannot wait. Returns whether it has tabs to click.
      lookIntoFold() {
        part.listsInFold = __sitecrawl.listsOf(part.folds.panel, gather);
        return part.tabs.findIn(part.folds.panel());
      },
    };
    return part;
  };

  const body = () => document.body;
  const main = () => __sitecrawl.dom.select(document.body, "main, [role=main]")[0] ?? document.body;
  const outerParts = [];
  // `part` is the one that is being opened.
  __sitecrawl.part = __sitecrawl.page = partOf(body, main, __sitecrawl.htmlNow);

  // Whether the tab that was clicked has drawn a new panel, which is then the part.
  __sitecrawl.enterPanel = () => {
    const panel = __sitecrawl.part.tabs.newPanel();
    if (!panel) return false;
    outerParts.push(__sitecrawl.part);
    __sitecrawl.part = partOf(panel, panel, () => __sitecrawl.htmlOf(panel()));
    __sitecrawl.part.gather.begin();
    return true;
  };

  __sitecrawl.leavePanel = () => {
    const copy = new DOMParser().parseFromString(__sitecrawl.part.tabs.html(), "text/html");
    __sitecrawl.part = outerParts.pop();
    __sitecrawl.part.tabs.keep(copy.body.innerHTML);
  };
})();
