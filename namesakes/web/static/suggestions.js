// Turns the search box into a combobox that suggests who the typed name could be.
"use strict";

for (const form of document.querySelectorAll("form[data-suggest]")) {
  const input = form.elements.q;
  const list = element("ul", { id: "suggestions", role: "listbox", "aria-label": "Suggestions" });
  let active = -1;
  let pending = new AbortController();

  form.append(list);
  input.setAttribute("role", "combobox");
  input.setAttribute("aria-autocomplete", "list");
  input.setAttribute("aria-controls", list.id);
  show([]);

  function show(suggestions) {
    list.replaceChildren(...suggestions.map(option));
    list.hidden = !suggestions.length;
    input.setAttribute("aria-expanded", !list.hidden);
    activate(-1);
  }

  function close() {
    pending.abort();
    show([]);
  }

  function option({ query, entity, namesakes }, at) {
    const item = element("li", { id: `suggestion-${at}`, role: "option" });
    const url = new URL(form.action);
    url.searchParams.set("q", query);
    if (entity) url.searchParams.set("entity", entity.id);
    for (const id of entity ? new FormData(form).getAll("keep") : []) {
      url.searchParams.append("keep", id); // whom another name in the query was taken to mean
    }
    const about = entity ? entity.label || entity.type : `all ${namesakes} of this name`;
    const words = element("span", {});
    words.append(element("b", {}, entity ? entity.name : query), ` · ${about}`);
    item.append(words);
    if (entity) item.append(element("span", { class: "count" }, entity.documents.toLocaleString()));
    item.addEventListener("click", () => location.assign(url));
    return item;
  }

  function activate(at) {
    active = at;
    [...list.children].forEach((item, i) => item.setAttribute("aria-selected", i === at));
    if (at < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[at].id);
  }

  input.addEventListener("input", async () => {
    pending.abort(); // a slow answer must not replace a newer one
    activate(-1);
    if (!input.value.trim()) return close();
    pending = new AbortController();
    const url = `${form.dataset.suggest}?${new URLSearchParams({ q: input.value })}`;
    try {
      const response = await fetch(url, { signal: pending.signal });
      show(response.ok ? await response.json() : []);
    } catch (error) {
      if (error.name !== "AbortError") show([]);
    }
  });

  input.addEventListener("keydown", (event) => {
    if (list.hidden || event.isComposing) return;
    const stops = list.children.length + 1; // the box itself is one
    const step = { ArrowDown: 1, ArrowUp: stops - 1 }[event.key];
    if (step) activate(((active + 1 + step) % stops) - 1);
    else if (event.key === "Enter" && active >= 0) list.children[active].click();
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });

  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus
}

function element(tag, attributes, text = "") {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}
