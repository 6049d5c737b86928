// Clicking a node, or searching for one, lights up its edges and lists its gates.
function append(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

function describeNode(found, node) {
  const heading = append(found, "p");
  append(heading, "b", node.name);
  heading.append(` (${node.role}). ${node.remark}`);
  if (!node.lists.length) append(found, "p", "It is in no gate of these models.");
  for (const { heading, gates, more } of node.lists) {
    append(found, "h4", heading);
    for (const [gate, words] of gates) append(append(found, "div", gate), "small", words);
    if (more) append(found, "div", `and ${more} more`);
  }
}

function lightUp(explorer, name) {
  for (const svg of explorer.querySelectorAll("svg")) {
    const near = new Set([name]);
    svg.classList.toggle("choosing", name !== undefined);
    for (const gate of svg.querySelectorAll(".gate")) {
      const nodes = JSON.parse(gate.dataset.nodes);
      if (gate.classList.toggle("lit", nodes.includes(name))) nodes.forEach((node) => near.add(node));
    }
    for (const node of svg.querySelectorAll(".node")) {
      node.classList.toggle("lit", near.has(node.dataset.node));
      node.setAttribute("aria-pressed", node.dataset.node === name);
    }
  }
}

for (const explorer of document.querySelectorAll(".explorer")) {
  const search = explorer.querySelector("aside");
  const [input, found] = search.children;
  const nodes = JSON.parse(explorer.dataset.index);
  const choose = (name) => {
    input.value = name;
    update();
  };
  const update = () => {
    const typed = input.value.trim().toLowerCase();
    const similar = typed ? nodes.filter(({ name }) => name.toLowerCase().includes(typed)) : [];
    const exact = similar.filter(({ name }) => name.toLowerCase() === typed);
    const [node] = [nodes.filter(({ name }) => name === input.value), exact, similar]
      .find((some) => some.length === 1) ?? [];
    found.replaceChildren();
    lightUp(explorer, node?.name);
    if (node) {
      describeNode(found, node);
    } else if (typed) {
      const choices = append(found, "p", similar.length ? "" : "No node has such a name.");
      choices.className = "choices";
      for (const { name } of similar.slice(0, 12)) append(choices, "button", name).onclick = () => choose(name);
    }
  };
  input.oninput = update;
  explorer.addEventListener("keydown", ({ key }) => key === "Escape" && choose(""));
  for (const node of explorer.querySelectorAll("svg .node")) {
    node.ownerSVGElement.setAttribute("role", "group");
    node.setAttribute("role", "button");
    node.setAttribute("tabindex", 0);
    node.onclick = () => choose(node.getAttribute("aria-pressed") === "true" ? "" : node.dataset.node);
    node.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      node.onclick();
    };
  }
  search.hidden = false;
}
