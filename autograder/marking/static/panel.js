// The marker's side of a card: doubts, rubric, points, reason and comment.

const shownMarking = () => markingOf(shownRow());
const shownPoints = () => data.questions[card().question].points;
const NO_MARK = { score: null, ticks: [], adjustment: 0 };

let shownGuide = {};

// It stays as it is, and where it was scrolled to, from one answer to the next.
function showGuide() {
  const question = data.questions[card().question];
  if (shownGuide.question === question && shownGuide.pile === view.name[0]) return;
  shownGuide = { question, pile: view.name[0] };
  const { prompt, scheme, model } = question;
  byId("prompt").innerHTML = prompt;
  byId("scheme").innerHTML = scheme.trim();
  const clear = !isFile && ["question", "code"].includes(view.name[0]) && button("quiet", clearAll, "Clear all marks on this question");
  fill("model", model.trim() && [heading("Model answer"), markup(model)], clear);
}

function showPanel() {
  const { question } = card();
  const [row, marking] = [shownRow(), shownMarking()];
  const given = scoreOf(question, marking);
  const score = given ?? row.automatic;
  const isAutomatic = !data.questions[question].is_manual && row.automatic !== undefined;
  const isOverride = isAutomatic && given !== null;
  const notes = [
    given === null && (score === undefined ? "not marked yet" : "automatic"),
    isOverride && `automatic was ${number(row.automatic)}`,
    given !== null && row.by && row.by !== start.marker && `by ${row.by}`,
    marking.extra_credit && `${signed(marking.extra_credit)} extra`,
  ];
  const said = `${score === undefined ? "–" : number(score)} / ${number(shownPoints())}`;
  const note = present(notes).join(", ");
  fill("score", said, note && element("small", {}, ` (${note})`));
  byId("score").className = isOpenCard(card()) ? "open" : "";
  fill("doubts", doubtsOf(row).map(doubtBox));
  fill(
    "rubric",
    countsDown(question) && paragraph(soft("Items are taken off full marks.")),
    itemsOf(question).map(itemLine),
    marking.ticks.length > 0 && marking.adjustment !== 0 && paragraph(soft(`${signed(marking.adjustment)} by the points that you typed.`)),
  );
  byId("zero").ariaPressed = marking.score === 0;
  // It is there before it is needed, or it would push the comment box from under the pointer.
  byId("override").hidden = !isAutomatic;
  byId("reason").disabled = !isOverride;
  byId("reason").placeholder = isOverride ? "Why it differs from the automatic mark" : "Give a mark first";
  if (document.activeElement !== byId("points")) {
    byId("points").value = given === null ? "" : number(given);
    refusePoints("");
  }
  for (const field of ["reason", "comment"]) {
    if (byId(field).value !== marking[field]) byId(field).value = marking[field];
  }
  showReusable();
}

function itemLine(item, place) {
  const text = Object.hasOwn(data.itemHtml, item.text) ? markup(data.itemHtml[item.text]) : element("div", {}, item.text);
  const toggle = button("", () => tick(place), place < 9 && key(String(place + 1)), element("b", {}, signed(item.points)), text);
  toggle.ariaPressed = shownMarking().ticks.includes(item.id);
  return element("div", { className: "item" }, toggle, button("quiet", () => editItem(item), "Edit"));
}

function tick(place) {
  const item = itemsOf(card().question)[place];
  if (!item) return toast(`The rubric has no item ${place + 1}. To type a mark, press P.`);
  const was = shownMarking();
  const ticks = was.ticks.includes(item.id) ? was.ticks.filter((id) => id !== item.id) : [...was.ticks, item.id];
  change({ score: null, ticks, adjustment: ticks.length ? was.adjustment : 0 });
}

const giveZero = () => change({ ...NO_MARK, score: 0 });

// By ticking every item, if they add up to it, so that the student sees what they earned.
function giveFull() {
  const { question } = card();
  const ticks = itemsOf(question).filter((item) => item.points > 0).map((item) => item.id);
  const addsUp = ticks.length && Math.abs(sumOfTicks(question, { ticks }) - shownPoints()) < 1e-6;
  change({ ...NO_MARK, ...(addsUp ? { ticks } : { score: shownPoints() }) });
}

function clearAll() {
  const { question } = card();
  const refs = Object.keys(data.works).filter((ref) => {
    const row = rowOf(question, ref);
    return row && !isUntouched(row);
  });
  if (refs.length && confirm(`Clear the marks and comments on ${counted(refs.length, "answer")}? Undo brings them back.`)) {
    changeCards([{ question, refs }], UNMARKED);
  }
}

