// Only the rows in view are drawn, so the table stays quick at any size.
const STEP = 100;
const [search, outcome, count, shown, more] = ["search", "outcome", "count", "shown", "more"].map((id) =>
  document.getElementById(id),
);
const rows = JSON.parse(document.getElementById("rows").textContent);
const haystacks = rows.map(([url, , , detail]) => `${url} ${detail}`.toLowerCase());
let matches = [];

function draw() {
  for (const [url, ...cells] of matches.slice(shown.rows.length, shown.rows.length + STEP)) {
    const row = shown.insertRow();
    row.insertCell().append(Object.assign(document.createElement("a"), { href: url, rel: "noreferrer", textContent: url }));
    for (const cell of cells) row.insertCell().textContent = cell;
    row.cells[2].className = "number";
  }
  more.hidden = shown.rows.length === matches.length;
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  matches = rows.filter(
    (row, at) => (!outcome.value || row[1] === outcome.value) && words.every((word) => haystacks[at].includes(word)),
  );
  count.value = `${matches.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
  shown.replaceChildren();
  draw();
}

search.oninput = outcome.onchange = filter;
more.onclick = draw;
filter();
