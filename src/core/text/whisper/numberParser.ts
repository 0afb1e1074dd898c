import { parseWordTable } from '../phraseTable.ts';
import type { AlignedPiece, Rewrite, WordGetter } from '../stages/phraseStage.ts';
import type { NumberWord } from './whisperNumberWords.ts';

const SIGNS = parseWordTable('minus = -, negative = -, plus = +, positive = +');
const CURRENCIES =
  parseWordTable(`dollar = $, dollars = $, cent = ¢, cents = ¢, euro = €, euros = €,
  pound = £, pounds = £`);
const CONNECTORS = new Set(['and', 'point', 'double', 'triple', 'per', 'percent']);
const DIGITS = /^\d+(\.\d+)?$/;
const WRITTEN_NUMBER = /^([$¢€£]?)(\d+(?:\.\d+)?)$/;

export function isNumberStart(word: string, numbers: ReadonlyMap<string, NumberWord>): boolean {
  return (
    numbers.has(word) ||
    SIGNS.has(word) ||
    WRITTEN_NUMBER.test(word) ||
    /^(point|double|triple)$/.test(word)
  );
}

/** Returns `text` times `factor` if `text` is a decimal number and the product is an integer. */
function computeIntegerProduct(text: string, factor: bigint): bigint | undefined {
  const parts = /^(?=\.?\d)(\d*)(?:\.(\d*))?$/.exec(text);
  if (!parts) {
    return undefined;
  }
  const [, integerPart, fraction = ''] = parts;
  const scaled = BigInt(integerPart + fraction) * factor;
  const divisor = 10n ** BigInt(fraction.length);
  return scaled % divisor === 0n ? scaled / divisor : undefined;
}

/** Converts number words to digits, from a trigger until no number and no sign is pending. */
export class NumberParser {
  private readonly alignedPieces: AlignedPiece[] = [];
  /** A bigint while it is built arithmetically; a string once digits have been concatenated. */
  private value: bigint | string | undefined;
  private prefix = '';
  /** The offset of the first word that no output piece covers yet. */
  private first = 0;
  private offset = 0;
  private readonly getWord: WordGetter;
  private readonly numbers: ReadonlyMap<string, NumberWord>;

  constructor(getWord: WordGetter, numbers: ReadonlyMap<string, NumberWord>) {
    this.getWord = getWord;
    this.numbers = numbers;
  }

  parseNumber(): Rewrite {
    do {
      this.consumeWord(this.getWord(this.offset));
      this.offset++;
    } while ((this.value !== undefined || this.prefix) && this.getWord(this.offset));
    this.flush();
    return { length: this.offset, alignedPieces: this.alignedPieces };
  }

  private consumeWord(word: string): void {
    const number = this.numbers.get(word);
    const written = WRITTEN_NUMBER.exec(word);
    if (written) {
      this.consumeDigits(written[1], written[2]);
    } else if (number && (word !== 'oh' || this.isAmongDigits())) {
      this.consumeNumberWord(number);
    } else if (!this.consumeModifier(word)) {
      this.flush();
      this.write(word, this.offset);
    }
  }

  private consumeDigits(sign: string, digits: string): void {
    if (typeof this.value === 'string' && this.value.endsWith('.')) {
      this.value += sign + digits;
      return;
    }
    this.flush();
    this.prefix = sign || this.prefix;
    this.value = computeIntegerProduct(digits, 1n) ?? digits;
  }

  private consumeNumberWord(number: NumberWord): void {
    if (number.kind === 'zero') {
      this.append('0');
    } else if (number.kind === 'multiplier') {
      this.multiply(number.value);
    } else {
      this.value = this.value === undefined ? number.value : this.extendValue(this.value, number);
    }
    if (number.suffix) {
      this.write(`${this.value}${number.suffix}`, this.offset);
    }
  }

  /**
   * Adds `value` to `pending` if the digits that it would occupy are zero, and otherwise
   * concatenates it.
   */
  private extendValue(pending: bigint | string, { kind, value }: NumberWord): bigint | string {
    const previous = this.getCardinalKind(-1);
    if (typeof pending === 'string') {
      return `${previous === 'tens' && value < 10n ? pending.slice(0, -1) : pending}${value}`;
    }
    const canAdd = pending % (value < 10n ? 10n : 100n) === 0n;
    return canAdd && !(kind === 'small' && previous === 'small')
      ? pending + value
      : `${pending}${value}`;
  }

  private multiply(factor: bigint): void {
    const { value } = this;
    if (typeof value === 'bigint') {
      this.value = value - (value % 1000n) + (value % 1000n) * factor;
      return;
    }
    const product = value === undefined ? undefined : computeIntegerProduct(value, factor);
    if (product === undefined) {
      this.flush();
    }
    this.value = product ?? factor;
  }

  /** Returns whether `word` was consumed as part of a number. */
  private consumeModifier(word: string): boolean {
    const next = this.getWord(this.offset + 1);
    if (this.value !== undefined && this.consumeUnit(word, next)) {
      return true;
    }
    const canContinue = [this.numbers, SIGNS, CURRENCIES, CONNECTORS].some((words) =>
      words.has(next),
    );
    if (!canContinue && !DIGITS.test(next)) {
      return false;
    }
    if (SIGNS.has(word)) {
      this.flush();
      this.prefix = SIGNS.get(word)![0];
      return true;
    }
    const nextKind = this.getCardinalKind(1);
    if (word === 'point' && (DIGITS.test(next) || (nextKind && nextKind !== 'multiplier'))) {
      this.append('.');
    } else if (/^(double|triple)$/.test(word) && (nextKind === 'small' || nextKind === 'zero')) {
      this.append(`${this.numbers.get(next)!.value}`.repeat(word === 'double' ? 2 : 3));
      this.offset++;
      return true;
    }
    return word === 'point' || (word === 'and' && this.getCardinalKind(-1) === 'multiplier');
  }

  private consumeUnit(word: string, next: string): boolean {
    const isPerCent = word === 'per' && next === 'cent';
    if (isPerCent || word === 'percent') {
      this.offset += Number(isPerCent);
      this.write(`${this.value}%`, this.offset);
      return true;
    }
    if (CURRENCIES.has(word)) {
      this.prefix = CURRENCIES.get(word)![0];
      this.write(`${this.value}`, this.offset);
    }
    return CURRENCIES.has(word);
  }

  /** `oh` is a zero only if digits follow it. */
  private isAmongDigits(): boolean {
    const isDigit = (relativeOffset: number): boolean =>
      /^\d+$/.test(this.getWord(this.offset + relativeOffset)) ||
      (this.getCardinalKind(relativeOffset) ?? 'multiplier') !== 'multiplier';
    return isDigit(1) && (this.value !== undefined || isDigit(2));
  }

  private getCardinalKind(relativeOffset: number): NumberWord['kind'] | undefined {
    const number = this.numbers.get(this.getWord(this.offset + relativeOffset));
    return number?.suffix ? undefined : number?.kind;
  }

  private append(text: string): void {
    this.value = `${this.value || ''}${text}`;
  }

  /** Writes the pending number, if any, as ending at the previous word. */
  private flush(): void {
    if (this.value !== undefined) {
      this.write(`${this.value}`, this.offset - 1);
    }
  }

  private write(text: string, last: number): void {
    this.alignedPieces.push({ piece: this.prefix + text, first: Math.min(this.first, last), last });
    this.first = last + 1;
    this.value = undefined;
    this.prefix = '';
  }
}
