import type { Problem } from '../../base/problem.ts';
import { ProblemList } from '../../base/problemList.ts';
import { UNDECODABLE_CHARACTER, type Source } from '../../base/source.ts';
import { INVALID_ENCODING_MESSAGE, splitRuleLines } from '../ruleLines.ts';

/** `from => to / before __ after`. Each part is characters, not words. */
export interface GlmRule {
  readonly from: string;
  readonly to: string;
  readonly before: string;
  readonly after: string;
  /** The formats and roles to which it applies; absent if to all. */
  readonly scope?: RegExp;
}

export interface Glm {
  readonly rules: readonly GlmRule[];
  readonly isCaseSensitive: boolean;
  /** Whether text that no rule matches is kept. */
  readonly copiesUnmatched: boolean;
  readonly problems: readonly Problem[];
}

const KEYWORDS = ['name', 'desc', 'format', 'max_nrules', 'copy_no_hit', 'case_sensitive'];
const SCOPE = /^\s*INPUT_DEPENDENT_APPLICATION\s*=\s*"([^"]*)"/;

/** Reads a global mapping file of NIST's `csrfilt.sh`. */
export function readGlm(source: Source): Glm {
  const problems = new ProblemList(source.path);
  const lines = splitRuleLines(source);
  // The first token is the comment marker, unless the file clearly starts without one.
  const marker = /^[^\s\p{L}\p{N}*[]+(?=\s|$)(?!\s*=>)/u.exec(lines[0]?.text ?? '')?.[0] ?? ';;';
  const keywords = new Map<string, string>();
  const rules: GlmRule[] = [];
  let scope: RegExp | undefined;
  for (const line of lines) {
    const [text, comment = ''] = line.text.split(marker, 2);
    const scopePattern = text === '' ? SCOPE.exec(comment)?.[1] : undefined;
    const keyword = /^\*\s*(\w+)[\s=]*["']?([^"']*)/.exec(text);
    if (scopePattern !== undefined) {
      try {
        scope = new RegExp(scopePattern, 'i');
      } catch {
        problems.add(line, 'error', `"${scopePattern}" is not a regular expression.`);
      }
    } else if (keyword && KEYWORDS.includes(keyword[1].toLowerCase())) {
      keywords.set(keyword[1].toLowerCase(), keyword[2]);
    } else if (keyword && !text.includes('=>')) {
      problems.add(line, 'warning', `The keyword "${keyword[1]}" is unknown, and has no effect.`);
    } else if (text.includes('\ufffd') || text.includes(UNDECODABLE_CHARACTER)) {
      problems.add(line, 'error', INVALID_ENCODING_MESSAGE);
    } else if (text !== '') {
      const rule = parseRule(text);
      if (rule) {
        rules.push({ ...rule, scope });
      } else {
        problems.add(line, 'error', 'Expected a rule: "A => B" or "A => B / left __ right".');
      }
    }
  }
  return {
    rules,
    isCaseSensitive: /^[ty]/i.test(keywords.get('case_sensitive') ?? 'F'),
    copiesUnmatched: /^[ty]/i.test(keywords.get('copy_no_hit') ?? 'T'),
    problems: problems.finish(),
  };
}

function parseRule(text: string): GlmRule | undefined {
  const arrowIndex = text.indexOf('=>');
  const from = unquote(text.slice(0, Math.max(0, arrowIndex)));
  if (from === '') {
    return undefined;
  }
  const rightSide = text.slice(arrowIndex + 2);
  const placeholderIndex = rightSide.lastIndexOf('__');
  const slashIndex = placeholderIndex < 0 ? -1 : rightSide.lastIndexOf('/', placeholderIndex);
  if (slashIndex < 0) {
    return { from, to: unquote(rightSide), before: '', after: '' };
  }
  return {
    from,
    to: unquote(rightSide.slice(0, slashIndex)),
    before: unquote(rightSide.slice(slashIndex + 1, placeholderIndex)),
    after: unquote(rightSide.slice(placeholderIndex + 2)),
  };
}

/** Single quotes count only around a space, since words such as 'N' begin and end with one. */
function unquote(part: string): string {
  const text = part.trim();
  return /^(".*"|'( .*|.* )')$/s.test(text)
    ? text.slice(1, -1)
    : (/\[(.*)\]$/s.exec(text)?.[1] ?? text);
}
