const MOST_ADDRESSES_IN_A_ROW = 5;
const MILLISECONDS_OF_REST = 400;

function nodesUnder(node) {
  return node.children.flatMap((child) => [child, ...nodesUnder(child)]);
}

function percent(share) {
  return `${Math.round(100 * share)}%`;
}

function lineFor({ value, rank, coverage }) {
  const line = { kind: "", rank: null, value: "", interval: "", range: "", remark: "", style: "", ends: [] };
  if (value === null) {
    line.kind = coverage ? "unranked" : "absent";
    line.remark = `Not ranked: has scores for ${percent(coverage)} of the index.`;
    return line;
  }
  line.rank = rank;
  line.value = (100 * value).toFixed(2);
  line.style = `--value:${line.value}`;
  line.ends.push(100 * value);
  if (coverage < 1) line.remark = `Averages only what it has: ${percent(coverage)} of the index.`;
  return line;
}

class Sliders {
  constructor(form, leaderboard) {
    const { command, label } = leaderboard.element.dataset;
    Object.assign(this, { form, leaderboard, command, tree: leaderboard.tree, nAddresses: 0 });
    this.keyOf = (node) => `${label}/${node.name}`;
    // As with `--weight`, a name sets the weight of every component that bears it.
    this.weights = new Map();
    this.weightOf = (node) => this.weights.get(node.argument) ?? node.weight;
    const inputs = form.querySelectorAll("input");
    this.inputs = new Map(nodesUnder(this.tree).map((node, place) => [node, inputs[place]]));
    for (const [node, input] of this.inputs) {
      input.disabled = false;
      input.addEventListener("input", () => {
        this.set(node, Number(input.valueAsNumber.toPrecision(3)));
        this.update();
      });
    }
    form.querySelector("button").addEventListener("click", () => {
      this.weights.clear();
      this.update();
      inputs[0].focus();
    });
    this.restore();
  }

  /** From the address or, in a copy that was saved with other weights, from the page. */
  restore() {
    const stated = [location.search, this.form.dataset.weights].map((each) => new URLSearchParams(each));
    const nodes = [...this.inputs.keys()];
    const found = stated.find((each) => nodes.some((node) => each.has(this.keyOf(node))));
    for (const node of found ? nodes : []) {
      const weight = Number(found.get(this.keyOf(node))?.trim() || NaN);
      if (Number.isFinite(weight) && weight >= 0) this.set(node, weight);
    }
    if (found) this.update();
  }

  set(node, weight) {
    const namesakes = [...this.inputs.keys()].filter((each) => each.argument === node.argument);
    this.weights.set(node.argument, weight);
    if (namesakes.every((each) => each.weight === weight)) this.weights.delete(node.argument);
  }

  update() {
    const groups = [this.tree, ...this.inputs.keys()].filter((node) => node.children.length);
    groups.forEach((group) => this.showShares(group));
    this.form.querySelector("button").hidden = !this.weights.size;
    const empty = groups.find((group) => !group.children.some(this.weightOf));
    if (empty) {
      const status = `Every weight in ${empty.name} is zero. Raise one of them.`;
      this.leaderboard.show([], this.weightOf, status, "");
    } else if (this.weights.size) {
      this.showReweighted();
    } else {
      this.leaderboard.showPublished();
    }
    this.form.dataset.weights = this.stateIn(new URLSearchParams());
    this.keepInAddress();
  }

  showShares(group) {
    const total = group.children.reduce((sum, child) => sum + this.weightOf(child), 0);
    for (const child of group.children) {
      const [input, weight] = [this.inputs.get(child), this.weightOf(child)];
      input.max = Math.max(child.most, weight);
      input.value = input.defaultValue = weight;
      input.previousElementSibling.textContent = percent(total ? weight / total : 0);
    }
  }

  showReweighted() {
    const standings = rank(this.leaderboard.entries, this.tree, this.weightOf, this.leaderboard.tie);
    const options = [...this.weights].map(([name, weight]) => ` --weight ${name}=${weight}`);
    this.leaderboard.show(
      standings.map((each) => ({ entry: each.entry, shown: lineFor(each) })),
      this.weightOf,
      "These are not the published weights, which the rest of the report uses. This ranking does " +
        "not say which gaps are noise. For its intervals, where the scores allow any:",
      // At the end, they could stand behind a `--`.
      this.command.replace("scorelake index", (start) => start + options.join("")),
    );
  }

  stateIn(parameters) {
    for (const node of this.inputs.keys()) {
      if (this.weights.has(node.argument)) parameters.set(this.keyOf(node), this.weightOf(node));
      else parameters.delete(this.keyOf(node));
    }
    return parameters;
  }

  /** Browsers refuse a flood of new addresses, so a long drag writes its own when it rests. */
  keepInAddress() {
    const write = () => {
      const address = new URL(location);
      const query = String(this.stateIn(address.searchParams));
      address.search = query.replaceAll("%40", "@").replaceAll("%2F", "/");
      history.replaceState(null, "", address);
    };
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.nAddresses = 0;
      write();
    }, MILLISECONDS_OF_REST);
    if (this.nAddresses++ < MOST_ADDRESSES_IN_A_ROW) write();
  }
}
