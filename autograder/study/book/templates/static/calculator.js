// Arithmetic as a learner types it in Python, or nearly so. Nothing typed is ever run as code.

const CONSTANTS = new Map(Object.entries({ pi: Math.PI, π: Math.PI, e: Math.E }));
const FUNCTIONS = new Map(
  "abs cos exp log log10 log2 sin sqrt tan tanh".split(" ").map((name) => [name, Math[name]]),
).set("ln", Math.log);
const SPELLINGS = { "−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "**": "^", "²": "^2" };

// The value of `text`. Throws an Error that says what is wrong with it.
function calculate(text) {
  const plain = text
    .normalize("NFC")
    .toLowerCase()
    .replace(/\b(np|numpy|math)\./g, "")
    .replace(/\*\*|[−–×·÷²]/g, (sign) => SPELLINGS[sign]);
  if (plain.includes(",")) throw new Error("Give one number, with a point for decimals: 0.25.");
  const tokens = plain.match(/(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[a-z]\w*|\S/g) ?? [];
  const take = (token) => tokens[0] === token && tokens.shift();

  function sum() {
    let value = product();
    for (;;) {
      if (take("+")) value += product();
      else if (take("-")) value -= product();
      else return value;
    }
  }

  function product() {
    let value = power();
    for (;;) {
      if (take("*")) value *= power();
      else if (take("/")) value /= power();
      else return value;
    }
  }

  function power() {
    if (take("-")) return -power();
    if (take("+")) return power();
    const base = atom();
    return take("^") ? base ** power() : take("%") ? base / 100 : base;
  }

  function atom() {
    const token = tokens.shift();
    if (token === undefined) throw new Error("It ends too soon.");
    if (/^\.?\d/.test(token)) return Number(token);
    if (CONSTANTS.has(token)) return CONSTANTS.get(token);
    if (FUNCTIONS.has(token)) return FUNCTIONS.get(token)(atom());
    if (token !== "(") throw new Error(`The calculator does not know “${token}” here.`);
    const value = sum();
    if (!take(")")) throw new Error("A bracket is not closed.");
    return value;
  }

  const value = sum();
  if (tokens.length) throw new Error(`“${tokens[0]}” needs a sign such as * before it, or is spare.`);
  if (!Number.isFinite(value)) throw new Error("It does not come to a number.");
  return value;
}
