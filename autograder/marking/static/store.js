// Keeping edits. Each is in the browser's storage before it is shown. It leaves when the server has
// it; in an assistant's file it stays, and Save writes them all into a copy of the page.

const start = JSON.parse(byId("start").textContent);
const isFile = "bodies" in start;
const pristine = isFile && document.documentElement.cloneNode(true);
const SHELF = `bayeslab/${start.file ?? start.key}/`;
const EDITS = `${SHELF}edit/`;
const BATCH = 100;

// A browser may refuse storage, or run out of it.
function shelf(area) {
  const attempt = (action) => {
    try {
      return action(window[area]);
    } catch {
      store.isForgetful = true;
    }
  };
  return {
    get: (name) => attempt((storage) => JSON.parse(storage.getItem(name))),
    set: (name, value) => attempt((storage) => storage.setItem(name, JSON.stringify(value))),
    remove: (name) => attempt((storage) => storage.removeItem(name)),
    names: () => attempt(Object.keys) ?? [],
  };
}
const store = { pending: [], replaceable: null, trouble: "", refused: [], isForgetful: false, clock: 0 };
const lasting = shelf("localStorage");
const thisTab = shelf("sessionStorage");

// Ids sort in the order in which they were made.
function newId() {
  store.clock = Math.max(store.clock + 1, Date.now());
  return `${store.clock}-${Math.random().toString(36).slice(2, 10)}`;
}

function loadEdits() {
  const saved = JSON.parse(byId("saved").textContent || "{}").edits ?? [];
  const shelved = lasting.names().filter((name) => name.startsWith(EDITS)).map(lasting.get);
  const byItsId = new Map(present([saved, shelved]).map((edit) => [edit.id, edit]));
  store.pending = [...byItsId.keys()].sort().map((id) => byItsId.get(id));
  store.clock = Math.max(store.clock, parseInt(store.pending.at(-1)?.id ?? "0"));
}

// An edit that goes on from an earlier one, as typing does, starts where that one did.
const continuing = (earlier, answers) =>
  answers.map((answer, i) => ({
    ...answer,
    was: earlier.answers[i].was,
    settles: [...earlier.answers[i].settles, ...answer.settles],
  }));

// `typing` names the field and answer, so that a run of keystrokes takes the room of one.
function keep({ answers = [], items = [], undoes = [] }, typing = "") {
  const edit = { id: newId(), answers, items, undoes };
  const earlier = typing && store.replaceable?.typing === typing && store.pending.pop();
  if (earlier) edit.answers = continuing(earlier, answers);
  lasting.set(EDITS + edit.id, edit);
  if (earlier) lasting.remove(EDITS + earlier.id);
  store.pending.push(edit);
  store.replaceable = { typing };
  applyEdit(edit);
  if (!isFile) syncSoon(typing ? 400 : 100);
  return edit.id;
}

let token = new URLSearchParams(location.search).get("token");
const address = (path, query) => `/${path}?${new URLSearchParams({ lesson: start.lesson, token, ...query })}`;

async function request(path, query, sent) {
  const options = sent && { method: "POST", body: JSON.stringify(sent) };
  const response = await fetch(address(path, query), options).catch(() => null);
  if (response?.ok) return response.json();
  if (response && response.status !== 403) throw new Error(await response.text());
  // A server that was started again has told its own tab the new token.
  token = lasting.get(`${SHELF}token`) ?? token;
  throw new Error("`bayeslab mark` has stopped. Start it again.");
}

let syncTimer, syncing;
function syncSoon(milliseconds) {
  clearTimeout(syncTimer);
  syncTimer = setTimeout(sync, milliseconds);
}

async function sync() {
  while (syncing) await syncing;
  syncing = exchange().finally(() => (syncing = null));
  await syncing;
  syncSoon(store.pending.length && !store.trouble ? 400 : 2000);
}

async function exchange() {
  const edits = store.pending.slice(0, BATCH);
  store.replaceable = null;
  let news;
  try {
    news = await request("sync", {}, { desk: data.desk, step: data.step, edits });
  } catch (error) {
    store.trouble = error.message;
    return showStatus();
  }
  store.trouble = "";
  store.refused.push(...news.refused);
  for (const edit of store.pending.splice(0, edits.length)) lasting.remove(EDITS + edit.id);
  const isWhole = "questions" in news;
  const hasChanged = isWhole || news.step !== data.step || edits.length > 0;
  Object.assign(data, news, { works: isWhole ? news.works : Object.assign(data.works, news.works) });
  store.pending.forEach(applyEdit);
  if (hasChanged) showNews(isWhole);
  showStatus();
}

function loadFile() {
  Object.assign(data, structuredClone(start.whole));
  store.replaceable = null;
  loadEdits();
  store.pending.forEach(applyEdit);
  showNews(true);
}

function hasUnsaved() {
  const last = store.pending.at(-1)?.id;
  return Boolean(last) && last !== (store.saved ?? lasting.get(`${SHELF}saved`)) && !byId("saved").textContent.includes(last);
}

function saveFile() {
  const saved = { key: start.key, lesson: start.lesson, marker: start.marker, edits: store.pending };
  pristine.querySelector("#saved").textContent = JSON.stringify(saved).replaceAll("<", "\\u003c");
  const page = new Blob(["<!DOCTYPE html>\n", pristine.outerHTML], { type: "text/html" });
  const download = `${start.lesson}-${start.marker}-marked.html`;
  element("a", { href: URL.createObjectURL(page), download }).click();
  store.replaceable = null;
  lasting.set(`${SHELF}saved`, (store.saved = store.pending.at(-1)?.id));
  toast(`Send ${download}, in your downloads, to the instructor.`);
  showStatus();
}
