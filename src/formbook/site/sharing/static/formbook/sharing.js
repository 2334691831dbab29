// The phone's own Share sheet. Where there is none, the link to the picture serves.
"use strict";

for (const button of navigator.share ? document.querySelectorAll("[data-shares]") : []) {
  const { shares: url, card, title } = button.dataset;
  let picture;
  async function fetchPicture() {
    const reply = await fetch(card);
    if (!reply.ok) throw new Error(reply.statusText);
    return new File([await reply.blob()], "card.png", { type: "image/png" });
  }
  button.hidden = false;
  button.addEventListener("click", async () => {
    picture ??= await fetchPicture().catch(() => undefined);
    const files = picture && navigator.canShare?.({ files: [picture] }) ? [picture] : undefined;
    // Some apps drop the url of a share that has a file, but keep its text.
    const shared = files ? { files, title, text: `${title}\n${url}` } : { title, url };
    // Closing the sheet counts as an error. So does a slow picture, which a second press has ready.
    await navigator.share(shared).catch(() => {});
  });
}
