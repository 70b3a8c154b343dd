import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFitsAPhoneInTheDark, judge, open, printing, write } from "./support.js";

const WAREHOUSE = "#######\n#@$ . #\n#  $. #\n#######\n";
const CUBE = "5 GOWWYORRGGBWRWBOBOYGYRYB\n";

/** Judges a program that prints `output`, and opens its page. */
async function replayOf(problem, input, output, options) {
  write(`${problem}/a.in`, input);
  write("a.c", printing(output));
  const result = judge(`run ${problem} a.c --data ${problem} --html ${problem}.html`).tests[0];
  const page = await open(`${problem}.html`, options);
  const player = page.getByRole("group", { name: "Replay" });
  return { result, page, player, status: () => player.getByRole("status").textContent() };
}

/** The squares on which the browser has drawn these pieces. */
function squares(player, selector) {
  return player.locator(selector).evaluateAll((pieces) =>
    pieces.map((piece) => {
      const { e, f } = new DOMMatrix(getComputedStyle(piece).transform);
      return `${e},${f}`;
    }),
  );
}

test("a puzzle's replay comes with its own style sheet", async () => {
  const { player } = await replayOf("sokoban", WAREHOUSE, "r");
  assert.equal(await player.locator(".wall").first().evaluate((wall) => getComputedStyle(wall).fill), "rgb(123, 132, 146)");
});

test("sokoban steps, scrubs and stops on the illegal move", async () => {
  const { result, player, status } = await replayOf("sokoban", WAREHOUSE, "r r\nrrDLL");
  const boxes = () => squares(player, ".box");
  assert.deepEqual([await boxes(), await squares(player, ".player")], [["2,1", "3,2"], ["1,1"]]);
  await player.press("ArrowRight");
  await player.getByRole("button", { name: "Forward" }).click();
  assert.deepEqual([await boxes(), await status()], [["4,1", "3,2"], "Move 2 of 4: 1 of 2 boxes on goals"]);
  assert.equal(await player.locator(".box.home").count(), 1);
  assert.equal(await player.locator(".cross").isVisible(), false);

  await player.press("End");
  await player.press("ArrowRight");
  assert.match(result.message, /^move 4 \(R\) is blocked/);
  assert.deepEqual([await status(), await squares(player, ".player")], [`Stopped: ${result.message}`, ["4,1"]]);
  assert.deepEqual([await player.locator(".cross").isVisible(), await squares(player, ".cross")], [true, ["5,1"]]);
  await player.getByRole("slider").fill("1");
  assert.deepEqual(await boxes(), ["3,1", "3,2"]);
  await player.getByRole("slider").press("ArrowLeft");
  assert.deepEqual(await boxes(), ["2,1", "3,2"]);

  await player.getByRole("combobox").selectOption("The reference's moves");
  await player.getByRole("button", { name: "End" }).click();
  assert.equal(await player.locator(".box.home").count(), 2);
  await assertFitsAPhoneInTheDark("sokoban.html");
});

