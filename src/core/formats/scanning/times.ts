import { parseNumber } from './numbers.ts';

const CLOCK = /^(?:(\d+):)?(\d\d?):(\d\d?(?:[.,]\d+)?)$/;
/** ISO 8601's `PT1M2.5S`, and Protocol Buffers' `2.5s`. */
const DURATION = /^(?:PT)?(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?$/i;

/**
 * Parses a number of ticks, `01:02:03,5` or a duration with units. Returns NaN for anything else.
 */
export function parseSeconds(field: string, ticksPerSecond = 1): number {
  const ticks = parseNumber(field);
  if (!Number.isNaN(ticks) || field === '') {
    return ticks / ticksPerSecond;
  }
  const match = CLOCK.exec(field) ?? DURATION.exec(field);
  if (!match) {
    return NaN;
  }
  const [, hours = '0', minutes = '0', seconds = '0'] = match;
  return 3600 * Number(hours) + 60 * Number(minutes) + parseNumber(seconds);
}
