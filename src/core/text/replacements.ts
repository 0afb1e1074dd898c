import type { Problem } from '../base/problem.ts';
import { ProblemList } from '../base/problemList.ts';
import { UNDECODABLE_CHARACTER, type Source } from '../base/source.ts';
import { createPhraseTableRule, splitWords, type PhrasePair } from './phraseTable.ts';
import { INVALID_ENCODING_MESSAGE, splitRuleLines } from './ruleLines.ts';
import type { PhraseRule } from './stages/phraseStage.ts';

/**
 * Reads `from => to` lines. Both sides are normalised like the transcript, so any equivalent
 * spelling matches.
 */
export function readReplacements(
  source: Source,
  normalize: (words: readonly string[]) => string[],
): { rule: PhraseRule; problems: Problem[] } {
  const problems = new ProblemList(source.path);
  const pairs: PhrasePair[] = [];
  const targets = new Map<string, string>();
  for (const line of splitRuleLines(source).filter(
    ({ text }) => !/^(#(?!\S+\s*=>)|;;)/.test(text),
  )) {
    const sides = line.text.split('=>').map(splitWords);
    if (line.text.includes('\ufffd') || line.text.includes(UNDECODABLE_CHARACTER)) {
      problems.add(line, 'error', INVALID_ENCODING_MESSAGE);
      continue;
    }
    if (sides.length !== 2 || sides[0].length === 0) {
      problems.add(line, 'error', 'Expected "from => to", or "from =>" to remove words.');
      continue;
    }
    const [from, to] = sides.map(normalize);
    const previousTarget = targets.get(from.join(' '));
    if (from.length > 0 && previousTarget === undefined) {
      targets.set(from.join(' '), to.join(' '));
      pairs.push([from, to]);
    } else if (to.join(' ') !== (previousTarget ?? '')) {
      const cause =
        from.length === 0 ? 'normalisation removes' : 'an earlier rule already replaces';
      problems.add(line, 'warning', `This rule has no effect: ${cause} "${sides[0].join(' ')}".`);
    }
  }
  return { rule: createPhraseTableRule(pairs), problems: problems.finish() };
}
