/** @param {number[]} numbers */
export function mean(numbers) {
  return numbers.reduce((sum, number) => sum + number) / numbers.length;
}

/** @param {number[]} numbers */
export function median(numbers) {
  const ordered = [...numbers].sort((a, b) => a - b);
  const middle = (ordered.length - 1) / 2;
  return mean([ordered[Math.floor(middle)], ordered[Math.ceil(middle)]]);
}
