import { getSteps, Operation, type Step } from '../alignment/alignment.ts';
import { Aligner } from '../alignment/aligner.ts';
import { UsageError } from '../base/problem.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { getTokens, ABSENT, type TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';

/** Errors that follow each other, with no correct word between them. */
export interface ErrorRun {
  readonly utterance: number;
  /** The position of its first reference token, or of the one after an insertion. */
  readonly referenceStart: number;
  readonly referencePositions: number[];
  readonly hypothesisPositions: number[];
}

/** Where all the systems agree with each other and differ from the reference. */
export interface ReferenceSuspect {
  readonly utterance: string;
  /** Normalised. Either may be empty. */
  readonly reference: string;
  readonly hypothesis: string;
}

/** One hypothesis, aligned with the reference. */
export interface AlignedHypothesis {
  readonly hypothesis: TokenizedTranscript;
  getSteps(utterance: number): readonly Step[];
}

/** Substitutions come first, because recognisers tend to drop the same short words. */
export function findSharedErrorRuns(
  { reference, progress }: Evaluation,
  hypotheses: readonly AlignedHypothesis[],
): ErrorRun[] {
  const { entries, offsets } = reference!;
  const sharedRuns = [...entries.keys()].flatMap((utterance) => {
    progress.report('Checking the reference', utterance / entries.length);
    let runs = findErrorRuns(hypotheses[0], utterance, offsets[utterance]);
    for (let index = 1; index < hypotheses.length && runs.length > 0; index++) {
      const other = hypotheses[index];
      const keys = new Set(
        findErrorRuns(other, utterance, offsets[utterance]).map((run) => getRunKey(other, run)),
      );
      runs = runs.filter((run) => keys.has(getRunKey(hypotheses[0], run)));
    }
    return runs;
  });
  const getSortRank = ({ referencePositions, hypothesisPositions }: ErrorRun): number =>
    referencePositions.length === 0 ? 1 : hypothesisPositions.length === 0 ? 2 : 0;
  return sharedRuns.sort((a, b) => getSortRank(a) - getSortRank(b));
}

/** Lists the likely faults of the reference, of any length. */
export function listReferenceSuspects(evaluation: Evaluation): ReferenceSuspect[] {
  const { systems, reference, vocabulary, utteranceIds } = evaluation;
  if (systems.length < 2) {
    throw new UsageError('--suspects needs at least two systems, since it lists where they agree');
  }
  const hypotheses = systems.map(({ alignment }) => ({
    hypothesis: alignment!.hypothesis,
    getSteps: (utterance: number) => getSteps(alignment!, utterance),
  }));
  const spellTokens = ({ tokens }: TokenizedTranscript, positions: readonly number[]): string =>
    positions.map((position) => vocabulary.words[tokens[position]]).join(' ');
  const suspects = findSharedErrorRuns(evaluation, hypotheses)
    .filter(({ utterance }) => getTokens(reference!, utterance).length > 0)
    .map((run) => ({
      utterance: utteranceIds[run.utterance],
      reference: spellTokens(reference!, run.referencePositions),
      hypothesis: spellTokens(hypotheses[0].hypothesis, run.hypothesisPositions),
    }));
  const untranscribed = utteranceIds.flatMap((id, utterance) => {
    const [first, ...others] = hypotheses.map(({ hypothesis }) => getTokens(hypothesis, utterance));
    const isSuspect =
      getTokens(reference!, utterance).length === 0 &&
      others.every((tokens) => areSimilar(first, tokens));
    const hypothesis = isSuspect
      ? Array.from(first, (token) => vocabulary.words[token]).join(' ')
      : '';
    return hypothesis ? [{ utterance: id, reference: '', hypothesis }] : [];
  });
  return [...untranscribed, ...suspects];
}

/** Systems agree on speech if they differ in fewer than half of its words. */
function areSimilar(first: Int32Array, second: Int32Array): boolean {
  return 2 * new Aligner().computeDistance(first, second) < Math.max(first.length, second.length);
}

function getRunKey({ hypothesis }: AlignedHypothesis, run: ErrorRun): string {
  const tokens = run.hypothesisPositions.map((position) => hypothesis.tokens[position]);
  return `${run.referenceStart} ${run.referencePositions.length} ${tokens.join()}`;
}

/** An empty hypothesis is no evidence, so it has no runs. */
function findErrorRuns(
  aligned: AlignedHypothesis,
  utterance: number,
  firstPosition: number,
): ErrorRun[] {
  if (getTokens(aligned.hypothesis, utterance).length === 0) {
    return [];
  }
  const runs: ErrorRun[] = [];
  let run: ErrorRun | undefined;
  let referenceStart = firstPosition;
  for (const { operation, reference, hypothesis } of aligned.getSteps(utterance)) {
    if (operation === Operation.Correct) {
      run = undefined;
    } else {
      if (!run) {
        run = { utterance, referenceStart, referencePositions: [], hypothesisPositions: [] };
        runs.push(run);
      }
      run.referencePositions.push(...(reference === ABSENT ? [] : [reference]));
      run.hypothesisPositions.push(...(hypothesis === ABSENT ? [] : [hypothesis]));
    }
    referenceStart = reference === ABSENT ? referenceStart : reference + 1;
  }
  return runs;
}
