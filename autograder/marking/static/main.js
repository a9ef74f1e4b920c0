// Which view is shown, the keys and buttons, and the start.

let shownVersion = "";
const versionOf = () => `${bodyName(card().question, shownRef())} ${data.questions[card().question].points}`;

function show() {
  const cases = view.name?.[0] === "work" && doubtfulWork().get(view.name[1]);
  if (!card() && !cases) view.name = null;
  byId("overview").hidden = Boolean(card());
  byId("card").hidden = document.querySelector("footer").hidden = !card();
  byId("home").hidden = !view.name;
  byId("names").hidden = isFile || !card() || view.name[0] === "student";
  fill("title", card() ? titleOf(card().question) : cases ? view.name[1] : `Marking ${start.lesson}`);
  if (card()) {
    if (shownVersion !== versionOf()) document.activeElement.blur();
    shownVersion = versionOf();
    showAnswer();
    showGuide();
    showItemForm();
    showMarks();
  } else if (cases) {
    showCases(view.name[1], [...cases]);
  } else {
    showOverview();
  }
  showStatus();
}

function showMarks() {
  showWhose();
  showPanel();
  const isOneStudent = view.name[0] === "student";
  const isDone = view.name[0] === "code" ? isMarkedGroup : (each) => !isOpenCard(each);
  const done = isOneStudent ? view.place + 1 : view.cards.filter(isDone).length;
  Object.assign(byId("bar"), { max: view.cards.length, value: done });
  byId("count").textContent = isOneStudent ? "" : `${done} of ${view.cards.length} marked`;
  // Where Enter skips nothing, one button does for both.
  byId("following").hidden = !skipsMarked();
  const onward = skipsMarked() ? "Jump to unmarked" : isOneStudent ? "Next answer" : "Next group";
  fill("next", `${upcoming(1).length ? onward : "Finish"} `, key("Enter"));
}

// After marks have changed. With `isWhole`, the students and their answers may have too.
function showNews(isWhole) {
  if (isWhole && !isStillThere()) return go(thisTab.get(`${SHELF}place`));
  if (isWhole) refreshPile();
  if (card()) showMarks();
  else if (!document.activeElement.matches("#search")) show();
  showStatus();
}

const isStillThere = () => card() && rowOf(card().question, shownRef()) && shownVersion === versionOf();

// Without moving, so that a regrade does not interrupt someone who is typing.
function refreshPile() {
  const [question, ref] = [card().question, shownRef()];
  const isHere = (each) => each.question === question && each.refs.includes(ref);
  const cards = PILES[view.name[0]](view.name[1]);
  view.cards = cards.some(isHere) ? cards : [single(question, ref), ...cards];
  view.place = view.cards.findIndex(isHere);
  view.member = card().refs.indexOf(ref);
  showGuide();
  fetchAhead();
}

function showStatus() {
  const waiting = store.pending.length;
  const inFile = hasUnsaved() ? "Kept in this browser" : waiting ? "Saved to a file" : "";
  byId("status").textContent = isFile ? inFile : !waiting ? "✓ Saved" : store.trouble ? "Kept in this browser" : "Saving …";
  if (store.isSettling) byId("status").textContent = "Bringing the marks up to date …";
  byId("overview").inert = Boolean(store.isSettling);
  byId("undo").disabled = !undoable.length;
  const kept = store.isForgetful ? "Keep this tab open" : "Your marks are kept in this browser";
  const messages = present([
    store.trouble && !store.isSettling && `${store.trouble} ${kept}, and will be saved as soon as they can be.`,
    isFile && store.isForgetful && "This browser cannot keep your marks. Press Save my marks before you close it.",
    [...new Set(store.refused)],
  ]);
  const dismiss = () => ((store.refused = []), showStatus());
  fill("trouble", withCode(messages.join("\n")), store.refused.length > 0 && [" ", button("", dismiss, "Dismiss")]);
  byId("trouble").hidden = !messages.length;
}

function toggleNames() {
  view.showsNames = !view.showsNames;
  byId("names").textContent = view.showsNames ? "Hide names" : "Show names";
  show();
}

const CARD_KEYS = {
  enter: next,
  arrowleft: () => step(-1),
  arrowright: () => step(1),
  0: giveZero,
  f: giveFull,
  k: keepMark,
  a: () => editItem(null),
  c: () => byId("comment").focus(),
  p: () => byId("points").focus(),
};

