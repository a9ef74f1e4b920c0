// Finds the sections that have every word asked for. BOOK comes from sections.js.

const stemmer = new Stemmer();
const WORD = /[\p{L}\p{N}]+/gu;
const plain = (word) => word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
// The lessons spell "normalise", and many readers type "normalize".
const stem = (word) => stemmer.stemWord(plain(word).replace(/iz/g, "is").replace(/our/g, "or"));
const stems = (text) => (text.match(WORD) ?? []).map(stem);
const query = new URLSearchParams(location.search).get("q")?.trim().slice(0, 200) ?? "";

// The stems of `text`, without "what is the", unless such words are all that it has.
function keywords(text) {
  const typed = (text.match(WORD) ?? []).map(plain);
  const telling = typed.filter((word) => !stopwords.has(word));
  return (telling.length ? telling : typed).map(stem);
}

const wanted = keywords(query);
const isHit = (word, want) => word === want || (want.length > 3 && word.startsWith(want));

// The term that this section explains, if it is the one asked for, or else has all of its words.
function explanation(section) {
  const terms = BOOK.terms.filter(({ link }) => section.anchors.includes(link));
  const isAsked = (name) => keywords(name).join() === wanted.join();
  const exact = terms.find(({ name }) => name.split(/[()]/).some(isAsked));
  const near = terms.find(({ name }) => wanted.every((word) => stems(name).includes(word)));
  return { term: exact ?? near, bonus: exact ? 100 : near ? 6 : 0 };
}

function score(section) {
  const parts = [section.heading, section.text, section.aside].map(stems);
  let total = 0;
  for (const want of wanted) {
    const [heading, text, aside] = parts.map((p) => p.filter((word) => isHit(word, want)).length);
    if (!heading && !text && !aside) return 0;
    total += 5 * Math.sign(heading) + 2 * Math.log1p(text) + Math.log1p(aside) / 2;
  }
  const hasPhrase = plain(section.heading + section.text).includes(plain(query));
  return total + 4 * hasPhrase + 10 * section.aside.includes(`def ${query}(`);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The words around the first hit, with the hits marked.
function excerpt(text, sought) {
  const words = text.split(" ");
  const hits = words.map((word) => stems(word).some((s) => sought.some((w) => isHit(s, w))));
  const first = Math.max(0, hits.indexOf(true) - 10);
  const shown = words.slice(first, first + 32).flatMap((word, i) => {
    return [hits[first + i] ? element("mark", {}, word) : word, " "];
  });
  return element("p", {}, first ? "… " : "", ...shown, first + 32 < words.length ? "…" : "");
}

const results = (wanted.length ? BOOK.sections : [])
  .map((section) => ({ section, ...explanation(section) }))
  .map((result) => ({ ...result, score: score(result.section) + result.bonus }))
  .filter((result) => result.score)
  .sort((a, b) => b.score - a.score);

document.querySelector("#search-again input").value = query;
if (query) {
  const count = results.length === 1 ? "1 section has" : `${results.length} sections have`;
  document.getElementById("search-count").textContent =
    `${results.length ? count : "No section has"} “${query}”.`;
}
for (const { section, term } of results) {
  const link = element("a", { href: term?.link ?? section.link }, section.heading);
  const where = element("small", {}, section.chapter + (term ? `, explains ${term.name}` : ""));
  const quoted = excerpt(section.text, term ? stems(term.name).slice(0, 3) : wanted);
  document.getElementById("search-results").append(element("li", {}, link, where, quoted));
}
