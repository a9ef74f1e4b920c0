// What there is to do, and the matters that concern all of a student's work.

function entry(where, title, detail, progress) {
  const bar = progress && element("progress", progress);
  return button("entry", () => go(where), element("span", {}, title), bar, soft(detail));
}

function titleOf(question) {
  const { title, name } = data.questions[question];
  return [title, title !== name && element("small", { className: "soft" }, ` ${name}`)];
}

function doubtfulWork() {
  const byCause = new Map();
  for (const [ref, work] of Object.entries(data.works)) {
    for (const { cause } of doubtsOf(work)) byCause.set(cause, (byCause.get(cause) ?? new Set()).add(ref));
  }
  return byCause;
}

// Where Enter leads from the overview.
let firstTask = null;

function showOverview() {
  const tasks = [];
  const [written, code, reviews] = [[], [], []];
  for (const [name, question] of Object.entries(data.questions)) {
    const kind = question.is_manual ? "question" : "code";
    const cards = PILES[kind](name);
    const open = cards.filter(isOpenCard).length;
    if (open) tasks.push([kind, name]);
    if (question.is_manual) {
      const progress = { max: cards.length || 1, value: cards.length - open };
      const detail = open ? `${open} of ${cards.length} to mark` : cards.length ? `✓ all ${cards.length} marked` : "nobody answered";
      written.push(entry([kind, name], titleOf(name), detail, progress));
    } else if (cards.length) {
      const count = cards.reduce((sum, each) => sum + each.refs.length, 0);
      const size = `${counted(count, "answer")} in ${counted(cards.length, "group")}`;
      const marked = cards.filter(isMarkedGroup).length;
      const state = open ? `${open} to look at` : `${marked || "none"} marked`;
      const detail = marked === cards.length ? `✓ ${size}, marked` : `${size}, ${state}`;
      code.push(entry([kind, name], titleOf(name), detail, { max: cards.length, value: marked }));
    }
  }
  for (const [cause, cards] of doubtfulCards()) {
    reviews.push(entry(["cause", cause], cause, counted(cards.length, "answer")));
  }
  for (const [cause, refs] of doubtfulWork()) {
    tasks.push(["work", cause]);
    reviews.push(entry(["work", cause], cause, counted(refs.size, "student")));
  }
  firstTask = tasks[0];
  const section = (title, note, entries) => entries.length > 0 && [heading(title), paragraph(soft(note)), entries];
  fill(
    "overview",
    !isFile && start.lessons.length > 1 && line("Lesson", lessonChooser()),
    element("div", { className: "notice" }, welcome()),
    section("Written answers", "Blank answers have 0 already, and are left out.", written),
    section("To settle", "These marks are not final until you have looked.", reviews),
    section("Wrong code", "Optional. Answers with the same outputs get one partial credit and one comment.", code),
    !isFile && [
      heading("One student"),
      element("input", { id: "search", type: "search", placeholder: "A name or id, to see or change any of their marks", oninput: search }),
      element("div", { id: "found" }),
      heading("Assistants"),
      paragraph(withCode(`\`bayeslab mark ${start.lesson} --split NAME,NAME\` makes a file for each, which opens in a browser with nothing installed. \`bayeslab mark --merge FILE\` takes in what they send back.`)),
    ],
  );
}

function welcome() {
  const sending = "press Save my marks, and send the file that it makes to the instructor.";
  if (!firstTask && isFile) return line(`All marked. Now ${sending}`, button("main", saveFile, "Save my marks"));
  if (!firstTask) return paragraph(withCode("Nothing awaits you. Press Ctrl-C where `bayeslab mark` is running, and the feedback, table and report are brought up to date."));
  return [
    isFile && paragraph(`This is ${start.marker}’s share. You can close it and come back: this browser keeps your marks. When you have finished, ${sending}`),
    paragraph("Tick the rubric’s items that an answer earns, with the number keys or a click. Then ", key("Enter"), " brings the next answer."),
    line(button("main", () => go(firstTask), undoable.length ? "Carry on " : "Start ", key("Enter"))),
  ];
}

