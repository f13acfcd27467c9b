// The paper's case, scored as `mceval score` does it: see mceval/scoring/cef.py.
const form = document.getElementById("case");
const { criteria, candidates } = JSON.parse(form.dataset.case);
const TITLES = {
  tpr: "True positive rate",
  fpr: "False positive rate",
  exp: "Explainability",
  tet: "Testing time in seconds",
};
const TOLERANCE = 1e-9;

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function slider(parent, name, textContent, defaultValue, [min, max], step) {
  const label = add(parent, "label", { textContent });
  add(label, "span");
  add(label, "input", { type: "range", name, min, max, step, defaultValue });
}

const setting = (criterion, key) => form.elements[`${criterion.name}-${key}`]?.valueAsNumber;

function scored(row, total) {
  let sum = 0;
  const broken = [];
  for (const criterion of criteria) {
    const { name, goal, range: [low, high] } = criterion;
    const share = (row[name] - low) / (high - low);
    sum += setting(criterion, "weight") * (goal === "max" ? share : 1 - share);
    const excess = row[name] - (setting(criterion, "limit") ?? row[name]);
    if ((goal === "max" ? -excess : excess) > TOLERANCE) broken.push(name);
  }
  return { ...row, broken, cef: broken.length ? 0 : sum / total };
}

function verdictOn(ranked) {
  const qualified = ranked.filter((row) => !row.broken.length);
  if (!qualified.length) return "No candidate meets every limit.";
  const best = qualified[0].cef;
  const names = qualified.filter((row) => best - row.cef < TOLERANCE).map((row) => row.candidate);
  const lead = `${new Intl.ListFormat("en-GB").format(names)} ${names[1] ? "tie for" : "has"}`;
  const count = `${qualified.length} of ${ranked.length} meet${qualified[1] ? "" : "s"} every limit`;
  return `${lead} the highest CEF, ${best.toFixed(4)}. ${count}.`;
}

function update() {
  for (const input of form.querySelectorAll("[type=range]")) {
    input.previousSibling.textContent = input.value;
  }
  body.replaceChildren();
  const total = criteria.reduce((sum, criterion) => sum + setting(criterion, "weight"), 0);
  if (!total) {
    verdict.textContent = "Give at least one criterion a weight above 0.";
    return;
  }
  const ranked = candidates.map((row) => scored(row, total));
  ranked.sort((a, b) => b.cef - a.cef || a.broken.length - b.broken.length);
  verdict.textContent = verdictOn(ranked);
  for (const row of ranked) {
    const line = add(body, "tr");
    add(line, "th", { scope: "row", textContent: row.candidate });
    add(line, "td", { textContent: row.cef.toFixed(4), style: `--cef: ${100 * row.cef}%` });
    for (const { name } of criteria) {
      const textContent = row[name].toFixed(name === "exp" ? 0 : 2);
      add(add(line, "td"), row.broken.includes(name) ? "s" : "span", { textContent });
    }
  }
}

const controls = add(form, "div");
for (const { name, goal, weight, limit, range } of criteria) {
  const group = add(controls, "fieldset");
  add(group, "legend", { textContent: `${TITLES[name]} (${name})` });
  slider(group, `${name}-weight`, "weight ", weight, [0, 10], 0.1);
  const side = goal === "max" ? "at least " : "at most ";
  if (limit !== null) slider(group, `${name}-limit`, side, limit, range, 0.01);
}
add(controls, "button", { type: "reset", textContent: "Back to Table 3" });
const verdict = add(form, "p", { role: "status" });
const table = add(form, "table");
add(table, "caption", { textContent: "A value that is struck out breaks its limit." });
const head = add(add(table, "thead"), "tr");
for (const textContent of ["candidate", "CEF", ...criteria.map(({ name }) => name)]) {
  add(head, "th", { textContent });
}
const body = add(table, "tbody");
form.addEventListener("input", update);
form.addEventListener("reset", () => setTimeout(update)); // the values are restored after the event
update();
