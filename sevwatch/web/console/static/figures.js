// Charts by touch and arrow keys, and parts of a page that take a while. The pages work without this file.

const pointsBeside = (point) => [...point.closest(".chart").querySelectorAll(".point")];

// A chart is one stop for Tab, at its latest point.
for (const chart of document.querySelectorAll(".chart")) {
  chart.querySelectorAll(".point").forEach((point, n, all) => point.setAttribute("tabindex", n === all.length - 1 ? 0 : -1));
}

document.addEventListener("keydown", (event) => {
  if (!event.target.matches(".point") || event.altKey || event.metaKey) return;
  const points = pointsBeside(event.target);
  const here = points.indexOf(event.target);
  const next = { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: points.length - 1 }[event.key];
  if (next === undefined) return;
  points[next]?.focus();
  event.preventDefault();
});

// A finger cannot hover, so its first tap tells the value and its second opens the list.
let finger = false;
let told = null;
document.addEventListener("pointerdown", (event) => (finger = event.pointerType === "touch"));
document.addEventListener("click", (event) => {
  const point = event.target.closest(".point");
  if (point && finger && event.detail && point !== told) {
    event.preventDefault();
    point.focus();
  }
  told = point;
});

async function fill(part) {
  const response = await fetch(part.dataset.from, { redirect: "manual" }).catch(() => null);
  if (response?.status === 202) return fill(part);
  const html = response?.status === 200 ? await response.text() : "";
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById(part.id);
  if (fresh) part.replaceChildren(...fresh.childNodes);
}
document.querySelectorAll("[data-from]").forEach(fill);
