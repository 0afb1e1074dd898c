import { countErrors, type ErrorCounts } from '../../alignment/errorCounts.ts';
import { positionToOffset } from '../../base/source.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import { getWordEntry } from '../../transcript/transcript.ts';
import type { FileView, TextRange } from './fileView.ts';

/**
 * VS Code converts each utterance to objects after every edit, on the thread that all extensions
 * share.
 */
const MAX_UTTERANCES = 500;

interface OutlinedUtterance {
  readonly id: string;
  readonly range: TextRange;
  /** Defined only if the file contains several systems. */
  readonly system: string | undefined;
  /** Undefined without a reference. */
  readonly counts: ErrorCounts | undefined;
}

export interface Outline {
  readonly utterances: readonly OutlinedUtterance[];
  /** The numbers of utterances omitted before and after `utterances`. */
  readonly omittedBefore: number;
  readonly omittedAfter: number;
}

interface UtteranceExtent {
  readonly view: FileView;
  readonly utterance: number;
  readonly start: number;
  readonly end: number;
}

/** Lists the file's utterances in order: at most `MAX_UTTERANCES`, centred on `line`. */
export function createOutline(views: readonly FileView[], line: number): Outline {
  const extents = views.at(0)?.getOrCompute(computeExtents, views) ?? [];
  const offset =
    views.length > 0 ? positionToOffset(views[0].source, { line: line + 1, column: 1 }) : 0;
  const centerIndex = extents.findLastIndex(({ start }) => start < offset);
  const omittedBefore = Math.max(
    0,
    Math.min(centerIndex - MAX_UTTERANCES / 2, extents.length - MAX_UTTERANCES),
  );
  const hasMultipleSystems = views.some(({ hypothesisId }) => hypothesisId.systemIndex > 0);
  const utterances = extents
    .slice(omittedBefore, omittedBefore + MAX_UTTERANCES)
    .map(({ view, utterance, start, end }) => ({
      id: view.evaluation.utteranceIds[utterance],
      range: view.getRange(start, end),
      system: hasMultipleSystems ? view.system.name : undefined,
      counts: view.otherTokenized && countErrors(view.getOperations(utterance)),
    }));
  return {
    utterances,
    omittedBefore,
    omittedAfter: extents.length - omittedBefore - utterances.length,
  };
}

function computeExtents(views: readonly FileView[]): UtteranceExtent[] {
  return views
    .filter(({ isAlternative }) => !isAlternative)
    .flatMap((view) =>
      [...view.tokenized.entries.keys()].flatMap((utterance) => findExtent(view, utterance) ?? []),
    )
    .sort((a, b) => a.start - b.start);
}

function findExtent(view: FileView, utterance: number): UtteranceExtent | undefined {
  const { transcript, entries, offsets, words } = view.tokenized;
  const entry = entries[utterance];
  const firstToken = offsets[utterance];
  const lastToken = offsets[utterance + 1] - 1;
  const hasWords = lastToken >= firstToken;
  const owningEntry = hasWords ? getWordEntry(transcript, words[firstToken]) : entry;
  if (owningEntry === ABSENT || transcript.entries.sources[owningEntry] !== view.sourceIndex) {
    return undefined;
  }
  if (!hasWords) {
    // A CTM that is cut by the reference's segments has no line for a segment of silence.
    const hasSeparateLine = entries[utterance - 1] !== entry && entries[utterance + 1] !== entry;
    const { starts, ends } = transcript.entries;
    return hasSeparateLine
      ? { view, utterance, start: starts[entry], end: ends[entry] }
      : undefined;
  }
  const start = transcript.words.starts[words[firstToken]];
  return { view, utterance, start, end: Math.max(start, transcript.words.ends[words[lastToken]]) };
}
