// Making and finding elements. Strings go in as text; only `markup` takes the grader's cleaned HTML.

const byId = (id) => document.getElementById(id);
const present = (children) => children.flat(2).filter(Boolean);

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...present(children));
  return made;
}

const fill = (id, ...children) => byId(id).replaceChildren(...present(children));
const markup = (html, className = "") => element("div", { innerHTML: html, className });
const paragraph = (...children) => element("p", {}, ...children);
const soft = (...children) => element("span", { className: "soft" }, ...children);
const heading = (...children) => element("h2", {}, ...children);
const line = (...children) => element("div", { className: "line" }, ...children);
const key = (name) => element("kbd", {}, name);
const button = (className, onclick, ...children) =>
  element("button", { type: "button", className, onclick }, ...children);
const folded = (summary, ...children) =>
  element("details", {}, element("summary", {}, summary), ...children);

// Words between backticks are code, as in the terminal's messages.
const withCode = (text) => text.split("`").map((part, i) => (i % 2 ? element("code", {}, part) : part));
const number = (value) => String(Math.round(value * 1000) / 1000);
const signed = (value) => (value < 0 ? "−" : "+") + number(Math.abs(value));
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

let toastTimer;
function toast(text) {
  Object.assign(byId("toast"), { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), 2500);
}
