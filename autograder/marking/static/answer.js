// The student's side of a card. Answers are fetched ahead, so that the next one is there at once.

const AHEAD = 8;
const MAX_BODIES = 100;
const bodies = new Map();
const bodyName = (question, ref) => `${question} ${ref} ${data.works[ref].digest}`;
const lacksFigure = (body) => body.figures?.some((figure) => figure.is_near && !figure.html);

function bodyOf(question, ref) {
  if (!isFile) return bodies.get(bodyName(question, ref));
  const body = start.bodies[question][ref];
  return { ...body, figures: body.figures?.map((figure) => ({ ...figure, html: start.pictures[figure.html] })) };
}

// The answers that may be wanted next, the likeliest first.
function wanted() {
  if (isFile || !card()) return [];
  const cards = [...upcoming(AHEAD), view.place - 1, view.place + 1].map((place) => view.cards[place]);
  return [[card().question, shownRef()], ...present(cards).map((each) => [each.question, each.refs[0]])];
}

async function fetchBody(question, ref, redraw) {
  const name = bodyName(question, ref);
  const body = await request("answer", { question, ref, redraw });
  bodies.set(name, { ...body, isRedrawn: Boolean(redraw) });
  if (bodies.size > MAX_BODIES) bodies.delete(bodies.keys().next().value);
  if (card() && name === bodyName(card().question, shownRef())) showBody();
}

// Runs `work` on the first answer that `needs` it, and so on, one request at a time.
function fetcher(needs, work) {
  let isRunning = false;
  return async () => {
    if (isRunning) return;
    isRunning = true;
    try {
      for (let found; (found = wanted().find((each) => needs(bodyOf(...each)))); ) await work(...found);
    } catch {
      setTimeout(() => fetchAhead().then(drawAhead), 2000);
    }
    isRunning = false;
  };
}
const drawAhead = fetcher(
  (body) => body && !body.isRedrawn && lacksFigure(body),
  (question, ref) => fetchBody(question, ref, "1"),
);
const fetchAhead = fetcher(
  (body) => !body,
  (question, ref) => fetchBody(question, ref, "").then(() => void drawAhead()),
);

function showAnswer() {
  const { refs } = card();
  const work = data.works[shownRef()];
  fill(
    "group",
    refs.length > 1 &&
      element(
        "div",
        { className: "notice line" },
        `${refs.length} answers give the same outputs. Your mark and comment go to all of them.`,
        button("", () => moveTo(view.place, (view.member + 1) % refs.length), `Show another (${view.member + 1} of ${refs.length})`),
        button("", markAlone, "Mark this one alone"),
      ),
  );
  const ref = shownRef();
  const files = folded("Files handed in");
  files.addEventListener("toggle", () => files.append(handedIn(ref, false)), { once: true });
  files.open = Boolean(work.is_by_hand);
  fill("files", !isFile && files);
  showBody();
  byId("work").scrollTop = byId("card").scrollTop = 0;
  fetchAhead();
  drawAhead();
}

function showWhose() {
  const { name, total, late } = data.works[shownRef()];
  const noun = view.name[0] === "code" ? "Group" : "Answer";
  const about = view.showsNames || view.name[0] === "student" ? [name, total, late] : [];
  fill("whose", `${noun} ${view.place + 1} of ${view.cards.length}`, soft(present(about).join(" · ")));
}

function showBody() {
  const [question, ref] = [card().question, shownRef()];
  const body = bodyOf(question, ref);
  byId("answer").dataset.ref = body ? ref : "";
  if (!body) {
    fill("answer", paragraph(soft("Fetching the answer …")));
    return fill("figures");
  }
  const absent = data.works[ref].is_by_hand
    ? "This work could not be run. Open its files, below, and give every question a mark."
    : "Nothing was written here.";
  fill(
    "answer",
    body.html ? markup(body.html) : paragraph(soft(absent)),
    body.earlier && [heading("The earlier answer, which was marked"), markup(body.earlier, "soft")],
  );
  const drawn = (body.figures ?? []).filter((figure) => figure.html);
  const gallery = (figures) => element("div", { className: "figures" }, figures.map((figure) => markup(figure.html)));
  const [near, far] = [true, false].map((isNear) => drawn.filter((figure) => figure.is_near === isNear));
  const isSaved = drawn.some((figure) => figure.is_saved);
  const redraw = ({ target }) => {
    target.textContent = "Running their code …";
    fetchBody(question, ref, "1").catch((error) => toast(error.message));
  };
  const canRedraw = !isFile && !body.isRedrawn;
  const lack = canRedraw ? "Running their code, to show what it gave them …" : "They saved no output, and their code could not be run here.";
  fill(
    "figures",
    near.length > 0 && [
      heading(`Their own output${isSaved ? ", as saved in their notebook" : ""}`, isSaved && canRedraw && button("quiet", redraw, "Draw it afresh")),
      gallery(near),
    ],
    lacksFigure(body) && paragraph(soft(lack)),
    far.length > 0 && folded("Their earlier output", gallery(far)),
  );
}