test("the keyboard alone reaches a replay, plays it to the illegal move, and pauses it", async () => {
  const { page, player, status } = await replayOf("sokoban", WAREHOUSE, "DUDUUD");
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  for (let tabs = 0; !(await player.evaluate((box) => box === document.activeElement)); tabs++) {
    assert.ok(tabs < 5);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Space");
  await page.clock.runFor(1500);
  await page.keyboard.press("Space");
  await page.clock.runFor(5000);
  assert.match(await status(), /^Move 2 of 5/);
  await page.keyboard.press("Space");
  await page.clock.runFor(60_000);
  assert.match(await status(), /^Stopped: move 5 \(U\) walks into the wall/);
  assert.equal(await player.locator(".play").textContent(), "Play");
});

test("the highlighted tree is the validator's, on boards of every size", async () => {
  write("walk.c", `#include <stdio.h>\n#include <stdlib.h>
    int main(void) {
      int n, x = 0, y = 0; char row[16];
      scanf("%d %*d", &n);
      for (int r = 0; r < n; r++) { scanf("%s", row); for (int c = 0; c < n; c++) if (row[c] == '0') x = c, y = r; }
      for (int i = 0; i < 300; i++) {
        int d = rand() % 4, a = x + (d == 2) - (d == 0), b = y + (d == 3) - (d == 1);
        if (a >= 0 && a < n && b >= 0 && b < n) x = a, y = b, putchar("LURD"[d]);
      }
    }`);
  const { tests } = judge("run sliding-tree walk.c --seeds 0-9 --no-reference --html walk.html");
  const page = await open("walk.html");
  for (const [index, { details }] of tests.entries()) {
    if (index > 0) await page.locator("summary").nth(index).press("Enter");
    const player = page.locator(`#test-${index}`).getByRole("group", { name: "Replay" });
    await player.press("End");
    assert.equal(await player.locator(".tile.tree").count(), details.tree_size);
  }
  await assertFitsAPhoneInTheDark("walk.html");
});

test("sliding-tree stops at the edge, and the reference makes the whole tree", async () => {
  const board = "6 432\n62ce43\na068f9\na89da9\n5d93cb\n276253\n424ba8\n";
  const { result, player, status } = await replayOf("sliding-tree", board, "\nLLR\n");
  await player.press("End");
  assert.match(result.message, /^move 2 \(L\) takes the empty square off/);
  assert.equal(await status(), `Stopped: ${result.message}`);
  assert.equal((await squares(player, ".tile"))[6], "1,1");
  await player.getByRole("combobox").selectOption("The reference's moves");
  await player.press("End");
  assert.equal(await player.locator(".tile.tree").count(), 35);
});

test("the cube turns through each line, starting with the wrong one", async () => {
  const { page, player, status } = await replayOf("cube", CUBE, "DBD\nDBUU\nDxL\nDF\nBBBBBB\n");
  const stickers = async () => {
    const [places, letters] = [await squares(player, ".piece"), await player.locator(".letter").allTextContents()];
    const byPlace = places.map((place, at) => [...place.split(",").map(Number), letters[at]]);
    return byPlace.sort((a, b) => a[1] - b[1] || a[0] - b[0]).map(([, , letter]) => letter).join("");
  };
  assert.equal(await stickers(), "GO" + "WW" + "YOGGRWBO" + "RRBWBOYG" + "YR" + "YB");
  await player.press("End");
  assert.equal(await status(), "Stopped: move 4 (U) comes after the cube is solved");

  const endings = [];
  for (const label of await player.locator("option").allTextContents()) {
    await player.getByRole("combobox").selectOption({ label });
    await player.press("End");
    endings.push((await status()).replace(/^.*?: /, ""));
    if (endings.at(-1) === "the cube is solved") {
      assert.match(await stickers(), /^(.)\1{3}(.)\2(.)\3(.)\4(.)\5\2\2\3\3\4\4\5\5(.)\6{3}$/);
    }
  }
  const faults = ["move 2 (x) is none of B, D, F, L, R and U", "the cube is not solved", "move 6 (B) is one too many: n is 5"];
  assert.deepEqual(endings.slice(2), [...faults, ...Array(7).fill("the cube is solved")]);
  assert.ok((await page.locator("ins").allTextContents()).includes("+DBUU\n"));
  await assertFitsAPhoneInTheDark("cube.html");
});

test("pieces glide unless the reader wants no motion", async () => {
  const { player } = await replayOf("cube", CUBE, "DBD\n", { reducedMotion: "no-preference" });
  const gliding = await player.evaluate((box) => {
    document.getAnimations().forEach((animation) => animation.finish());
    box.querySelector("[title=Forward]").click();
    return document.getAnimations().length;
  });
  assert.equal(gliding, 12);
});

test("markup in the output is shown as text", async () => {
  const output = `</pre></script><img src=x onerror="alert(1)">${"wide".repeat(200)}\n`;
  const { page } = await replayOf("cube", CUBE, output);
  assert.deepEqual([await page.locator("img").count(), await page.locator(".output").textContent()], [0, output]);
  await assertFitsAPhoneInTheDark("cube.html");
});
