// Keeps an event's page up to date. It asks a small address whether anything has changed.
"use strict";

const ASK_EVERY_MS = 2000;
const PATIENCE_MS = 8000;
const TURN_EVERY_MS = 7000;
const live = () => document.getElementById("live");

async function fetched(address) {
  const timeUp = new AbortController();
  setTimeout(() => timeUp.abort(), PATIENCE_MS);
  const reply = await fetch(address, { signal: timeUp.signal, redirect: "error" });
  if (!reply.ok) throw new Error(`${address}: ${reply.status}`);
  return reply.text();
}

async function catchUp() {
  const old = live();
  const { pulse, watch, mark, address } = old.dataset;
  if (JSON.parse(await fetched(pulse))[watch] === mark) return;
  const page = new DOMParser().parseFromString(await fetched(address || location.href), "text/html");
  const fresh = page.getElementById("live");
  const pairing = (part) => part.querySelector("[name=players]")?.value;
  const lastMatch = (part) => part.querySelector("[data-last-match]")?.textContent;
  // Someone may be typing the score of this very match.
  if (pairing(old) && pairing(old) === pairing(fresh) && old.querySelector("[name=score]")?.value) {
    old.dataset.mark = fresh.dataset.mark;
    return;
  }
  const scrolling = "[data-turns], .cross";
  const offsets = [...old.querySelectorAll(scrolling)].map((part) => [part.scrollLeft, part.scrollTop]);
  old.replaceWith(fresh);
  // "Recorded" may no longer be true, if it was an officer's correction that brought this.
  if (lastMatch(old) !== lastMatch(fresh)) document.querySelector("main > [role=status]")?.remove();
  fresh.querySelectorAll(scrolling).forEach((part, index) => part.scrollTo(...(offsets[index] || [0, 0])));
  if (pairing(fresh) && pairing(fresh) !== pairing(old)) navigator.vibrate?.(200);
}

async function follow() {
  while (live().dataset.pulse) {
    await new Promise((resume) => setTimeout(resume, ASK_EVERY_MS));
    if (document.hidden) continue;
    const failed = await catchUp().then(() => false, () => true);
    document.getElementById("offline").hidden = !failed;
  }
}
follow();

if ("staysAwake" in live().dataset) {
  // Browsers allow this only over HTTPS or on the same machine.
  navigator.wakeLock?.request("screen").catch(() => {});
  // A list that is too long for the television is shown a screenful at a time.
  setInterval(() => {
    for (const part of document.querySelectorAll("[data-turns]")) {
      const isAtEnd = part.scrollTop + part.clientHeight >= part.scrollHeight - 2;
      part.scrollTo({ top: isAtEnd ? 0 : part.scrollTop + part.clientHeight * 0.85, behavior: "smooth" });
    }
  }, TURN_EVERY_MS);
}
