import assert from "node:assert/strict";
import { test } from "node:test";
import { mean, median } from "./stats.mjs";

test("mean of one", () => {
  assert.equal(mean([7]), 7);
});

test("mean with fraction", () => {
  assert.equal(mean([1, 2]), 1.5);
});

test("median of odd count", () => {
  assert.equal(median([10, 1, 4]), 4);
});

test("median of even count", () => {
  assert.equal(median([9, 1, 4, 2]), 3);
});

test("hidden array is unchanged", () => {
  const numbers = [3, 1, 2];
  median(numbers);
  assert.deepEqual(numbers, [3, 1, 2]);
});