function lessonChooser() {
  const onchange = (event) => (location.href = address("", { lesson: event.target.value }));
  const options = start.lessons.map((name) => element("option", { selected: name === start.lesson }, name));
  return element("select", { onchange, ariaLabel: "Lesson" }, options);
}

function search(event) {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const words = plain(event.target.value).split(/\s+/).filter(Boolean);
  const fits = ([, work]) => work.digest && words.length && words.every((word) => plain(work.name).includes(word));
  const found = Object.entries(data.works).filter(fits).slice(0, 10);
  fill("found", found.map(([ref, work]) => entry(["student", ref], work.name, work.total)));
  if (words.length && !found.length) fill("found", paragraph(soft("Nobody of that name has handed this lesson in.")));
}

const MAX_CASES = 50;

function showCases(cause, refs) {
  const isAcceptable = (ref) => doubtsOf(data.works[ref]).some((doubt) => doubt.cause === cause && doubt.key);
  const accept = (chosen, label) => button("main", () => settle({ action: "accept", refs: chosen, cause }), label);
  const acceptable = refs.filter(isAcceptable);
  const cases = refs.slice(0, MAX_CASES).map((ref) => {
    const work = data.works[ref];
    const messages = doubtsOf(work).filter((doubt) => doubt.cause === cause);
    return element(
      "div",
      { className: "case" },
      paragraph(element("b", {}, work.name)),
      messages.map((doubt) => paragraph(withCode(doubt.message))),
      handedIn(ref, true),
      work.is_held && paragraph(soft(withCode(`Put a mended notebook in \`submitted/STUDENT/${start.lesson}/\` and run \`bayeslab grade ${start.lesson}\`, or mark it by hand. Until then it has no score.`))),
      line(
        isAcceptable(ref) && accept([ref], "The marks stand"),
        work.digest && button("", () => go(["student", ref]), work.is_held ? "Mark it by hand" : "See or change the marks"),
      ),
    );
  });
  const rest = refs.length > MAX_CASES && paragraph(soft(`${refs.length - MAX_CASES} more follow when these are settled.`));
  fill("overview", acceptable.length > 1 && line(accept(acceptable, `The marks stand for all ${acceptable.length}`)), cases, rest);
}

// The student's attempts with their files. It fills itself in when the server has answered.
function handedIn(ref, withChoices) {
  const box = element("div");
  const link = ([file, name, use]) =>
    element("li", {}, element("a", { href: address("file", { ref, file }), download: "" }, name), " ", soft(use));
  const attempt = ({ time, files }, place, all) => [
    line(
      `Attempt ${place + 1}${time && `, ${time}`}`,
      withChoices && all.length > 1 && button("", () => settle({ action: "choose", refs: [ref], number: place + 1 }), "Grade this attempt"),
    ),
    element("ul", {}, files.map(link)),
  ];
  const pair = ([one, other]) => {
    const choice = (action, label) => button("", () => settle({ action, students: [one[0], other[0]] }), label);
    return line(`${one[1]} and ${other[1]} are`, choice("join", "one person"), choice("part", "two people"));
  };
  request("details", { ref }).then(
    ({ attempts, pairs }) => box.append(...present([attempts.map(attempt), withChoices && pairs.map(pair)])),
    (error) => box.append(error.message),
  );
  return box;
}

async function settle(settlement) {
  store.isSettling = true;
  showStatus();
  await sync();
  try {
    const { step, problem } = await request("settle", {}, settlement);
    if (step && settlement.action !== "undo") remember({ step });
    if (problem) store.refused.push(problem);
  } catch (error) {
    store.refused.push(error.message);
  }
  await sync();
  store.isSettling = false;
  showStatus();
}
