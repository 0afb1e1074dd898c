/** The last index of an ascending list whose value is at most `limit`, or -1. */
export function findLastIndexAtMost(sortedValues: ArrayLike<number>, limit: number): number {
  let low = 0;
  let high = sortedValues.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sortedValues[middle] <= limit) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low - 1;
}
