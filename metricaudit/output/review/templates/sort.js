const headings = [...document.querySelectorAll("thead th")];
const body = document.querySelector("tbody");

function compare(a, b) {
  if (a.dataset.order && b.dataset.order) return a.dataset.order - b.dataset.order;
  return a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
}

headings.forEach((heading, column) => heading.addEventListener("click", () => {
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  const isEmpty = (row) => row.cells[column].textContent === "";
  body.append(...[...body.rows].sort(
    (a, b) => isEmpty(a) - isEmpty(b) || direction * compare(a.cells[column], b.cells[column]),
  ));
}));
