// The lesson as this page knows it, and what follows from it. The shapes are those of rows.py.

const data = { desk: "", step: 0, questions: {}, rubrics: {}, itemHtml: {}, works: {} };
const UNMARKED = { score: null, ticks: [], adjustment: 0, reason: "", comment: "", extra_credit: null };

const rowOf = (question, ref) => data.works[ref]?.rows[question];
const markingOf = (row) => ({ ...UNMARKED, ...row.marking });
const isUntouched = (row) => JSON.stringify(markingOf(row)) === JSON.stringify(UNMARKED);
const doubtsOf = (rowOrWork) => rowOrWork.doubts ?? [];
const itemsOf = (question) => data.rubrics[question].filter((item) => !item.is_removed);
const countsDown = (question) => itemsOf(question)[0]?.points < 0;
const tickedIn = (question, { ticks }) =>
  ticks?.length ? data.rubrics[question].filter((item) => !item.is_removed && ticks.includes(item.id)) : [];

// As Rubric.score does, but before the adjustment and the limits.
function sumOfTicks(question, marking) {
  const start = countsDown(question) ? data.questions[question].points : 0;
  return tickedIn(question, marking).reduce((sum, item) => sum + item.points, start);
}

// The score given by hand, or null.
function scoreOf(question, marking) {
  if (!tickedIn(question, marking).length) return marking.score ?? null;
  const total = sumOfTicks(question, marking) + (marking.adjustment ?? 0);
  return Math.min(Math.max(total, 0), data.questions[question].points);
}

function isOpen(question, ref) {
  const row = rowOf(question, ref);
  if (row.doubts?.length) return true;
  return (row.automatic ?? row.marking.score ?? null) === null && !tickedIn(question, row.marking).length;
}

// NaN unless it is a plain decimal number. Many countries write 1,5.
function readNumber(text) {
  const plain = text.trim().replace(",", ".").replace("−", "-");
  return /^[-+]?(\d+\.?\d*|\.\d+)$/.test(plain) ? Number(plain) : NaN;
}

function applyEdit(edit) {
  for (const { question, now } of edit.items) {
    const items = data.rubrics[question] ?? [];
    const place = items.findIndex((item) => item.id === now.id);
    items[place < 0 ? items.length : place] = now;
  }
  for (const { question, ref, digest, work, now, settles, reopens = [] } of edit.answers) {
    const row = rowOf(question, ref);
    if (!row || (row.digest !== digest && data.works[ref].digest !== work)) continue;
    const stands = (doubt) => doubtsOf(row).includes(doubt) && !settles.includes(doubt.key);
    row.allDoubts ??= doubtsOf(row);
    row.doubts = row.allDoubts.filter((doubt) => stands(doubt) || reopens.includes(doubt.key));
    row.marking = now;
  }
}
