// Keys: every page works without this file.
// An element with data-key="x" answers to x, and one with data-key="g x" to g and then x.
"use strict";

const TEXT_BOX = "textarea, select, input:not([type=radio], [type=checkbox])";
let prefix = "";

function moveThroughRows(step) {
  const links = [...document.querySelectorAll("main tbody tr")]
    .map((row) => row.querySelector("a, button"))
    .filter(Boolean);
  const here = links.findIndex((link) => link.closest("tr").contains(document.activeElement));
  links[Math.max(0, Math.min(links.length - 1, here + step))]?.focus();
}

function press(element) {
  if (element.matches(TEXT_BOX)) return element.focus();
  element.click();
  // The focus stays on the choice, so that another digit changes it and is not typed into the reason.
  if (element.type === "radio") element.focus();
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches(TEXT_BOX);
  const chosen = event.target.matches("[name=severity]:checked");
  if ((typing || chosen) && event.key === "Escape") return event.target.blur();
  if (typing || event.ctrlKey || event.metaKey || event.altKey || event.key.length > 1) return;

  // What is typed after a choice is its reason. Taken as keys, an "s" in it would skip and a "2" would choose again.
  if (chosen && !/[1-4 ?]/.test(event.key)) return event.target.form.elements.reason?.focus();

  const keys = prefix + event.key;
  prefix = keys === "g" ? "g " : "";
  const element = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === keys);
  if (element) press(element);
  else if (keys === "j" || keys === "k") moveThroughRows(keys === "j" ? 1 : -1);
  else return;
  event.preventDefault();
});

document.querySelector("[data-back]")?.addEventListener("click", () => history.back());
document.querySelector(".sidebar [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
