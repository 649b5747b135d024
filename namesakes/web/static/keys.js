// Keyboard use, and menus that close when one is done with them.
"use strict";

document.querySelector("footer .keys")?.removeAttribute("hidden");

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

function moveAmongHits(step) {
  const links = [...document.querySelectorAll(".hit > h3 a, .text .mention.chosen")];
  const holdsFocus = (link) => (link.closest(".hit") ?? link).contains(document.activeElement);
  const at = links.findIndex(holdsFocus);
  links[Math.max(at + step, 0)]?.focus();
}

document.addEventListener("click", (event) => closeMenus(event.target));

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    event.target.closest(".menu")?.querySelector("summary").focus();
    closeMenus(null);
  }
  const isTyping = event.target.closest("input, textarea, select, [contenteditable]");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const bound = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (bound) {
    if (!event.repeat) bound.click(); // a held key must not judge what nobody has read
  } else if (event.key === "/") {
    const box = document.querySelector(".search [name=q]");
    box?.focus();
    box?.select();
  } else if (event.key === "j" || event.key === "k") {
    moveAmongHits(event.key === "j" ? 1 : -1);
  } else {
    return;
  }
  event.preventDefault();
});
