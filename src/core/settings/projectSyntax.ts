import {
  findNodeAtLocation,
  parse,
  parseTree,
  printParseErrorCode,
  type JSONPath,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import type { BaseIssue } from 'valibot';
import { InputError, createProblem, type Problem } from '../base/problem.ts';
import { offsetToPosition, type Source } from '../base/source.ts';

const PARSE_OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };
const BACKSLASH_ADVICE = 'In a path, write / or \\\\ instead of \\.';

const SYNTAX_MESSAGES: Readonly<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'Put keys and text in straight double quotes.',
  InvalidNumberFormat: 'This is not a number.',
  PropertyNameExpected: 'Expected a key in double quotes.',
  ValueExpected: 'Expected a value.',
  ColonExpected: 'Expected a colon after the key.',
  CommaExpected: 'A comma is missing before this.',
  CloseBraceExpected: 'A closing } is missing.',
  CloseBracketExpected: 'A closing ] is missing.',
  EndOfFileExpected: 'Nothing may follow the closing }.',
  InvalidCommentToken: 'This comment is not allowed here.',
  UnexpectedEndOfComment: 'This comment has no closing */.',
  UnexpectedEndOfString: 'This text has no closing double quote.',
  UnexpectedEndOfNumber: 'This number is incomplete.',
  InvalidUnicode: BACKSLASH_ADVICE,
  InvalidEscapeCharacter: BACKSLASH_ADVICE,
  InvalidCharacter: 'This text contains a control character.',
  '<unknown ParseErrorCode>': 'Its syntax is wrong here.',
};

/** By the type of the schema or of the validation that failed. */
const REQUIREMENTS: Readonly<Record<string, (issue: BaseIssue<unknown>) => string>> = {
  string: () => 'text in double quotes',
  number: () => 'a number',
  integer: () => 'a whole number',
  boolean: () => 'true or false',
  array: () => 'a list in square brackets',
  strict_object: () => 'an object in curly brackets',
  record: () => 'an object in curly brackets',
  union: ({ expected }) =>
    expected?.includes('string') ? 'a path or a list of paths' : 'a list or an object of paths',
  non_empty: () => 'non-empty',
  picklist: ({ expected }) => `one of ${expected?.replace(/^\(|\)$/g, '').replaceAll(' |', ',')}`,
  min_value: ({ requirement }) => `at least ${String(requirement)}`,
  max_value: ({ requirement }) => `at most ${String(requirement)}`,
  gt_value: ({ requirement }) => `greater than ${String(requirement)}`,
};

/** Parses JSON with comments. Throws an `InputError` at the first syntax error. */
export function parseProjectJson(source: Source): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(source.text, errors, PARSE_OPTIONS);
  if (errors.length > 0) {
    const [{ offset, length, error }] = errors;
    const message = `Not valid JSON. ${SYNTAX_MESSAGES[printParseErrorCode(error)]}`;
    const span = { source, start: offset, end: offset + length };
    throw new InputError([createProblem(span, 'error', message)]);
  }
  return value ?? {};
}

/** Converts a schema violation to a problem on its key. */
export function describeIssue(source: Source, issue: BaseIssue<unknown>): Problem {
  const keys = issue.path?.map(({ key }) => key as string | number) ?? [];
  const namedKeys = keys.slice(0, keys.findLastIndex((key) => typeof key === 'string') + 1);
  const name = namedKeys.length > 0 ? JSON.stringify(namedKeys.at(-1)) : 'The file';
  const subject = typeof keys.at(-1) === 'number' ? `Each item of ${name}` : name;
  const requirement = REQUIREMENTS[issue.type]?.(issue) ?? issue.expected ?? 'valid';
  const received = issue.type === 'non_empty' ? '' : `, not ${JSON.stringify(issue.input)}`;
  const message =
    issue.expected === 'never'
      ? `There is no setting ${name}.`
      : `${subject} ${issue.input === undefined ? 'is missing' : `must be ${requirement}${received}`}.`;
  const keyNode = findNode(source, issue.input === undefined ? namedKeys.slice(0, -1) : namedKeys)
    ?.parent?.children?.[0];
  return { severity: 'error', message, ...locateNode(source, keyNode) };
}

/** Returns the location of the value at `keys`, or of the file's start if there is none. */
export function locateValue(source: Source, keys: JSONPath): Omit<Problem, 'severity' | 'message'> {
  return locateNode(source, findNode(source, keys));
}

function findNode(source: Source, keys: JSONPath): Node | undefined {
  const root = parseTree(source.text, [], PARSE_OPTIONS);
  return root && findNodeAtLocation(root, keys);
}

function locateNode(source: Source, node: Node | undefined): Omit<Problem, 'severity' | 'message'> {
  const { offset = 0, length = 0 } = node ?? {};
  return { file: source.path, ...offsetToPosition(source, offset), length };
}
