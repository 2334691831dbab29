// Conveniences only: every page works without this file.
"use strict";

for (const button of document.querySelectorAll("[data-copies]")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const source = document.getElementById(button.dataset.copies);
    source.select();
    // A club room's plain HTTP has no navigator.clipboard.
    await (navigator.clipboard ? navigator.clipboard.writeText(source.value) : document.execCommand("copy"));
    button.textContent = document.body.dataset.copied;
  });
}

for (const button of document.querySelectorAll("[data-prints]")) {
  button.hidden = false;
  button.addEventListener("click", () => window.print());
}

const zones = document.querySelector("[data-guesses-time-zone] select[name$=time_zone]");
const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones && [...zones.options].some((option) => option.value === here)) zones.value = here;

// A form that comes back with a fault may be longer than the screen.
document.querySelector(".error:not(:empty)")?.scrollIntoView({ block: "center" });

const result = document.getElementById("result");
const refreshStakes = () => result.dispatchEvent(new Event("change"));

// Where there is room for one answer, tapping a chip and typing in the box displace each other.
function keepOneAnswer(input) {
  const group = input.closest("[data-one-answer]");
  if (!group || input.closest(".near, .place")) return;
  if (input.matches("label input")) {
    for (const box of group.querySelectorAll(".name-box > input, .chips > input")) box.value = "";
    group.querySelector("[id^=near]")?.replaceChildren();
  } else {
    for (const chip of group.querySelectorAll(".chips:not(.near) label input")) chip.checked = false;
  }
}

function keepOnOneSide(input) {
  if (!input.closest(".players")) return;
  for (const chip of result.querySelectorAll(".players input")) {
    if (chip !== input && chip.value === input.value) chip.checked = false;
  }
}

if (result) {
  result.addEventListener("input", ({ target }) => {
    keepOneAnswer(target);
    keepOnOneSide(target);
    const group = target.closest("fieldset");
    group?.querySelector(".error")?.remove();
    group?.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
  });
  result.addEventListener("htmx:afterSettle", ({ target }) => {
    if (!target.id.startsWith("near")) return;
    if (target.parentElement.contains(document.activeElement)) target.scrollIntoView({ block: "nearest" });
    // Near names may come with one already chosen.
    refreshStakes();
  });
  // Whoever comes back to the form should see the note at its top about what they have just sent.
  history.scrollRestoration = "manual";
  window.addEventListener("pageshow", ({ persisted }) => {
    // A page kept for the Back button has a spent key, and its rematch would be taken for a repeat.
    if (persisted && result.elements.key) window.location.replace(window.location.href);
    // A page fetched again has its old answers put back, just after this event.
    else setTimeout(() => result.querySelector(".players :checked") && refreshStakes());
  });
}

// The second press of a double-click would find its job done, and the page would show that refusal.
const DOUBLE_PRESS_MS = 1000;
for (const form of document.querySelectorAll("form[method=post]")) {
  let sent = -Infinity;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sent < DOUBLE_PRESS_MS) event.preventDefault();
    else sent = event.timeStamp;
  });
  window.addEventListener("pageshow", () => (sent = -Infinity));
}

// A long job shows how far it has got, and is not sent twice.
for (const form of document.querySelectorAll("form[data-progress]")) {
  const notice = form.querySelector(".progress");
  let asking;
  async function ask() {
    const reply = await fetch(form.dataset.progress);
    const { done, total } = reply.ok ? await reply.json() : {};
    if (!total) return;
    Object.assign(notice.querySelector("progress"), { max: total, value: done });
    notice.querySelector("span").textContent = `${done.toLocaleString()} of ${total.toLocaleString()} matches`;
  }
  form.addEventListener("submit", (event) => {
    if (!notice.hidden) return event.preventDefault();
    notice.hidden = false;
    if (form.dataset.progress) asking = setInterval(ask, 700);
  });
  window.addEventListener("pageshow", () => {
    notice.hidden = true;
    clearInterval(asking);
  });
}

// The server would cut a larger upload off, with no page to say why.
for (const input of document.querySelectorAll("input[data-largest]")) {
  input.addEventListener("change", () => {
    const tooLarge = input.files[0]?.size > Number(input.dataset.largest);
    input.setCustomValidity(tooLarge ? input.dataset.tooLarge : "");
    input.reportValidity();
  });
}
