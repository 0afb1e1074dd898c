import { InputError, type Problem } from '../base/problem.ts';
import type { Plan } from '../inputs/plan.ts';
import { validateWords } from '../transcript/inputLimits.ts';
import { Markup, type Transcript } from '../transcript/transcript.ts';

/** Returns the transcript called `partName`, or else the only system. */
export function selectPart(
  { references, systems }: Plan,
  partName: string | undefined,
): Transcript {
  const hypotheses = systems.map(({ transcript }) => transcript);
  const transcripts = [...references, ...hypotheses];
  const matches =
    partName === undefined ? hypotheses : transcripts.filter(({ part }) => part === partName);
  if (matches.length !== 1) {
    const names = transcripts.map(({ part }) => part).join(', ');
    const message =
      transcripts.length > 1
        ? `Choose one of its parts with --part: ${names}.`
        : 'This holds one transcript. Leave out --part.';
    throw InputError.fromMessage(hypotheses[0].path, message);
  }
  validateWords(matches[0]);
  return matches[0];
}

/** Warns of information that affects scoring and that the output omits. */
export function createDataLossWarnings({ path: file, entries, words }: Transcript): Problem[] {
  const messages = [
    words.ids.includes(Markup.Open) && 'Of each alternation, only the first branch is written.',
    entries.ignored?.includes(1) && 'The output does not mark the segments that are not scored.',
    entries.list?.logScores && "The list's scores are not written.",
  ];
  return messages.flatMap((message) => (message ? [{ severity: 'warning', message, file }] : []));
}