function keyInField(event) {
  const field = event.target;
  const reusable = [byId("comment"), ...byId("reuse").children];
  const isAtEnd = field.id !== "comment" || field.selectionEnd === field.value.length;
  const by = { ArrowDown: isAtEnd ? 1 : 0, ArrowUp: field.id === "comment" ? 0 : -1 }[event.key];
  if (by && reusable.includes(field)) return () => reusable[reusable.indexOf(field) + by]?.focus();
  if (event.key === "Escape") return field.form ? () => closeItemForm(null) : () => field.blur();
  if (field.id === "points" && event.key === "c" && !event.ctrlKey && !event.metaKey) return CARD_KEYS.c;
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return null;
  const isReasonWanted = !byId("reason").disabled && !byId("reason").value;
  return {
    search: () => byId("found").querySelector("button")?.click(),
    comment: () => field.blur(),
    reason: next,
    points: () => byId("refusal").textContent || (isReasonWanted ? byId("reason").focus() : next()),
    "item-text": () => (draft.points ? keepItem() : byId("item-points").focus()),
    "item-points": keepItem,
  }[field.id];
}

function actionFor(event) {
  if (store.isSettling) return null;
  const name = event.key.toLowerCase();
  if (event.target.matches("input, textarea, select, #reuse *, form *")) return keyInField(event);
  if (event.ctrlKey || event.metaKey) return name === "z" && !event.shiftKey && undo;
  if (event.altKey || (name === "enter" && event.target.matches("button, a, summary"))) return null;
  if (name === "u") return undo;
  if (name === "escape") return () => go(null);
  if (!card()) return name === "enter" && !view.name && firstTask && (() => go(firstTask));
  // With no rubric, a digit begins the mark, and goes on into the box.
  if (/^[\d.,]$/.test(name) && !itemsOf(card().question).length) return void byId("points").focus();
  if (event.repeat && !name.startsWith("arrow")) return null;
  // The top row gives digits on some keyboards only with Shift.
  const digit = /^\d$/.test(name) ? name : /^Digit(\d)$/.exec(event.code)?.[1];
  return digit > 0 ? () => tick(digit - 1) : CARD_KEYS[digit ?? name];
}

document.addEventListener("keydown", (event) => {
  const action = event.key && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});

// A button that was clicked gives up the focus, or Enter would press it again.
document.addEventListener("click", (event) => {
  if (event.detail && document.activeElement.matches("button, summary")) document.activeElement.blur();
  if (event.target.matches(".figures img")) event.target.classList.toggle("large");
});
// The layout shifts when a field is left, which would take a button from under the pointer.
byId("panel").addEventListener("mousedown", (event) => {
  if (event.target.closest("button")) event.preventDefault();
});
byId("panel").addEventListener("click", (event) => event.target.closest("button") && document.activeElement.blur(), true);

const BUTTONS = {
  home: () => go(null),
  undo,
  names: toggleNames,
  save: saveFile,
  zero: giveZero,
  full: giveFull,
  add: CARD_KEYS.a,
  previous: CARD_KEYS.arrowleft,
  following: CARD_KEYS.arrowright,
  next,
  "item-keep": keepItem,
  "item-remove": () => closeItemForm({ ...draft.was, is_removed: true }),
  "item-cancel": () => closeItemForm(null),
};
for (const [id, action] of Object.entries(BUTTONS)) byId(id).onclick = () => void action();

byId("points").onfocus = ({ target }) => ((beforeTyping = shownMarking()), target.select());
byId("points").oninput = typePoints;
byId("reason").oninput = ({ target }) => change({ reason: target.value }, { field: "reason" });
byId("comment").oninput = ({ target }) => writeComment(target.value, "comment");
byId("comment").onfocus = showReusable;
byId("item-form").oninput = () => setDraft({ ...draft, text: byId("item-text").value, points: byId("item-points").value });

window.addEventListener("beforeunload", (event) => {
  if (store.isForgetful && (isFile ? hasUnsaved() : store.pending.length)) event.preventDefault();
});

document.title = `Marking ${start.lesson}`;
if (isFile) {
  byId("save").hidden = false;
  window.addEventListener("storage", (event) => event.key?.startsWith(EDITS) && loadFile());
  loadFile();
} else {
  lasting.set(`${SHELF}token`, token);
  window.addEventListener("focus", () => syncSoon(0));
  loadEdits();
  sync();
}
