import assert from 'node:assert/strict';
import { normalizeLine } from '../../support/normalizeLines.ts';

/** The expected values are the Python normaliser's outputs, including its defects. */
const CASES = [
  ["Mr. Brown won't come, um, today.", 'mister brown will not come today'],
  ["It's been Anna's turn; she's here", 'it has been anna s turn she is here'],
  ["they 're gonna see St. Paul", 'they are going to see saint paul'],
  ['twenty one thousand and five', '21005'],
  ['nineteen eighty four', '1984'],
  ['room four oh two', 'room 402'],
  ['oh, I see', 'oh i see'],
  ['double seven nine', '779'],
  ['two and a half million dollars', '$2500000'],
  ['$20 million', '$20000000'],
  ['five dollars and seven cents', '$5.07'],
  ['$0.25', '¢25'],
  ['minus three point five per cent', '-3.5%'],
  ['the twenty second of the 1960s', 'the 22nd of the 1960s'],
  ['the ninth one', 'the ninth one'],
  ['1.5 or 1,250', 'one.5 or 1250'],
  ['at 2:00 p.m.', 'at 2 pm'],
  ['the B B C in Q3', 'the bbc in q3'],
  ['a b testing', 'a b testing'],
  ['Wi-Fi is all right', 'wifi is alright'],
  ['the colour of the théâtre', 'the color of the theater'],
  ['a (spoken) word <unk>', 'a spoken word'],
  ['wait...', 'wait .'],
];

describe('whisper normalisation', () => {
  for (const [written, expected] of CASES) {
    it(`turns "${written}" into "${expected}"`, () => {
      assert.equal(normalizeLine(written, { normalize: 'whisper' }), expected);
    });
  }

  it('removes annotations of several words, and no other words in brackets', () => {
    const line = 'yes [Clears throat] (phone ringing), (the music hall)';
    assert.equal(normalizeLine(line, { normalize: 'whisper' }), 'yes the music hall');
  });
});
