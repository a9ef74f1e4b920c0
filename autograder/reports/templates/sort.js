addEventListener("click", (event) => {
  const heading = event.target.closest("th:has(button)");
  if (!heading) return;
  const body = heading.closest("table").tBodies[0];
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const each of heading.parentElement.cells) each.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const cell = (row) => row.cells[heading.cellIndex];
  const collator = new Intl.Collator(undefined, { numeric: true });
  const compare = (a, b) =>
    "value" in a.dataset ? a.dataset.value - b.dataset.value : collator.compare(a.textContent.trim(), b.textContent.trim());
  body.append(...[...body.rows].sort((a, b) => sign * compare(cell(a), cell(b))));
});