// Pencil exercises are checked on the page, and what the reader types is kept in the browser.

for (const box of document.querySelectorAll("[data-keep]")) {
  const key = `bayeslab ${location.pathname.replace(/index\.html$/, "")} ${box.name}`;
  try {
    box.value = localStorage.getItem(key) ?? "";
    box.addEventListener("input", () => localStorage.setItem(key, box.value));
  } catch {
    // The browser's settings forbid storage. The boxes work without it.
  }
}

// The entries of a list, which is how the notebook takes an answer. Otherwise only `text`.
function listed(text) {
  const list = text.match(/\[.*\]/)?.[0];
  return list ? list.replace(/[[\]]/g, "").replace(/,\s*$/, "").split(",") : [text];
}

for (const form of document.querySelectorAll("form.pencil")) {
  // For each box, they give the text or the range of numbers that it must hold.
  const { right, mistakes } = JSON.parse(form.dataset.check);
  const boxes = [...form.querySelectorAll("input")];
  const status = form.querySelector("[role=status]");
  const isNumber = (i) => Array.isArray(right[i]);
  const read = (box, i) =>
    isNumber(i) ? calculate(box.value) : box.value.trim().replace(/^(["'])(.*)\1$/, "$2");
  const fits = (value, wanted) =>
    Array.isArray(wanted) ? wanted[0] <= value && value <= wanted[1] : value === wanted;

  function showSum(box, i) {
    let sum = "";
    try {
      if (isNumber(i) && isNaN(box.value)) sum = `= ${Number(read(box, i).toPrecision(6))}`;
    } catch {
      // It is still being typed.
    }
    box.nextElementSibling.textContent = sum;
  }

  // The boxes at fault, and what to say, as HTML or as text.
  function verdict() {
    const values = [];
    for (const [i, box] of boxes.entries()) {
      if (!box.value.trim()) return { faulty: [box], text: `○ ${box.name} is still empty.` };
      try {
        values.push(read(box, i));
      } catch (error) {
        return { faulty: [box], text: `○ ${box.name} cannot be read. ${error.message}` };
      }
    }
    const faulty = boxes.filter((box, i) => !fits(values[i], right[i]));
    if (!faulty.length) return { faulty, text: "✓ That is right." };
    const known = mistakes.find(({ accepted }) => values.every((v, i) => fits(v, accepted[i])));
    if (known) return { faulty, html: `✗ ${known.sentence}` };
    const names = faulty.map((box) => box.name).join(", ");
    return { faulty, text: `✗ Not right yet. Look again at ${names}.` };
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const entries = boxes.map((box) => listed(box.value)).find((e) => e.length === boxes.length);
    entries?.forEach((entry, i) => {
      boxes[i].value = entry.trim();
      boxes[i].dispatchEvent(new Event("input", { bubbles: true }));
    });
    const { faulty, text, html } = verdict();
    Object.assign(status, html ? { innerHTML: html } : { textContent: text });
    status.className = faulty.length ? "wrong" : "right";
    boxes.forEach((box) => box.setAttribute("aria-invalid", faulty.includes(box)));
  });

  form.addEventListener("input", ({ target }) => {
    status.textContent = "";
    target.removeAttribute("aria-invalid");
    boxes.forEach(showSum);
  });
  boxes.forEach(showSum);
}
