// Conveniences only: every page works without this file.
"use strict";

for (const button of document.querySelectorAll("[data-copies]")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const source = document.getElementById(button.dataset.copies);
    source.select();
    // A club room's plain HTTP has no navigator.clipboard.
    await (navigator.clipboard ? navigator.clipboard.writeText(source.value) : document.execCommand("copy"));
    button.textContent = "Copied";
  });
}

for (const button of document.querySelectorAll("[data-prints]")) {
  button.hidden = false;
  button.addEventListener("click", () => window.print());
}

const zones = document.querySelector("[data-guesses-time-zone] select[name$=time_zone]");
const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones && [...zones.options].some((option) => option.value === here)) zones.value = here;

const result = document.getElementById("result");
if (result) {
  // Where there is room for one answer, tapping a chip and typing in the box displace each other.
  result.addEventListener("input", ({ target }) => {
    const group = target.closest(".duel .side, .lengths");
    if (!group || target.closest(".near")) return;
    if (target.type === "radio") {
      group.querySelector("input:not([type=radio])").value = "";
      group.querySelector("[id^=near]")?.replaceChildren();
    } else {
      for (const chip of group.querySelectorAll(".chips:not(.near) [type=radio]")) chip.checked = false;
    }
  });
  // Near names may come with one already chosen, which changes the stakes.
  result.addEventListener("htmx:afterSettle", ({ target }) => {
    if (target.id.startsWith("near")) result.dispatchEvent(new Event("change"));
  });
}

// A form brought back by the Back button has a spent key, and its rematch would be taken for a repeat.
window.addEventListener("pageshow", ({ persisted }) => {
  if (persisted && result?.elements.key) window.location.replace(window.location.href);
});
