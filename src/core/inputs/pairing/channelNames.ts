/** Maps each distinct name in `channels` to the one in `knownChannels` with its number, if any. */
export function matchChannelsByNumber(
  channels: readonly string[],
  knownChannels: readonly string[],
): Map<string, string | undefined> {
  const knownNumbers = normalizeChannelNames(knownChannels);
  const nameByNumber = new Map(Array.from(knownNumbers, ([name, number]) => [number, name]));
  return new Map(
    Array.from(normalizeChannelNames(channels), ([name, number]) => [
      name,
      nameByNumber.get(number),
    ]),
  );
}

/**
 * Channels are named A and B, 1 and 2, or 0 and 1. Maps each name in `channels` to a common
 * numbering from 1.
 */
function normalizeChannelNames(channels: readonly string[]): Map<string, string> {
  const names = new Set(channels);
  const isLetter = (name: string): boolean => /^[a-z]$/i.test(name);
  const isNumber = (name: string): boolean => /^\d+$/.test(name);
  const nameList = [...names];
  const toChannelNumber = (name: string): string => {
    if (nameList.every(isLetter)) {
      return String(name.toUpperCase().charCodeAt(0) - 'A'.charCodeAt(0) + 1);
    }
    if (nameList.every(isNumber)) {
      return String(Number(name) + (names.has('0') ? 1 : 0));
    }
    return /^<?na>?$/i.test(name) ? '1' : name.toLowerCase();
  };
  return new Map(nameList.map((name) => [name, toChannelNumber(name)]));
}
