// A click or the arrow keys choose a cell of a heat map, whose values are then written under it.
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

for (const figure of document.querySelectorAll("figure:has(.cells)")) {
  const rows = [...figure.querySelectorAll(".cells")].map((row) => [...row.children]);
  const frame = figure.querySelector(".scroll");
  const output = document.createElement("output");
  output.textContent = "Click a cell for its values, or move with the arrow keys.";
  frame.after(output);
  frame.tabIndex = 0;
  let at = null;
  const within = (index, items) => Math.max(0, Math.min(items.length - 1, index));
  const choose = (row, column) => {
    figure.querySelector(".chosen")?.classList.remove("chosen");
    at = [within(row, rows), within(column, rows[0])];
    const cell = rows[at[0]][at[1]];
    cell.classList.add("chosen");
    output.className = "following";
    output.textContent = cell.textContent.replaceAll("\n", " · ");
    return cell;
  };
  rows.forEach((cells, row) => cells.forEach((cell, column) => (cell.onclick = () => choose(row, column))));
  frame.onkeydown = (event) => {
    const move = MOVES[event.key];
    if (!move) return;
    event.preventDefault();
    const cell = at ? choose(at[0] + move[0], at[1] + move[1]) : choose(0, 0);
    cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
}
