// Sends a form's values to the server as they change, and swaps in the parts that come back.
// No formula lives here.
"use strict";

const SECONDS_TO_PLAY = 8;
const MILLISECONDS_WHEN_BUSY = 250;
const NUMBERS = new Intl.NumberFormat(document.documentElement.lang, { useGrouping: false, maximumFractionDigits: 9 });

// Keeps one request in flight, and then sends the newest values.
// `whenDone` gets the last request's error, which is blank if there was none.
// `words` has the page's own wording of two errors.
function redrawer(address, words, whenDone) {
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
      for (const part of [...parts.content.children]) {
        const old = document.getElementById(part.id);
        // A note that has not changed is left alone, so that a screen reader says it once.
        if (old && !old.isEqualNode(part)) old.replaceWith(part);
      }
    } else {
      const isExplained = response.headers.get("Content-Type")?.startsWith("text/plain") && response.status < 500;
      return isExplained ? text : words.notDrawn;
    }
    return "";
  }

  return async (query) => {
    wanted = query;
    if (busy) return;
    busy = true;
    let error;
    while (wanted !== null) {
      [query, wanted] = [wanted, null];
      error = await draw(query).catch(() => words.noAnswer);
    }
    busy = false;
    whenDone(error, query);
  };
}

function makeLive(form) {
  // Only what the reader has moved is sent: a slider can't hold every value exactly.
  const values = new URLSearchParams(location.search);
  for (const stale of ["end", "whole"]) values.delete(stale);
  const scrubber = form.querySelector("[data-ends-with]");
  if (scrubber && scrubber.value === scrubber.max) values.delete(scrubber.name);
  const errorLine = form.querySelector("[data-error]");
  const many = form.querySelector("#many");

  // The query whose figures are on show. It is null after a failure.
  let drawn = String(values);
  let moved = false;
  let holding = false;
  let timer = null;
  // The queries of the many seasons that were last asked for, and that are on show.
  let manyAsked = null;
  let manyDrawn = null;

  function withoutRound() {
    const query = new URLSearchParams(values);
    query.delete(scrubber.name);
    return String(query);
  }

  function showLoading() {
    many?.setAttribute("aria-busy", !errorLine.textContent && manyDrawn !== withoutRound());
  }

  function showError(error) {
    errorLine.textContent = error;
    form.classList.toggle("failed", Boolean(error));
    showLoading();
  }

  const redraw = redrawer(form.dataset.redraws, errorLine.dataset, (error, query) => {
    drawn = error ? null : query;
    showError(error);
    settle();
  });
  const redrawMany = redrawer(form.dataset.manySeasons, errorLine.dataset, (error, query) => {
    manyDrawn = error ? null : query;
    if (error) manyAsked = null;
    error ? showError(error) : showLoading();
  });

  // The address and the many seasons follow only values that the server has drawn.
  function settle() {
    if (holding || drawn !== String(values)) return;
    if (moved && !timer) updateAddress();
    if (many && manyAsked !== withoutRound()) redrawMany((manyAsked = withoutRound()));
  }

  // Other forms on the page keep their own values in the same address.
  function updateAddress() {
    const query = new URLSearchParams(location.search);
    for (const { name } of form.elements) values.has(name) ? query.set(name, values.get(name)) : query.delete(name);
    history.replaceState(null, "", `?${query}${location.hash}`);
    moved = false;
  }

  function change(control) {
    values.set(control.name, control.value);
    if (control.name === scrubber?.dataset.endsWith) {
      // A value is clamped to the maximum, so that is raised first.
      scrubber.max = control.value;
      scrubber.value = control.value;
    }
    if (scrubber && scrubber.value === scrubber.max) values.delete(scrubber.name);
    const shown = control.id && form.querySelector(`output[for="${control.id}"]`);
    if (shown) shown.value = NUMBERS.format(control.value);
    moved = true;
    showLoading();
    redraw(String(values));
  }

  // Another system has other sliders, so the server makes a new page.
  function reload(control) {
    const query = new URLSearchParams(values);
    control.type === "checkbox" && !control.checked ? query.delete(control.name) : query.set(control.name, control.value);
    const earlierChoice = form.elements[control.dataset.reloads];
    if (earlierChoice) query.set(earlierChoice.name, earlierChoice.value);
    location.search = query;
  }

  // Back can bring this page out of the browser's memory, with the choice that led away from it.
  window.addEventListener("pageshow", () => {
    for (const control of form.querySelectorAll("[data-reloads]")) {
      if (control.type === "checkbox") control.checked = control.defaultChecked;
      else control.value = form.elements[control.dataset.reloads].value;
    }
  });

  form.addEventListener("input", ({ target }) => ("reloads" in target.dataset ? null : change(target)));
  form.addEventListener("change", ({ target }) => ("reloads" in target.dataset ? reload(target) : null));
  form.addEventListener("pointerdown", ({ target }) => { holding = target.type === "range"; });
  for (const released of ["pointerup", "pointercancel"]) {
    window.addEventListener(released, () => { holding = false; settle(); });
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!event.submitter?.hasAttribute("data-counts-up")) return;
    change(event.submitter);
    event.submitter.value = Number(event.submitter.value) + 1;
  });

  const playButton = form.querySelector("[data-plays]");
  if (playButton) {
    const playLabel = playButton.textContent;
    const pause = () => { clearInterval(timer); timer = null; playButton.textContent = playLabel; settle(); };
    playButton.hidden = false;
    scrubber.addEventListener("input", () => timer && pause());
    playButton.addEventListener("click", () => {
      if (timer) return pause();
      if (scrubber.value === scrubber.max) scrubber.value = 0;
      playButton.textContent = playButton.dataset.pause;
      timer = setInterval(() => {
        scrubber.stepUp();
        change(scrubber);
        if (scrubber.value === scrubber.max) pause();
      }, Math.min(400, (1000 * SECONDS_TO_PLAY) / scrubber.max));
      change(scrubber);
    });
  }
  showLoading();
  settle();
}

document.querySelectorAll("form[data-redraws]").forEach(makeLive);
