// What the theme lacks: menus that a keyboard can open, and a sign on whatever scrolls sideways.

for (const [id, name, drawer] of [
  ["__navigation", "Menu", ".sidebar-drawer"],
  ["__toc", "On this page", ".toc-drawer"],
]) {
  const toggle = document.getElementById(id);
  const buttons = [...document.querySelectorAll(`label[for=${id}]:not(.overlay)`)];
  toggle.addEventListener("change", () => {
    buttons.forEach((button) => button.setAttribute("aria-expanded", toggle.checked));
    const next = toggle.checked ? document.querySelectorAll(`${drawer} a`) : buttons;
    [...next].find((element) => element.offsetWidth)?.focus({ preventScroll: true });
  });
  for (const button of buttons) {
    Object.assign(button, { tabIndex: 0, role: "button", ariaLabel: name, ariaExpanded: "false" });
    button.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      toggle.click();
    });
  }
  addEventListener("keydown", ({ key }) => key === "Escape" && toggle.checked && toggle.click());
  // A link within the page leaves the drawer covering what it leads to.
  addEventListener("hashchange", () => toggle.checked && toggle.click());
}

// A browser would start a line with the comma after a formula.
for (const formula of document.querySelectorAll("span.math")) {
  const next = formula.nextSibling;
  const marks = next?.nodeValue?.match(/^[.,;:?!)]+/)?.[0];
  if (!marks) continue;
  next.nodeValue = next.nodeValue.slice(marks.length);
  formula.append(marks);
}

const WIDE = "article :is(pre, .math-wrapper, .table-wrapper, .output.text_html)";
const signs = new Map();
const watcher = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    const isCut = target.scrollWidth > target.clientWidth + 1;
    if (isCut && !signs.has(target)) {
      const sign = document.createElement("div");
      Object.assign(sign, { className: "scrolls", textContent: "scroll for more →" });
      sign.setAttribute("aria-hidden", true);
      target.after(sign);
      signs.set(target, sign);
    }
    signs.get(target)?.toggleAttribute("hidden", !isCut);
    if (isCut) target.tabIndex = 0;
  }
});

addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  document.querySelectorAll(WIDE).forEach((element) => watcher.observe(element));
  // Formulas and signs have changed the page's height since the browser went to the linked place.
  if (performance.getEntriesByType("navigation")[0]?.type !== "navigate") return;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  document.querySelector(":target")?.scrollIntoView();
});
