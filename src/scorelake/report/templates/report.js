"use strict";

// The page reads in full without this script, which adds the sliders and the search.

// The next two functions do what `scorelake index --weight` does, and a browser test holds them to it.

/** A model's value on a node of the index, or null where the rule on missing scores gives none. */
function valueOf(node, scores, weightOf) {
  if (node.column !== null) return scores[node.column];
  let sum = 0;
  let total = 0;
  for (const child of node.children.filter(weightOf)) {
    const value = valueOf(child, scores, weightOf);
    if (value !== null) {
      sum += weightOf(child) * value;
      total += weightOf(child);
    } else if (!node.skips_missing) {
      return null;
    }
  }
  return total ? sum / total : null;
}

/** The best first and the unranked last. Ties share the better rank. */
function rank(entries, tree, weightOf, tie) {
  const standings = entries.map((entry) => {
    const has = entry.scores.map((score) => (score === null ? 0 : 1));
    const value = valueOf(tree, entry.scores, weightOf);
    return { entry, value, coverage: valueOf(tree, has, weightOf), rank: Infinity };
  });
  const ranked = standings.filter((each) => each.value !== null).sort((a, b) => b.value - a.value);
  let nAhead = 0;
  for (const each of ranked) {
    while (ranked[nAhead].value > each.value + tie) nAhead += 1;
    each.rank = nAhead + 1;
  }
  return standings.sort(
    (a, b) => a.rank - b.rank || b.coverage - a.coverage || a.entry.order - b.entry.order,
  );
}

function nodesUnder(node) {
  return node.children.flatMap((child) => [child, ...nodesUnder(child)]);
}

function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/** What a row shows, so that the published leaderboard can be put back exactly. */
function readRow(row) {
  const text = (name) => row.querySelector(name).textContent;
  const style = row.style.cssText;
  return { kind: row.className, style, rank: text(".rank"), value: text(".value"), remark: text(".remark") };
}

function writeRow(row, shown) {
  row.className = shown.kind;
  row.style.cssText = shown.style;
  for (const name of ["rank", "value", "remark"]) {
    row.querySelector(`.${name}`).textContent = shown[name];
  }
}

function rowFor({ value, rank, coverage }) {
  if (value === null) {
    const remark = `Not ranked: has scores for ${percent(coverage)} of the index.`;
    return { kind: coverage ? "unranked" : "absent", style: "", rank: "–", value: "", remark };
  }
  const remark = coverage < 1 ? `Averages only what it has: ${percent(coverage)} of the index.` : "";
  return { kind: "", style: `--value:${100 * value}`, rank, value: (100 * value).toFixed(2), remark };
}

class Leaderboard {
  constructor(element) {
    this.element = element;
    this.table = element.querySelector("table");
    this.search = element.querySelector("[type=search]");
    this.showAll = element.querySelector("[type=checkbox]");
    this.entries = [...this.table.tBodies[0].rows].map((row) => ({
      row,
      name: row.querySelector(".model").textContent,
      scores: JSON.parse(row.dataset.scores),
      order: Number(row.dataset.order),
      published: readRow(row),
    }));
    this.showPublished();
    element.querySelector(".finder")?.addEventListener("input", () => this.draw());
  }

  showPublished() {
    this.show(this.entries.map((entry) => ({ entry, shown: entry.published })), "", "");
  }

  show(lines, status, command) {
    this.lines = lines.filter((line) => line.shown.kind !== "absent");
    this.element.classList.toggle("reweighted", Boolean(status));
    this.element.querySelector(".status span").textContent = status;
    this.element.querySelector(".status code").textContent = command;
    this.draw();
  }

  /** Only the rows in view are in the page, which keeps a slider quick among thousands. */
  draw() {
    const wanted = this.search?.value.trim().toLowerCase() ?? "";
    const found = this.lines.filter((line) => line.entry.name.toLowerCase().includes(wanted));
    const isCut = this.showAll && !this.showAll.checked;
    const inView = isCut ? found.slice(0, Number(this.element.dataset.inView)) : found;
    const body = document.createElement("tbody");
    for (const { entry, shown } of inView) {
      writeRow(entry.row, shown);
      entry.row.hidden = false;
      body.append(entry.row);
    }
    this.table.tBodies[0].replaceWith(body);
    this.fitAxis([...body.rows]);
    const tally = this.element.querySelector(".tally");
    const [nShown, nAll] = [inView, this.lines].map((each) => each.length.toLocaleString("en"));
    if (tally) tally.textContent = `Showing ${nShown} of ${nAll} models.`;
  }

