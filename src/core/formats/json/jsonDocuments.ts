import { createScanner, type JSONScanner } from 'jsonc-parser';
import { InputError, createProblem } from '../../base/problem.ts';
import { getSourceCache, type Source } from '../../base/source.ts';
import type { Cell } from '../tables/cells.ts';

/** A string and its source offsets, excluding the quotes. */
export class JsonString implements Cell {
  readonly value: string;
  readonly start: number;
  readonly end: number;

  constructor(value: string, start: number, end: number) {
    this.value = value;
    this.start = start;
    this.end = end;
  }
}

/** Far smaller than a `Map`, since the objects of a list share their keys. */
export class JsonObject {
  readonly keys: readonly string[];
  readonly values: readonly Json[];
  /** The offset of the opening brace. */
  readonly start: number;

  constructor(keys: readonly string[], values: readonly Json[], start: number) {
    this.keys = keys;
    this.values = values;
    this.start = start;
  }

  get(key: string): Json | undefined {
    const index = this.keys.lastIndexOf(key);
    return index < 0 ? undefined : this.values[index];
  }
}

export type Json = JsonString | JsonObject | Json[] | number | boolean | null;

const MAX_DEPTH = 100;
/** This many values take 1.5 GB, and Node's heap limit may be only 2 GB. */
const MAX_VALUES = 10_000_000;

/** The scanner's `SyntaxKind`, a const enum that a module compiled by itself cannot import. */
const Token = {
  OpenBrace: 1,
  CloseBrace: 2,
  OpenBracket: 3,
  CloseBracket: 4,
  Comma: 5,
  Colon: 6,
  Null: 7,
  True: 8,
  False: 9,
  String: 10,
  Number: 11,
  End: 17,
};

const DOCUMENTS_CACHE_KEY = 'JSON documents';

