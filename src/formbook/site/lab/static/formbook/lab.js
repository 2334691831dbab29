// Sends a form's values to the server as they change, and swaps in the parts that come back.
// No formula lives here.
"use strict";

const SECONDS_TO_PLAY = 8;
const MILLISECONDS_WHEN_BUSY = 250;

// Keeps one request in flight, and then sends the newest values.
function redrawer(form, address, whenSettled) {
  const trouble = form.querySelector("[data-trouble]");
  let wanted = null;
  let busy = false;

  async function draw(query) {
    const response = await fetch(`${address}?${query}`, { headers: { "X-Parts": "1" } });
    const text = await response.text();
    if (response.status === 429) {
      wanted ??= query;
      await new Promise((resume) => setTimeout(resume, MILLISECONDS_WHEN_BUSY));
    } else if (response.ok && !response.redirected) {
      const parts = document.createElement("template");
      parts.innerHTML = text;
      for (const part of [...parts.content.children]) document.getElementById(part.id)?.replaceWith(part);
      trouble.textContent = "";
    } else {
      trouble.textContent = response.status === 400 ? text : "The server could not draw that. Reload the page.";
    }
  }

  return async (query) => {
    wanted = query;
    if (busy) return;
    busy = true;
    while (wanted !== null) {
      [query, wanted] = [wanted, null];
      await draw(query).catch(() => { trouble.textContent = "The server did not answer."; });
    }
    busy = false;
    whenSettled?.(query);
  };
}

function animate(form) {
  // Only what the reader has moved is sent: a slider can't hold every value exactly.
  const values = new URLSearchParams(location.search);
  for (const stale of ["end", "whole"]) values.delete(stale);
  const scrubber = form.querySelector("[data-ends-with]");
  if (scrubber && scrubber.value === scrubber.max) values.delete(scrubber.name);

  const redrawSlowly = form.dataset.then && redrawer(form, form.dataset.then);
  let slowQuery = null;
  let holding = false;
  const settle = () => {
    const query = new URLSearchParams(values);
    query.delete("at");
    if (!redrawSlowly || holding || slowQuery === String(query)) return;
    redrawSlowly((slowQuery = String(query)));
  };
  const redraw = redrawer(form, form.dataset.redraws, settle);

  function remember() {
    const shared = new URLSearchParams(location.search);
    for (const { name } of form.elements) values.has(name) ? shared.set(name, values.get(name)) : shared.delete(name);
    history.replaceState(null, "", `?${shared}${location.hash}`);
  }

  function change(control) {
    values.set(control.name, control.value);
    if (control.name === scrubber?.dataset.endsWith) {
      scrubber.max = scrubber.value = control.value;
    }
    if (scrubber && scrubber.value === scrubber.max) values.delete(scrubber.name);
    const shown = control.id && form.querySelector(`output[for="${control.id}"]`);
    if (shown) shown.value = control.value;
    redraw(String(values));
  }

  // Another system has other sliders, and perhaps another scale.
  function reload(control) {
    const prefix = { system: "", vs: "vs-" }[control.name];
    for (const slider of prefix === undefined ? [] : control.closest(".sliders > *").parentNode.querySelectorAll("[type=range]")) {
      if (slider.name.startsWith("vs-") === (prefix === "vs-")) values.delete(slider.name);
    }
    if (prefix === "") for (const slider of form.querySelectorAll(".first [type=range], [name=drift]")) values.delete(slider.name);
    control.type === "checkbox" && !control.checked ? values.delete(control.name) : values.set(control.name, control.value);
    values.delete("vs-was");
    values.set("was", values.get("system") ?? form.elements.was.value);
    location.search = values;
  }

  form.addEventListener("input", ({ target }) => ("reloads" in target.dataset ? null : change(target)));
  form.addEventListener("change", ({ target }) => ("reloads" in target.dataset ? reload(target) : remember()));
  form.addEventListener("pointerdown", () => { holding = true; });
  for (const released of ["pointerup", "pointercancel"]) {
    window.addEventListener(released, () => { holding = false; settle(); });
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!event.submitter?.hasAttribute("data-counts-up")) return;
    change(event.submitter);
    event.submitter.value = Number(event.submitter.value) + 1;
    remember();
  });

  const player = form.querySelector("[data-plays]");
  if (player) {
    let timer = null;
    const pause = () => { clearInterval(timer); timer = null; player.textContent = "Play"; remember(); };
    player.hidden = false;
    scrubber.addEventListener("input", () => timer && pause());
    player.addEventListener("click", () => {
      if (timer) return pause();
      if (scrubber.value === scrubber.max) scrubber.value = 0;
      player.textContent = "Pause";
      change(scrubber);
      timer = setInterval(() => {
        scrubber.stepUp();
        change(scrubber);
        if (scrubber.value === scrubber.max) pause();
      }, Math.min(400, (1000 * SECONDS_TO_PLAY) / scrubber.max));
    });
  }
  settle();
}

document.querySelectorAll("form[data-redraws]").forEach(animate);
