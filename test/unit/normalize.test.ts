import assert from 'node:assert/strict';
import { normalizeBasic } from '../../src/core/text/basicNormalization.ts';

const CASES = {
  'Hello,': 'hello',
  '"Don’t!"': "don't",
  "'cause": 'cause',
  "dogs'": 'dogs',
  'well-known': 'well known',
  'yes—no': 'yes no',
  'and/or': 'and or',
  'th-': 'th',
  'U.S.': 'us',
  '3.14,': '3.14',
  '1,000': '1,000',
  '10:30': '10:30',
  'COVID-19': 'covid 19',
  '<unk>': '',
  '[noise].': '',
  '++BREATH++': '',
  '!SIL': '',
  '...': '',
  'E\u0301cole': 'école',
  STRASSE: 'strasse',
  Straße: 'strasse',
  ΟΔΟΣ: 'οδοσ',
  οδος: 'οδοσ',
  İki: 'iki',
  'हिन्दी।': 'हिन्दी',
  'می\u200cروم': 'می\u200cروم',
  น้ำ: 'น้ำ',
  '\u200fשלום': 'שלום',
  'yes...no': 'yes no',
  'EU:n': 'eun',
  'मैं।तुम': 'मैं तुम',
  'نعم؟لا': 'نعم لا',
  'كت\u0640اب': 'كتاب',
  'ג\u05f3ירפה': "ג'ירפה",
  'п\u02bcять': "п'ять",
  'ha\u02bc': 'ha\u02bc',
  'Ինչո՞ւ': 'ինչու',
  '葛\u{e0100}': '葛',
  "𞤢'𞤣": "𞤢'𞤣",
  '\u200c': '',
};

describe('basic normalisation', () => {
  for (const [written, expected] of Object.entries(CASES)) {
    it(`turns ${written} into "${expected}"`, () => {
      assert.equal(normalizeBasic(written).join(' '), expected);
    });
  }
});
