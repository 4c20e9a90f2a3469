// What every form that posts gets. It is sent without leaving the page, so a refusal of any kind appears
// in the form and the text stays. The other half is `_PageRoute` in layout.py.
"use strict";

const POSTS = "form[method=post]";
const TYPED = "textarea, select, input:not([type=hidden], [type=password], [type=file]), [name=seen]";
const TIME_TO_READ = 2000;

function tell(form, tone, text, signIn) {
  form.querySelector(".answer")?.remove();
  const note = Object.assign(document.createElement("p"), { className: `note answer ${tone}`, textContent: text });
  note.role = tone === "bad" ? "alert" : "status";
  if (signIn) note.append(" ", Object.assign(document.createElement("a"), { href: signIn, target: "_blank", textContent: "Sign in again" }));
  form.append(note);
  return note;
}

// Unsent text is kept for as long as the tab, under what the form is about. The browser's own memory goes
// by position, and would put one ticket's answer into the next one's form.
function draftKey(form) {
  const about = [...form.querySelectorAll("[type=hidden]:not([name=seen])")].map((input) => input.value);
  const place = [document.body.dataset.caller, location.pathname, about.length ? "" : location.search];
  return (form.dataset.draft ??= JSON.stringify([...place, form.getAttribute("action"), ...about]));
}

const fieldsOf = (form) => [...form.querySelectorAll(TYPED)];
const stateOf = (field) => (field.matches("[type=radio], [type=checkbox]") ? "checked" : "value");
const typedIn = (form) => JSON.stringify(fieldsOf(form).map((field) => field[stateOf(field)]));

function restoreDraft(form) {
  const draft = sessionStorage.getItem(draftKey(form));
  if (!draft || draft === typedIn(form) || JSON.parse(draft).length !== fieldsOf(form).length) return;
  fieldsOf(form).forEach((field, n) => (field[stateOf(field)] = JSON.parse(draft)[n]));
  form.closest("details")?.setAttribute("open", "");
  const drop = Object.assign(document.createElement("button"), { type: "button", className: "plain", textContent: "Discard it" });
  drop.onclick = () => (sessionStorage.removeItem(draftKey(form)), location.reload());
  tell(form, "info", "You typed this earlier and did not send it. ").append(drop);
}

document.addEventListener("input", ({ target: { form } }) => {
  if (form?.matches(POSTS) && document.body.dataset.caller) sessionStorage.setItem(draftKey(form), typedIn(form));
});

// Enter presses the form's main button, or its only one, and never one that destroys something.
document.addEventListener("keydown", (event) => {
  const field = event.target;
  const sends = field.matches("input") || (field.matches(TYPED) && (event.ctrlKey || event.metaKey));
  if (event.key !== "Enter" || event.isComposing || !sends || !field.form?.matches(POSTS)) return;
  event.preventDefault();
  if (field.name === "severity" && field.form.elements.reason) return field.form.elements.reason.focus();
  const buttons = [...field.form.elements].filter((each) => each.type === "submit");
  const main = buttons.length === 1 ? buttons[0] : buttons.find((each) => each.matches(".primary"));
  if (main && !main.matches(".danger") && !event.repeat) main.click();
});

// The form that began a job. If the job is refused, the person is taken back to it from the progress page.
let starter;

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches(POSTS)) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const action = event.submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.href;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  const options = { method: "POST", body, headers: { "Sevwatch-Form": "1" }, redirect: "manual" };
  const response = await fetch(action, options).catch(() => null);
  const next = response?.headers.get("Sevwatch-Next");
  const html = response?.headers.has("Sevwatch-Page") && (await response.text().catch(() => ""));
  if (next || html) sessionStorage.removeItem(draftKey(form));
  if (next || html) sessionStorage.removeItem(LAST_ANSWER);
  if (action === "/sign-out") sessionStorage.clear();
  if (next) return goTo(new URL(next, location));
  if (!form.matches("[data-again]")) starter = form;
  if (html) show(html, form.getAttribute("action") ?? location.href);
  else if (form === starter || !starter || !response) await refuse(form, response);
  else (await refuse(starter, response)), history.back();
  form.ariaBusy = null;
});

async function refuse(form, response) {
  const { detail, seen } = (await response?.json().catch(() => null)) ?? {};
  let text = "sevwatch did not answer, so this may not be saved. Your text is kept; try again.";
  let signIn;
  // Only a proxy in front of the service answers with a redirect, and it leads to the proxy's sign-in.
  if (response?.status === 401 || response?.type === "opaqueredirect") {
    text = "Your sign-in has expired, and nothing was saved. Sign in in a new tab, come back, and send this again.";
    signIn = "/";
  } else if (detail) text = detail;
  // Once the person has been told what changed, sending again is their choice. A double click is not.
  if (seen !== undefined) {
    const buttons = [...form.elements].filter((each) => each.type === "submit");
    buttons.forEach((each) => (each.disabled = true));
    setTimeout(() => buttons.forEach((each) => (each.disabled = false)), TIME_TO_READ);
    form.elements.seen.value = seen;
  }
  tell(form, "bad", text[0].toUpperCase() + text.slice(1), signIn).scrollIntoView({ block: "nearest" });
}

function goTo(address) {
  if (address.pathname + address.search !== location.pathname + location.search) return location.assign(address);
  history.scrollRestoration = "manual";
  if (address.hash !== location.hash) history.replaceState(null, "", address);
  location.reload();
}

// A form may be answered by a page, such as a preview. Back then returns to the form as it was left.
// It is shown at the form's address, which can be loaded again, and never at a button's, which only takes posts.
const shown = [];
// One that holds typed text, such as a backtest, is also there after following a link and coming back.
const LAST_ANSWER = "answer";
const whereabouts = () => JSON.stringify([document.body.dataset.caller, location.href, history.state]);

function parsed(html) {
  const answer = new DOMParser().parseFromString(html, "text/html");
  answer.body.classList.add("answered");
  return [answer.title, answer.body];
}

function show(html, address) {
  const inProgress = document.querySelector("[data-again]");
  if (!inProgress) {
    history.replaceState(shown.push([document.title, document.body]) - 1, "");
    history.pushState(null, "", address);
  }
  history.replaceState(shown.push(parsed(html)) - 1, "");
  [document.title, document.body] = shown.at(-1);
  if (document.querySelector("textarea")) sessionStorage.setItem(LAST_ANSWER, JSON.stringify([whereabouts(), html]));
  scrollTo(0, 0);
  prepareForms();
}

addEventListener("popstate", ({ state }) => {
  if (shown[state]) [document.title, document.body] = shown[state];
  else if (state !== null) return location.reload();
  prepareForms();
});
addEventListener("pageshow", (event) => event.persisted && location.reload());

function prepareForms() {
  for (const form of document.querySelectorAll(POSTS)) {
    form.setAttribute("autocomplete", "off");
    restoreDraft(form);
  }
  // A form marked data-again asks how a job is getting on.
  const again = document.querySelector("[data-again]");
  if (again) setTimeout(() => again.isConnected && again.requestSubmit(), 1000);
}

const [answeredAt, lastAnswer] = JSON.parse(sessionStorage.getItem(LAST_ANSWER)) ?? [];
if (answeredAt === whereabouts()) [document.title, document.body] = shown[history.state] = parsed(lastAnswer);
prepareForms();
