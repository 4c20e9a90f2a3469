// Keeps an open page true: time left counts down, what is marked data-live is read again, and the page says
// so when it cannot be. A data-live-from anywhere on the page names another address to read it from.

const READ_EVERY = 15000;
const LIVE = ["[data-live]", ".heading p", ".sidebar nav a"];
const UNITS = { d: 86400, h: 3600, m: 60, s: 1 };

// The server sends seconds left and not a time, since this device's clock may be wrong.
const deadlines = new WeakMap();

// As the time_left macro words it.
function spell(seconds) {
  let rest = seconds - (seconds % 60) || seconds;
  const parts = [];
  for (const [unit, size] of Object.entries(UNITS)) {
    const amount = Math.floor(rest / size);
    if (amount || parts.length) parts.push(amount ? amount + unit : "");
    rest %= size;
  }
  return parts.slice(0, 2).join(" ").trim() || "0s";
}

function countDown() {
  for (const badge of document.querySelectorAll("[data-left]")) {
    if (!deadlines.has(badge)) deadlines.set(badge, Date.now() + 1000 * badge.dataset.left);
    const left = (deadlines.get(badge) - Date.now()) / 1000;
    const whole = Math.floor(Math.abs(left));
    const text = left > 0 ? `${spell(whole)} left` : `Deadline missed${whole >= 60 ? ` ${spell(whole)} ago` : ""}`;
    if (badge.textContent !== text) badge.textContent = text;
    badge.className = `badge ${left <= 0 ? "bad" : left < 1800 ? "warn" : ""}`;
  }
}

// Each part's markup as the server sent it, so that a part which has not changed is left alone.
const asSent = new WeakMap(LIVE.flatMap((parts) => [...document.querySelectorAll(parts)]).map((part) => [part, part.outerHTML]));
const ownTitle = document.title;
let readAt = new Date();
let touchedAt = 0;
let reading = false;

// Rows move, so the focus and a form's refusal go by what they are about.
const about = (element) => [element.closest("[data-row]")?.dataset.row, element.getAttribute("href"), element.closest("form")?.getAttribute("action")].join();

function replace(part, fresh) {
  const html = fresh.outerHTML;
  if (asSent.get(part) === html) return;
  const twin = (element, among) => [...fresh.querySelectorAll(among)].find((each) => about(each) === about(element));
  const focused = part === document.activeElement ? fresh : part.contains(document.activeElement) && twin(document.activeElement, "a, button");
  for (const answer of part.querySelectorAll("form .answer")) twin(answer.closest("form"), "form")?.append(answer);
  part.replaceWith(fresh);
  asSent.set(fresh, html);
  if (focused) focused.focus({ preventScroll: true });
}

// A button that is where it was stays ready. The style sheet holds the others back for a moment.
function keepingButtonsSteady(change) {
  const place = (button) => [about(button), Math.round(button.getBoundingClientRect().top)].join();
  const buttons = () => [...document.querySelectorAll("[data-live] .act button")];
  const before = new Set(buttons().map(place));
  change();
  for (const button of buttons()) button.classList.toggle("steady", before.has(place(button)));
}

function sayHowItStands(lost, link) {
  document.querySelector("#lost")?.remove();
  const untaken = Number(document.querySelector("[data-untaken]")?.dataset.untaken);
  document.title = (lost ? "Out of date · " : untaken ? `(${untaken}) ` : "") + ownTitle;
  if (!lost) return;
  const note = Object.assign(document.createElement("p"), { id: "lost", className: "note bad", role: "alert" });
  note.textContent = `${lost} This is how things stood at ${readAt.toISOString().slice(11, 16)} UTC, and newer pages do not show. `;
  if (link) note.append(Object.assign(document.createElement("a"), { href: "/", target: "_blank", textContent: link }));
  document.querySelector("main").prepend(note);
}

async function readAgain() {
  if (reading || !document.querySelector("[data-live]")) return;
  reading = true;
  const address = document.querySelector("[data-live-from]")?.dataset.liveFrom ?? location.href;
  const response = await fetch(address, { redirect: "manual", signal: AbortSignal.timeout(10000) }).catch(() => null);
  const html = response?.status === 200 && (await response.text().catch(() => ""));
  const page = new DOMParser().parseFromString(html || "", "text/html");
  reading = false;
  if (response?.status === 401 || response?.type === "opaqueredirect") return sayHowItStands("Your sign-in has expired.", "Sign in again");
  if (response?.status === 404) return sayHowItStands("This is no longer kept.");
  if (!page.querySelector("[data-live]")) return sayHowItStands("Lost contact with sevwatch, and still trying.");
  // A row must not move away under a finger, or while its button waits for an answer.
  if (Date.now() - touchedAt < 1000 || document.querySelector("[data-live] [aria-busy]")) return void setTimeout(readAgain, 1500);
  readAt = new Date();
  keepingButtonsSteady(() => {
    for (const parts of LIVE) {
      const fresh = page.querySelectorAll(parts);
      document.querySelectorAll(parts).forEach((part, n) => fresh[n] && replace(part, fresh[n]));
    }
    countDown();
    labelCells();
    sayHowItStands();
  });
}

// A phone stacks a table's cells and hides its headings, so each figure takes its heading along.
function labelCells() {
  for (const table of document.querySelectorAll("table:has(> thead):has(.wide)")) {
    const headings = [...table.tHead.rows[table.tHead.rows.length - 1].cells].flatMap((cell) => Array(cell.colSpan).fill(cell.textContent.trim()));
    for (const row of table.querySelectorAll(":scope > tbody > tr")) {
      let column = 0;
      for (const cell of row.cells) {
        const speaksForItself = !column || cell.colSpan > 1 || cell.matches(".wide, .act, :has(.badge)");
        if (cell.matches(".num") || !speaksForItself) cell.dataset.label ??= headings[column] ?? "";
        column += cell.colSpan;
      }
    }
  }
}

document.addEventListener("pointerdown", () => (touchedAt = Date.now()));
document.addEventListener("visibilitychange", () => document.hidden || readAgain());
addEventListener("online", readAgain);
// forms.js puts in a whole body where a form is answered by a page.
new MutationObserver(labelCells).observe(document.documentElement, { childList: true });
setInterval(countDown, 1000);
setInterval(readAgain, READ_EVERY);
countDown();
labelCells();
sayHowItStands();
