import { normalizeBasic } from '../../text/basicNormalization.ts';
import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { getWordSpelling } from '../../transcript/transcript.ts';
import { Operation, getSteps, type Alignment, type Step } from '../../alignment/alignment.ts';
import type { ErrorEvent, ErrorKind } from './errorKind.ts';

/** A reference word (`referenceWord`) aligned with a hypothesis word (`hypothesisWord`). An absent word is ''. */
export interface Link {
  readonly referenceWord: string;
  readonly hypothesisWord: string;
  /**
   * The same words before `foldToken`, with the case and punctuation that the normalisation keeps.
   */
  readonly tokens: Readonly<Record<Side, string>>;
  readonly isError: boolean;
  /** The start positions of the words in the alignment's tokenized transcripts. */
  readonly position: Pick<Step, 'reference' | 'hypothesis'>;
  /** The errors that it accounts for: one at most, unless characters are counted. */
  readonly steps: Step[];
  /** Set by the first rule that classifies the link. The links of one event share the object. */
  event?: { readonly kind: ErrorKind };
  /** The kind of its event before `MeaningClassifier` refined it. */
  baseKind?: ErrorKind;
}

export type Side = 'referenceWord' | 'hypothesisWord';

export type Linker = (alignment: Alignment, utterance: number) => Link[];

/**
 * Returns `token` in lower case and without punctuation, or unchanged if the result would be empty.
 */
export function foldToken(token: string): string {
  return normalizeBasic(token).join('') || token;
}

/** Creates a linker for word units: each step is one link. */
export function createWordLinker(words: readonly string[]): Linker {
  const foldedWords = new Array<string | undefined>(words.length);
  const getFoldedWord = (token: number): string =>
    token === ABSENT ? '' : (foldedWords[token] ??= foldToken(words[token]));
  const getToken = (tokenized: TokenizedTranscript, position: number): number =>
    position === ABSENT ? ABSENT : tokenized.tokens[position];
  const getWord = (token: number): string => (token === ABSENT ? '' : words[token]);
  return (alignment, utterance) =>
    getSteps(alignment, utterance).map((step) => {
      const referenceToken = getToken(alignment.reference, step.reference);
      const hypothesisToken = getToken(alignment.hypothesis, step.hypothesis);
      const isError = step.operation !== Operation.Correct;
      return {
        referenceWord: getFoldedWord(referenceToken),
        hypothesisWord: getFoldedWord(hypothesisToken),
        tokens: {
          referenceWord: getWord(referenceToken),
          hypothesisWord: getWord(hypothesisToken),
        },
        isError,
        position: step,
        steps: isError ? [step] : [],
        event: undefined,
        baseKind: undefined,
      };
    });
}

/** Returns the source file's spelling of the word that the token at `position` derives from. */
export function getSourceSpelling(tokenized: TokenizedTranscript, position: number): string {
  return getWordSpelling(tokenized.transcript, tokenized.words[position]);
}

export function getSideWords(links: readonly Link[], side: Side): string[] {
  return links.map((link) => link[side]).filter(Boolean);
}

export function isUnclassified(link: Link): boolean {
  return link.isError && !link.event;
}

/** A deletion or an insertion. */
export function isGap(link: Link): boolean {
  return link.isError && !(link.referenceWord && link.hypothesisWord);
}

export function hasDigit({ referenceWord, hypothesisWord }: Link): boolean {
  return /\d/.test(referenceWord + hypothesisWord);
}

/** Groups the `links` that no previous rule has classified into one event of `kind`. */
export function assignKind(links: readonly Link[], kind: ErrorKind): void {
  const event = { kind };
  for (const link of links) {
    link.event ??= event;
  }
}

/** Returns the maximal runs of consecutive `links` that satisfy `predicate`. */
export function findRuns(
  links: readonly Link[],
  predicate: (link: Link, index: number) => boolean,
): Link[][] {
  const runs: Link[][] = [];
  let start = 0;
  for (let end = 0; end <= links.length; end++) {
    if (end === links.length || !predicate(links[end], end)) {
      if (end > start) {
        runs.push(links.slice(start, end));
      }
      start = end + 1;
    }
  }
  return runs;
}

/**
 * Returns the events in the order of their first links. Each unclassified error is a separate
 * event.
 */
export function collectEvents(links: readonly Link[]): ErrorEvent[] {
  const groups = new Map<object, Link[]>();
  for (const link of links.filter(({ event, steps }) => event ?? steps.length > 0)) {
    const group = groups.get(link.event ?? link) ?? [];
    group.push(link);
    groups.set(link.event ?? link, group);
  }
  const joinTokens = (group: readonly Link[], side: Side): string =>
    group
      .map(({ tokens }) => tokens[side])
      .filter(Boolean)
      .join(' ');
  const events = Array.from(groups.values(), (group): ErrorEvent => ({
    kind: group[0].event?.kind ?? 'other',
    reference: joinTokens(group, 'referenceWord'),
    hypothesis: joinTokens(group, 'hypothesisWord'),
    steps: group.flatMap(({ steps }) => steps),
    baseKinds: group.flatMap(({ steps, baseKind = 'other' }) => steps.map(() => baseKind)),
  }));
  return events.filter(({ steps }) => steps.length > 0);
}
