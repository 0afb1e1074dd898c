import type { Phones } from './pronunciationDictionary.ts';

const VOICING_PAIRS = ['P B', 'T D', 'K G', 'F V', 'S Z', 'TH DH'];
const VOICING_BITS = (1 << VOICING_PAIRS.length) - 1;

/** ARPAbet's phones, in the sets within which listeners and recognisers confuse them. */
const CONFUSABLE_SETS = [
  ...VOICING_PAIRS,
  'AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW',
  'P T K',
  'B D G',
  'M N NG',
  'F TH S',
  'V DH Z',
  'SH ZH CH JH',
  'S SH',
  'T CH',
  'D JH',
  'D DH',
  'T TH',
  'B V',
  'R ER',
  'L R W',
  'Y IY',
  'HH',
];

/** Phones that are often elided in connected speech. */
const WEAK_PHONES = ['AH', 'IH', 'T', 'D', 'DH', 'HH', 'R', 'Y'];

const VOICING_COST = 0.3;
const CONFUSABLE_COST = 0.5;
const WEAK_GAP_COST = 0.6;
const EPSILON = 1e-9;

/**
 * Each phone is encoded as one character. ARPAbet codes start in a range without letters; other
 * phones use the private use area.
 */
const FIRST_ARPABET_CODE = 0x80;
const FIRST_OTHER_CODE = 0xe000;

/**
 * Measures distances between pronunciations, which are encoded as strings for fast concatenation.
 */
export class PhoneMetric {
  private readonly codes = new Map<string, string>();
  /** By character code, a bit for each confusable set that holds the phone. */
  private readonly confusableMasks = new Int32Array(2 ** 16);
  private readonly gapCosts = new Float64Array(2 ** 16).fill(1);
  private readonly row: number[] = [];

  constructor() {
    const sets = CONFUSABLE_SETS.map((members) => members.split(' '));
    [...new Set(sets.flat())].forEach((phone, index) => {
      const code = FIRST_ARPABET_CODE + index;
      this.codes.set(phone, String.fromCharCode(code));
      this.gapCosts[code] = WEAK_PHONES.includes(phone) ? WEAK_GAP_COST : 1;
      sets.forEach(
        (members, setIndex) =>
          (this.confusableMasks[code] |= Number(members.includes(phone)) << setIndex),
      );
    });
  }

  isArpabet(phone: string): boolean {
    return this.confusableMasks[this.getCode(normalizeArpabet(phone)).charCodeAt(0)] !== 0;
  }

  encode(phones: Phones): string {
    return phones.map((phone) => this.getCode(phone)).join('');
  }

  /**
   * The edit distance divided by the longer length, with reduced costs for confusable and weak
   * phones. Letter edits cost 1. Returns 1 as soon as the distance must exceed `limit`.
   */
  computeDistance(first: string, second: string, limit = 1): number {
    const { confusableMasks, gapCosts, row } = this;
    const length = Math.max(1, first.length, second.length);
    const maxCost = limit * length + EPSILON;
    if (WEAK_GAP_COST * Math.abs(first.length - second.length) > maxCost) {
      return 1;
    }
    row[0] = 0;
    for (let column = 0; column < second.length; column++) {
      row[column + 1] = row[column] + gapCosts[second.charCodeAt(column)];
    }
    for (let index = 0; index < first.length; index++) {
      const phone = first.charCodeAt(index);
      let diagonal = row[0];
      let rowMinimum = (row[0] += gapCosts[phone]);
      for (let column = 0; column < second.length; column++) {
        const otherPhone = second.charCodeAt(column);
        const substitutionCost =
          diagonal +
          (phone === otherPhone
            ? 0
            : getMismatchCost(confusableMasks[phone] & confusableMasks[otherPhone]));
        diagonal = row[column + 1];
        row[column + 1] = Math.min(
          substitutionCost,
          diagonal + gapCosts[phone],
          row[column] + gapCosts[otherPhone],
        );
        rowMinimum = Math.min(rowMinimum, row[column + 1]);
      }
      if (rowMinimum > maxCost) {
        return 1;
      }
    }
    return row[second.length] > maxCost ? 1 : Math.min(limit, row[second.length] / length);
  }

  private getCode(phone: string): string {
    const code = this.codes.get(phone) ?? String.fromCharCode(FIRST_OTHER_CODE + this.codes.size);
    this.codes.set(phone, code);
    return code;
  }
}

let sharedMetric: PhoneMetric | undefined;

/** For a single pair. To compare a word many times, encode it once with a {@link PhoneMetric}. */
export function computePhoneDistance(first: Phones, second: Phones): number {
  sharedMetric ??= new PhoneMetric();
  return sharedMetric.computeDistance(sharedMetric.encode(first), sharedMetric.encode(second));
}

/** As CMUdict writes it: in capitals, without stress or Kaldi's position mark. */
export function normalizeArpabet(phone: string): string {
  const basePhone = phone.toUpperCase().replace(/[012]?(_[BIES])?$/, '');
  return basePhone === 'AX' ? 'AH' : basePhone;
}

function getMismatchCost(commonSetMask: number): number {
  if (commonSetMask === 0) {
    return 1;
  }
  return commonSetMask & VOICING_BITS ? VOICING_COST : CONFUSABLE_COST;
}
