import { Markup } from '../../transcript/transcript.ts';
import type { AlignedPiece, WordGetter } from '../stages/phraseStage.ts';
import type { Rule } from '../stages/createStages.ts';
import type { Piece } from '../stages/stage.ts';
import { Trie } from '../trie.ts';
import { GlmLine } from './glmLine.ts';
import type { Glm, GlmRule } from './readGlm.ts';

interface CompiledRule extends GlmRule {
  readonly order: number;
  /** Runs of letters, single spaces and markup. */
  readonly output: readonly Piece[];
}

const MARKUP = new Map([
  ['{', Markup.Open],
  ['/', Markup.Next],
  ['}', Markup.Close],
]);

/** The rules that `csrfilt.sh` would apply to this format and role. */
export function createGlmRule(
  glm: Glm,
  format: string,
  role: 'ref' | 'hyp',
  isCasePreserved: boolean,
): Rule {
  const type = ['ctm', 'stm', 'trn'].includes(format) ? format : 'txt';
  const rules = glm.rules.filter(({ scope }) => !scope || scope.test(type) || scope.test(role));
  const filter = new GlmFilter({ ...glm, rules }, isCasePreserved);
  if (type === 'ctm') {
    return { rewrite: (word: string) => filter.apply([word]).map(({ piece }) => piece) };
  }
  return {
    isTrigger: () => true,
    rewrite: (getWord: WordGetter) => {
      const words: string[] = [];
      for (let word = getWord(0); word !== ''; word = getWord(words.length)) {
        words.push(word);
      }
      return words.length > 0
        ? { length: words.length, alignedPieces: filter.apply(words) }
        : undefined;
    },
  };
}

function toUpperAscii(text: string): string {
  return /\P{ASCII}/u.test(text)
    ? text.replace(/[a-z]+/g, (letters) => letters.toUpperCase())
    : text.toUpperCase();
}

/**
 * Makes one pass over the characters. At each offset, the first matching rule in file order
 * applies.
 */
class GlmFilter {
  private readonly trie = new Trie<number, CompiledRule[]>();
  private readonly glm: Glm;
  private readonly isCasePreserved: boolean;

  constructor(glm: Glm, isCasePreserved: boolean) {
    this.glm = glm;
    this.isCasePreserved = isCasePreserved;
    const foldCase = glm.isCaseSensitive ? String : toUpperAscii;
    glm.rules.forEach(({ from, to, before, after }, order) => {
      const node = this.trie.getOrCreateNode(
        foldCase(from)
          .split('')
          .map((unit) => unit.charCodeAt(0)),
      );
      const context = { before: foldCase(before), after: foldCase(after) };
      (node.value ??= []).push({ from, to, ...context, order, output: parseOutput(to) });
    });
  }

  apply(words: readonly string[]): AlignedPiece[] {
    const line = new GlmLine(words);
    const { text } = line;
    const folded = this.glm.isCaseSensitive && this.isCasePreserved ? text : toUpperAscii(text);
    let copiedEnd = 0;
    for (let offset = 0; offset < text.length; offset++) {
      const rule = this.findFirstMatch(folded, offset);
      if (rule) {
        this.copyUnmatched(line, copiedEnd, offset);
        copiedEnd = offset + rule.from.length;
        for (const piece of rule.output) {
          line.write(piece, offset, copiedEnd);
        }
        offset = copiedEnd - 1;
      }
    }
    this.copyUnmatched(line, copiedEnd, text.length);
    return line.finish();
  }

  private copyUnmatched(line: GlmLine, start: number, end: number): void {
    if (this.glm.copiesUnmatched) {
      line.copy(start, end);
    }
  }

  private findFirstMatch(text: string, start: number): CompiledRule | undefined {
    let firstRule: CompiledRule | undefined;
    let node = this.trie.findChild(text.charCodeAt(start));
    for (let end = start + 1; node; node = node.findChild(text.charCodeAt(end++))) {
      const rule = node.value?.find(
        ({ before, after }) => text.endsWith(before, start) && text.startsWith(after, end),
      );
      if (rule && (!firstRule || rule.order < firstRule.order)) {
        firstRule = rule;
      }
    }
    return firstRule;
  }
}

/** Braces are an alternation only if they are balanced, and a slash only between them. */
function parseOutput(to: string): Piece[] {
  const pieces: Piece[] = [];
  let depth = 0;
  for (const part of to.match(/[{/}]|\s|[^{/}\s]+/g) ?? []) {
    depth += part === '{' ? 1 : 0;
    pieces.push((depth > 0 ? findMarkup(part) : undefined) ?? (part.trim() || ' '));
    depth -= part === '}' && depth > 0 ? 1 : 0;
  }
  return depth === 0 ? pieces : to.split(/( )/);
}

function findMarkup(part: string): number | undefined {
  return part === '@' ? Markup.Null : MARKUP.get(part);
}