  fitAxis(rows) {
    const ends = rows
      .flatMap((row) => ["--low", "--value", "--high"].map((end) => row.style.getPropertyValue(end)))
      .filter(Boolean);
    if (!ends.length) return;
    const least = Math.floor(ends.reduce((a, b) => Math.min(a, b)));
    const most = Math.floor(ends.reduce((a, b) => Math.max(a, b))) + 1;
    this.table.style.cssText = `--least:${least};--most:${most}`;
    const [left, right] = this.table.tHead.querySelectorAll(".plot span");
    [left.textContent, right.textContent] = [least, most];
  }
}

class Sliders {
  constructor(form, leaderboard) {
    const { tree, tie, command } = leaderboard.element.dataset;
    Object.assign(this, { form, leaderboard, command, tree: JSON.parse(tree), tie: Number(tie) });
    // As with `--weight`, a name sets the weight of every component that bears it.
    this.weights = new Map();
    this.weightOf = (node) => this.weights.get(node.argument) ?? node.weight;
    const inputs = form.querySelectorAll("input");
    this.inputs = new Map(nodesUnder(this.tree).map((node, place) => [node, inputs[place]]));
    for (const [node, input] of this.inputs) {
      input.disabled = false;
      input.addEventListener("input", () => this.move(node, input.valueAsNumber));
    }
    form.addEventListener("reset", () => {
      this.weights.clear();
      this.update();
    });
  }

  move(node, position) {
    const weight = Number(position.toPrecision(3));
    const namesakes = [...this.inputs.keys()].filter((each) => each.argument === node.argument);
    this.weights.set(node.argument, weight);
    if (namesakes.every((each) => each.weight === weight)) this.weights.delete(node.argument);
    for (const other of namesakes.filter((each) => each !== node)) {
      this.inputs.get(other).value = weight;
    }
    this.update();
  }

  update() {
    const groups = [this.tree, ...this.inputs.keys()].filter((node) => node.children.length);
    groups.forEach((group) => this.showShares(group));
    this.form.querySelector("button").hidden = !this.weights.size;
    const empty = groups.find((group) => !group.children.some(this.weightOf));
    if (empty) {
      this.leaderboard.show([], `Every weight in ${empty.name} is zero. Raise one of them.`, "");
    } else if (this.weights.size) {
      this.showReweighted();
    } else {
      this.leaderboard.showPublished();
    }
  }

  showShares(group) {
    const total = group.children.reduce((sum, child) => sum + this.weightOf(child), 0);
    for (const child of group.children) {
      const share = this.inputs.get(child).previousElementSibling;
      share.textContent = percent(total ? this.weightOf(child) / total : 0);
    }
  }

  showReweighted() {
    const standings = rank(this.leaderboard.entries, this.tree, this.weightOf, this.tie);
    const options = [...this.weights].map(([name, weight]) => ` --weight ${name}=${weight}`);
    this.leaderboard.show(
      standings.map((each) => ({ entry: each.entry, shown: rowFor(each) })),
      "This ranking uses your weights; the rest of the report does not. It does not say which " +
        "gaps are noise. For its intervals, where the scores allow any:",
      this.command + options.join(""),
    );
  }
}

for (const element of document.querySelectorAll(".board")) {
  const leaderboard = new Leaderboard(element);
  const form = element.querySelector(".sliders");
  if (form) new Sliders(form, leaderboard);
}
for (const element of document.querySelectorAll(".live")) element.hidden = false;

// A phone shows no scroll bar, so a table that is wider than the screen says so.
function markWideTables() {
  for (const frame of document.querySelectorAll(".scroll")) {
    frame.classList.toggle("wide", frame.scrollWidth > frame.clientWidth + 1);
  }
}
markWideTables();
addEventListener("resize", markWideTables);
addEventListener("toggle", markWideTables, { capture: true });

// Paper cannot be clicked, so all that is folded is printed.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  for (const details of folded) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of folded) details.open = false;
});
