/** @param {number[]} numbers */
export function mean(numbers) {
  throw new Error(`the mean of ${numbers} is not written yet`);
}

/** @param {number[]} numbers */
export function median(numbers) {
  throw new Error(`the median of ${numbers} is not written yet`);
}
