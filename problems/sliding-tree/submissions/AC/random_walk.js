// Walks the empty square about at random, and stops where the tree was largest.
const [size, limit, ...rows] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/);
const n = Number(size);
const tiles = [...rows.join("")].map((digit) => parseInt(digit, 16));

// Directions are numbered by their bits: left, up, right, down.
function neighbour(cell, direction) {
  const row = Math.floor(cell / n) + [0, -1, 0, 1][direction];
  const column = (cell % n) + [-1, 0, 1, 0][direction];
  return row < 0 || column < 0 || row >= n || column >= n ? -1 : row * n + column;
}

function largestTree() {
  const seen = new Uint8Array(n * n);
  let largest = 0;
  for (let first = 0; first < n * n; first++) {
    if (seen[first] || tiles[first] === 0) continue;
    seen[first] = 1;
    const group = [first];
    let ends = 0;
    for (const cell of group) {
      for (let direction = 0; direction < 4; direction++) {
        const next = (tiles[cell] >> direction) & 1 ? neighbour(cell, direction) : -1;
        if (next < 0 || !((tiles[next] >> (direction ^ 2)) & 1)) continue;
        ends++;
        if (!seen[next]) group.push(next);
        seen[next] = 1;
      }
    }
    if (ends === 2 * (group.length - 1)) largest = Math.max(largest, group.length);
  }
  return largest;
}

let [empty, moves, random] = [tiles.indexOf(0), "", 1];
let best = { tree: largestTree(), moves };
while (moves.length < Number(limit)) {
  random = (random * 48271) % 2147483647;
  const next = neighbour(empty, random % 4);
  if (next < 0) continue;
  [tiles[empty], tiles[next], empty] = [tiles[next], 0, next];
  moves += "LURD"[random % 4];
  const tree = largestTree();
  if (tree > best.tree) best = { tree, moves };
}
console.log(best.moves);
