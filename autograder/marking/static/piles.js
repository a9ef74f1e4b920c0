// A pile is cards to go through. A card is one question's answer, or a group that is marked as one.
// Its name is its kind and its subject, such as ["question", "ps1/why"].

const view = { name: null, cards: [], place: 0, member: 0, showsNames: false };
const card = () => view.cards[view.place];
const shownRef = () => card().refs[view.member];
const shownRow = () => rowOf(card().question, shownRef());
const isOpenCard = ({ question, refs }) => refs.some((ref) => isOpen(question, ref));
// Wrong code has its automatic mark, so it is not open. It is marked once it has points or a comment.
function isMarkedGroup(group) {
  const hasMarking = (marking) => scoreOf(group.question, marking) !== null || marking.comment;
  return !isOpenCard(group) && group.refs.every((ref) => hasMarking(markingOf(rowOf(group.question, ref))));
}
const single = (question, ref) => ({ question, refs: [ref] });
const answeredRefs = (question) =>
  Object.keys(data.works).filter((ref) => !data.works[ref].is_held && rowOf(question, ref));

const PILES = {
  question(question) {
    const awaits = (ref) => {
      const row = rowOf(question, ref);
      return !row.is_blank || doubtsOf(row).length || !isUntouched(row);
    };
    const refs = new Set(answeredRefs(question));
    const inOrder = new Set([...(data.questions[question]?.order ?? []), ...refs]);
    return [...inOrder].filter((ref) => refs.has(ref) && awaits(ref)).map((ref) => single(question, ref));
  },
  // Those who were marked on their own stay out of their group, and so keep their marks.
  code(question) {
    const groups = new Map();
    for (const ref of answeredRefs(question)) {
      const row = rowOf(question, ref);
      if (!row.group && row.automatic !== undefined && isUntouched(row)) continue;
      const alike = JSON.stringify([row.group || ref, markingOf(row), doubtsOf(row).length && ref]);
      if (!groups.has(alike)) groups.set(alike, { question, refs: [] });
      groups.get(alike).refs.push(ref);
    }
    return [...groups.values()].sort((one, other) => other.refs.length - one.refs.length);
  },
  cause: (cause) => doubtfulCards().get(cause) ?? [],
  student: (ref) => Object.keys(data.works[ref]?.rows ?? {}).map((question) => single(question, ref)),
};

function doubtfulCards() {
  const byCause = new Map();
  for (const question of Object.keys(data.questions)) {
    for (const ref of answeredRefs(question)) {
      const row = rowOf(question, ref);
      const causes = new Set(doubtsOf(row).map((doubt) => doubt.cause));
      for (const cause of causes) {
        if (!byCause.has(cause)) byCause.set(cause, []);
        byCause.get(cause).push(single(question, ref));
      }
    }
  }
  return byCause;
}

const here = () => (card() ? [...view.name, card().question, shownRef()] : view.name);

// At the given answer, or else at the first that awaits a mark.
function go(where) {
  const [kind, subject, question, ref] = where ?? [];
  document.activeElement.blur();
  view.name = kind ? [kind, subject] : null;
  view.cards = Object.hasOwn(PILES, kind) ? PILES[kind](subject) : [];
  const place = view.cards.findIndex((each) => each.question === question && each.refs.includes(ref));
  if (place < 0 && rowOf(question, ref)) return go(["student", ref, question, ref]);
  if (place < 0) moveTo(Math.max(0, view.cards.findIndex(isOpenCard)));
  else moveTo(place, view.cards[place].refs.indexOf(ref));
}

function moveTo(place, member = 0) {
  Object.assign(view, { place, member });
  thisTab.set(`${SHELF}place`, here());
  show();
}

function step(by) {
  if (view.cards[view.place + by]) moveTo(view.place + by);
  else toast(by < 0 ? "This is the first." : "This is the last.");
}

const skipsMarked = () => view.name[0] === "question" || view.name[0] === "cause";

// The places that Enter would visit from here, as many as are asked for.
function upcoming(count) {
  const places = [];
  const end = skipsMarked() ? view.place + view.cards.length : view.cards.length;
  for (let ahead = view.place + 1; ahead < end && places.length < count; ahead++) {
    const place = ahead % view.cards.length;
    if (!skipsMarked() || isOpenCard(view.cards[place])) places.push(place);
  }
  return places;
}

function next() {
  const [place] = upcoming(1);
  if (place < view.place) toast("Back to the answers that you passed over.");
  if (place === undefined) go(null);
  else moveTo(place);
}

function markAlone() {
  const [ref] = card().refs.splice(view.member, 1);
  view.cards.splice(view.place, 0, single(card().question, ref));
  moveTo(view.place);
}

// Changing marks. Each change can be undone, also after a reload.

const UNDO = `${SHELF}undo`;
const undoable = thisTab.get(UNDO) ?? [];
const MAX_UNDO = 100;

function remember(entry) {
  undoable.push({ where: here(), ...entry });
  undoable.splice(0, undoable.length - MAX_UNDO);
  thisTab.set(UNDO, undoable);
}

// `settling` says which of an answer's doubts this change deals with.
function changeCards(cards, change, { settling = () => true, field = "" } = {}) {
  const answers = cards.flatMap(({ question, refs }) =>
    refs.map((ref) => {
      const row = rowOf(question, ref);
      const was = markingOf(row);
      const settles = doubtsOf(row).filter(settling).map((doubt) => doubt.key);
      const version = { digest: row.digest, work: data.works[ref].digest, points: data.questions[question].points };
      return { question, ref, ...version, was, now: { ...was, ...change }, settles };
    }),
  );
  const isIdle = ({ was, now, settles }) => !settles.length && JSON.stringify(was) === JSON.stringify(now);
  if (answers.every(isIdle)) return;
  const typing = field && JSON.stringify([field, cards]);
  const id = keep({ answers }, typing);
  const earlier = typing && undoable.at(-1)?.typing === typing && undoable.pop();
  const whole = earlier ? continuing(earlier, answers) : answers;
  remember({ answers: whole, typing, ids: [...(earlier?.ids ?? []), id] });
  showNews(false);
}

const change = (fields, options) => changeCards([card()], fields, options);

function changeItem(question, was, now) {
  const items = [{ question, was, now }];
  keep({ items });
  remember({ items });
}

async function undo() {
  const entry = undoable.pop();
  if (!entry) return toast("There is nothing to undo.");
  thisTab.set(UNDO, undoable);
  if (entry.step) {
    await settle({ action: "undo", number: entry.step });
  } else {
    const answers = entry.answers?.map((each) => {
      return { ...each, was: each.now, now: each.was, settles: [], reopens: each.settles };
    });
    const items = entry.items?.map(({ question, was, now }) => {
      return { question, was: now, now: was ?? { ...now, is_removed: true } };
    });
    keep({ answers, items, undoes: entry.ids });
  }
  if (String(entry.where) === String(here())) show();
  else go(entry.where);
  toast("Undone.");
}