function doubtBox(doubt, place) {
  const { question } = card();
  const other = doubt.other && { ...UNMARKED, ...doubt.other, extra_credit: shownMarking().extra_credit };
  const hasMark = (scoreOf(question, shownMarking()) ?? shownRow().automatic) !== undefined;
  const alike = view.name[0] === "cause" && !other ? view.cards.filter(isOpenCard) : [];
  const keepAll = () => changeCards(alike, {}, { settling: (each) => each.cause === view.name[1] });
  return element(
    "div",
    { className: "doubt" },
    paragraph(element("b", {}, `${doubt.cause}. `), withCode(doubt.message)),
    other && tickedIn(question, other).map((item) => paragraph(soft(`${signed(item.points)} ${item.text}`))),
    other?.comment && paragraph(`“${other.comment}”`),
    line(
      (hasMark || other) && button("", keepMark, !place && key("K"), hasMark ? " Keep the mark below" : " Set it aside"),
      other && button("", () => change({ ...other, comment: other.comment || shownMarking().comment }), `Use ${doubt.by}’s`),
      hasMark && alike.length > 1 && button("", keepAll, `Keep all ${alike.length}`),
    ),
  );
}

const keepMark = () => doubtsOf(shownRow()).length && change({});

// The points box. What is refused leaves the mark as it was before the typing began.

let beforeTyping;

function refusePoints(why) {
  byId("refusal").textContent = why;
  byId("points").ariaInvalid = Boolean(why);
}

function typePoints() {
  const [typed, { question }] = [byId("points").value, card()];
  const score = readNumber(typed);
  const isInRange = score >= 0 && score <= shownPoints();
  const { ticks } = beforeTyping;
  let mark = { score: beforeTyping.score, ticks, adjustment: beforeTyping.adjustment };
  if (!typed.trim()) mark = NO_MARK;
  else if (isInRange && !tickedIn(question, beforeTyping).length) mark = { ...NO_MARK, score };
  else if (isInRange) mark.adjustment = Number((score - sumOfTicks(question, beforeTyping)).toFixed(6));
  refusePoints(isInRange || !typed.trim() ? "" : `A mark is a number from 0 to ${number(shownPoints())}. “${typed}” was not saved.`);
  change({ ...mark, reason: beforeTyping.reason }, { field: "points", settling: () => isInRange });
}

// Comments that were given on this question, the commonest first, as far as they fit what is typed.
function showReusable() {
  const counts = new Map();
  for (const work of Object.values(data.works)) {
    const comment = work.rows[card().question]?.marking.comment;
    if (comment) counts.set(comment, (counts.get(comment) ?? 0) + 1);
  }
  const typed = byId("comment").value;
  const words = typed.toLowerCase().split(/\s+/);
  const fits = (comment) => comment !== typed && words.every((word) => comment.toLowerCase().includes(word));
  const found = [...counts.keys()].filter(fits).sort((one, other) => counts.get(other) - counts.get(one));
  const reuse = (comment) => Object.assign(button("quiet", () => writeComment(comment), `↺ ${comment}`), { title: comment });
  const shown = [...byId("reuse").children].map((each) => each.title);
  const chosen = found.slice(0, typed || document.activeElement.matches("#comment, #reuse *") ? 8 : 3);
  if (JSON.stringify(shown) !== JSON.stringify(chosen)) fill("reuse", chosen.map(reuse));
}

const writeComment = (comment, field = "") => change({ comment }, { field, settling: () => false });

// The form for a rubric item. What is typed in it outlasts a reload.

const DRAFT = `${SHELF}draft`;
let draft = thisTab.get(DRAFT);

function editItem(was) {
  setDraft({ question: card().question, was, text: was?.text ?? "", points: was ? number(was.points) : "" });
  showItemForm();
  byId("item-text").focus();
}

function setDraft(value) {
  thisTab.set(DRAFT, (draft = value));
}

function showItemForm() {
  byId("item-form").hidden = draft?.question !== card().question;
  if (byId("item-form").hidden) return;
  const users = Object.values(data.works).filter((work) => work.rows[draft.question]?.marking.ticks?.includes(draft.was?.id));
  byId("item-text").value = draft.text;
  byId("item-points").value = draft.points;
  byId("item-remove").hidden = !draft.was;
  const reach = isFile ? "the other markers’ too" : `${users.length} so far`;
  const note = draft.was ? `A change reaches every answer with this item: ${reach}.` : "Negative points are a deduction.";
  Object.assign(byId("item-note"), { className: "soft", textContent: note });
}

function closeItemForm(now) {
  if (now) changeItem(draft.question, draft.was, now);
  setDraft(null);
  document.activeElement.blur();
  showItemForm();
  showNews(false);
}

function keepItem() {
  const [text, points, most] = [draft.text.trim(), readNumber(draft.points), number(shownPoints())];
  if (text && Math.abs(points) <= shownPoints()) return closeItemForm({ id: draft.was?.id ?? newId(), text, points });
  const why = text ? `Give it points, from −${most} to ${most}.` : "Say what the item is for.";
  Object.assign(byId("item-note"), { className: "refused", textContent: why });
  byId(text ? "item-points" : "item-text").focus();
}
