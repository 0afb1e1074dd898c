import { allocateArray } from './arena';
import { getColumnStep, CORRECT, Operations, getRowStep } from './operations';
import { Profile } from './profile';

/**
 * If the time differences of matching words have a larger median absolute deviation, the time bases
 * are incompatible.
 */
const MAX_MEDIAN_DEVIATION_SECONDS = 0.25;

/**
 * Shifts `times` in place to the time base of `profile`, by the median offset of the words that
 * `guide` matches. Returns false if no constant offset fits, as with a wrong frame shift.
 */
export function removeTimeOffset(
  profile: Profile,
  times: StaticArray<f64>,
  guide: Operations,
): bool {
  const differences = allocateArray<f64>(guide.length);
  let count = 0;
  let row = 0;
  let column = 0;
  for (let index = 0; index < guide.length; index++) {
    if (guide.codes[index] === CORRECT) {
      differences[count] = times[column] - profile.slots[row].seconds;
      count += i32(!isNaN(differences[count]));
    }
    row += getRowStep(guide.codes[index]);
    column += getColumnStep(guide.codes[index]);
  }
  if (count === 0) {
    return !hasTimes(profile);
  }
  const offset = computeMedian(differences, count);
  for (let index = 0; index < count; index++) {
    differences[index] = abs(differences[index] - offset);
  }
  for (let wordIndex = 0; wordIndex < column; wordIndex++) {
    times[wordIndex] -= offset;
  }
  return computeMedian(differences, count) <= MAX_MEDIAN_DEVIATION_SECONDS;
}

function hasTimes(profile: Profile): bool {
  for (let row = 0; row < profile.slotCount; row++) {
    if (!isNaN(profile.slots[row].seconds)) {
      return true;
    }
  }
  return false;
}

/** Quickselect (Hoare). Reorders `values`. */
function computeMedian(values: StaticArray<f64>, count: i32): f64 {
  const middle = count >> 1;
  let low = 0;
  let high = count - 1;
  while (low < high) {
    const pivot = values[middle];
    let left = low;
    let right = high;
    while (left <= right) {
      while (values[left] < pivot) {
        left++;
      }
      while (values[right] > pivot) {
        right--;
      }
      if (left <= right) {
        const temporary = values[left];
        values[left++] = values[right];
        values[right--] = temporary;
      }
    }
    low = right < middle ? left : low;
    high = left > middle ? right : high;
  }
  return values[middle];
}
