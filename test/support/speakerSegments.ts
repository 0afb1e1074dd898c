import * as fc from 'fast-check';

/** Generates one recording's segments, of up to three speakers who may overlap, by begin time. */
export function createSegments() {
  const segment = fc.record({
    speaker: fc.nat(2),
    gap: fc.integer({ min: 1, max: 4 }),
    duration: fc.integer({ min: 1, max: 6 }),
    words: fc.array(fc.constantFrom('a', 'b', 'c'), { minLength: 1, maxLength: 4 }),
  });
  return fc.array(segment, { minLength: 1, maxLength: 5 }).map((segments) => {
    let begin = 0;
    return segments.map(({ speaker, gap, duration, words }) => {
      begin += gap;
      return { speaker, begin, end: begin + duration, words };
    });
  });
}

export function formatStm(segments, recording = 'call') {
  return segments
    .map(
      ({ speaker, begin, end, words }) =>
        `${recording} 1 s${speaker} ${begin} ${end} ${words.join(' ')}\n`,
    )
    .join('');
}