export function startsWithJson(text: string): boolean {
  return /^(\[\s*)?\{\s*"[^"\n]*"\s*:/.test(text.slice(0, 300).trimStart());
}

/**
 * Parses the top-level values of a file: a single value, JSON Lines or concatenated values. A
 * top-level array is flattened. Throws an `InputError` on a syntax error.
 */
export function parseDocuments(source: Source): readonly Json[] {
  return getSourceCache(source).getOrCompute(DOCUMENTS_CACHE_KEY, [], () => {
    validateValueCount(source);
    return new JsonParser(source).parseAll();
  });
}

/** Estimates the value count from the number of commas, which is fast and accurate enough. */
function validateValueCount({ path, text }: Source): void {
  let offset = text.length > MAX_VALUES ? 0 : -1;
  for (let commaCount = 0; commaCount < MAX_VALUES && offset >= 0; commaCount++) {
    offset = text.indexOf(',', offset + 1);
  }
  if (offset >= 0) {
    const limit = MAX_VALUES.toLocaleString('en-US');
    throw InputError.fromMessage(
      path,
      `This JSON has over ${limit} values. Split it into a directory of files.`,
    );
  }
}

/**
 * Returns the documents and evicts them from the cache, as they take several times the memory of
 * the text.
 */
export function takeDocuments(source: Source): readonly Json[] {
  const documents = parseDocuments(source);
  getSourceCache(source).delete(DOCUMENTS_CACHE_KEY);
  return documents;
}

/**
 * Truncates `text` at the first closing bracket after `length`, and closes the brackets that are
 * still open.
 */
export function truncateJson(text: string, length: number): string {
  const scanner = createScanner(text, true);
  const closingBrackets: string[] = [];
  for (let token: number = scanner.scan(); token !== Token.End; token = scanner.scan()) {
    if (token === Token.OpenBrace || token === Token.OpenBracket) {
      closingBrackets.push(token === Token.OpenBrace ? '}' : ']');
    } else if (token === Token.CloseBrace || token === Token.CloseBracket) {
      closingBrackets.pop();
      if (scanner.getPosition() > length) {
        return text.slice(0, scanner.getPosition()) + closingBrackets.reverse().join('');
      }
    }
  }
  return text;
}

/** jsonc-parser's tree holds only one document, and rejects the NaN that Python writes. */
class JsonParser {
  private readonly scanner: JSONScanner;
  private token = 0;
  /** The keys of the previous object at each depth. */
  private readonly previousKeysByDepth: (readonly string[] | undefined)[] = [];
  private readonly source: Source;

  constructor(source: Source) {
    this.source = source;
    this.scanner = createScanner(source.text, true);
    this.scanner.setPosition(Math.max(0, source.text.search(/\S/)));
    this.advance();
  }

  parseAll(): Json[] {
    const documents: Json[] = [];
    while (this.token !== Token.End) {
      documents.push(this.parseValue(0));
      this.accept(Token.Comma);
    }
    return documents.flat();
  }

  private parseValue(depth: number): Json {
    if (depth > MAX_DEPTH) {
      this.fail(`at most ${MAX_DEPTH} levels of nesting`);
    }
    if (this.token === Token.OpenBrace) {
      return this.parseObject(depth);
    }
    if (this.token === Token.OpenBracket) {
      return this.parseArray(depth);
    }
    const value = this.parseLiteral();
    this.advance();
    return value;
  }

  private parseLiteral(): Json {
    const { scanner, token } = this;
    if (token === Token.String) {
      const start = scanner.getTokenOffset() + 1;
      return new JsonString(scanner.getTokenValue(), start, scanner.getPosition() - 1);
    }
    if (token === Token.Number) {
      return Number(scanner.getTokenValue());
    }
    if (token === Token.True || token === Token.False) {
      return token === Token.True;
    }
    if (scanner.getTokenValue() === '-') {
      this.advance();
    }
    const isNull = token === Token.Null || /^(NaN|Infinity)$/.test(scanner.getTokenValue());
    return isNull ? null : this.fail('a value');
  }

  private parseObject(depth: number): JsonObject {
    const start = this.scanner.getTokenOffset();
    const keys: string[] = [];
    const values: Json[] = [];
    this.advance();
    while (!this.accept(Token.CloseBrace)) {
      keys.push(this.scanner.getTokenValue());
      this.expect(Token.String, 'a name in double quotes');
      this.expect(Token.Colon, '":"');
      values.push(this.parseValue(depth + 1));
      if (this.token !== Token.CloseBrace) {
        this.expect(Token.Comma, '"," or "}"');
      }
    }
    const previousKeys = this.previousKeysByDepth[depth];
    const areKeysEqual =
      previousKeys?.length === keys.length &&
      keys.every((key, index) => key === previousKeys[index]);
    this.previousKeysByDepth[depth] = areKeysEqual ? previousKeys : keys;
    // `slice` drops the spare capacity of a grown array.
    return new JsonObject(areKeysEqual ? previousKeys : keys, values.slice(), start);
  }

  private parseArray(depth: number): Json[] {
    const items: Json[] = [];
    this.advance();
    while (!this.accept(Token.CloseBracket)) {
      items.push(this.parseValue(depth + 1));
      if (this.token !== Token.CloseBracket) {
        this.expect(Token.Comma, '"," or "]"');
      }
    }
    return items.slice();
  }

  private advance(): void {
    this.token = this.scanner.scan();
    if (Number(this.scanner.getTokenError()) !== 0) {
      this.fail(this.token === Token.Number ? 'a number' : 'a closed string with valid escapes');
    }
  }

  private accept(token: number): boolean {
    const isMatch = this.token === token;
    if (isMatch) {
      this.advance();
    }
    return isMatch;
  }

  private expect(token: number, description: string): void {
    if (!this.accept(token)) {
      this.fail(description);
    }
  }

  private fail(expected: string): never {
    const { source, scanner, token } = this;
    const span = { source, start: scanner.getTokenOffset(), end: scanner.getPosition() };
    const description = token === Token.End ? 'This JSON is cut short' : 'This is not valid JSON';
    throw new InputError([createProblem(span, 'error', `${description}: expected ${expected}.`)]);
  }
}
