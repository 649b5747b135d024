// Narrows a list of cards while one types. Enter asks the server, which knows more of them.
"use strict";

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

for (const input of document.querySelectorAll("input[data-narrows]")) {
  const cards = [...input.closest(".narrowed").querySelectorAll(".cards > li")];
  input.addEventListener("input", () => {
    const words = folded(input.value).split(/\s+/);
    for (const card of cards) {
      const text = folded(card.textContent);
      card.hidden = !words.every((word) => text.includes(word));
    }
  });
}
