import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import { FIRST_WORD_ID, Markup } from '../../transcript/transcript.ts';
import type { WordColumns } from '../../transcript/wordColumns.ts';
import { MAX_ALTERNATION_DEPTH } from '../scanning/alternations.ts';

const MAX_BACKWARD_STEP_SECONDS = 0.5;
const MAX_BACKWARD_STEP_FRACTION = 0.02;

/** Consecutive lines of one entry. A run ends where the next begins. */
export interface CtmRun {
  readonly entry: number;
  readonly sourceIndex: number;
  readonly firstWord: number;
}

/** Turns words in file order into entries in spoken order, with balanced ALT blocks. */
export function sortCtmWords(
  builder: TranscriptBuilder,
  runs: readonly CtmRun[],
  keepsNearlySortedOrder: boolean,
): void {
  if (isSorted(builder, runs)) {
    return;
  }
  const wordsByEntry = builder.ids.map((): number[] => []);
  const sourceByEntry: number[] = [];
  runs.forEach(({ entry, sourceIndex, firstWord }, run) => {
    sourceByEntry[entry] = sourceIndex;
    const end = runs[run + 1]?.firstWord ?? builder.words.count;
    for (let word = firstWord; word < end; word++) {
      wordsByEntry[entry].push(word);
    }
  });

  const order: number[] = [];
  const times = new Float64Array(builder.words.count);
  let hasWarned = false;
  wordsByEntry.forEach((fileOrderWords, entry) => {
    builder.sourceIndex = sourceByEntry[entry];
    builder.entries.firstWords[entry] = order.length;
    const words = repairMarkup(builder, fileOrderWords);
    fillSortingTimes(builder, words, times);
    const firstUnsortedWord = words.find(
      (word, index) => index > 0 && times[word] < times[words[index - 1]],
    );
    if (
      firstUnsortedWord !== undefined &&
      !(keepsNearlySortedOrder && isNearlySorted(words, times))
    ) {
      words.sort((first, second) => times[first] - times[second]);
      if (!hasWarned) {
        warnAtWord(
          builder,
          firstUnsortedWord,
          'This word begins before the one above. Words are read by time.',
        );
        hasWarned = true;
      }
    }
    words.forEach((word) => order.push(word));
  });
  builder.words.select(order);
}

/** sclite reads words in file order, and a recogniser's begin times may decrease slightly. */
function isNearlySorted(words: readonly number[], times: Float64Array): boolean {
  const steps = words.slice(1).map((word, index) => times[words[index]] - times[word]);
  const backwardSteps = steps.filter((step) => step > 0);
  return (
    backwardSteps.length <= Math.max(1, MAX_BACKWARD_STEP_FRACTION * words.length) &&
    backwardSteps.every((step) => step <= MAX_BACKWARD_STEP_SECONDS)
  );
}

/** True of most files: one run per entry, non-decreasing times and no markup. */
function isSorted({ ids, words }: TranscriptBuilder, runs: readonly CtmRun[]): boolean {
  if (runs.length !== ids.length) {
    return false;
  }
  for (let run = 0; run < runs.length; run++) {
    const end = run + 1 < runs.length ? runs[run + 1].firstWord : words.count;
    if (!areSortedPlainWords(words, runs[run].firstWord, end)) {
      return false;
    }
  }
  return true;
}

function areSortedPlainWords(
  { ids, beginSeconds }: WordColumns,
  first: number,
  end: number,
): boolean {
  for (let word = first; word < end; word++) {
    const earliest = word === first ? -Infinity : beginSeconds[word - 1];
    if (ids[word] < FIRST_WORD_ID || !(beginSeconds[word] >= earliest)) {
      return false;
    }
  }
  return true;
}

/** Drops `@` outside a block, empty branches, and markup that does not balance. */
function repairMarkup(builder: TranscriptBuilder, fileOrderWords: readonly number[]): number[] {
  const { ids } = builder.words;
  const discardMarkup = (word: number, message: string): number[] => {
    warnAtWord(
      builder,
      word,
      `${message} All this recording's alternatives are read as plain words.`,
    );
    return fileOrderWords.filter((otherWord) => ids[otherWord] >= FIRST_WORD_ID);
  };
  const retained: number[] = [];
  const openBlocks: number[] = [];
  const getLastId = (): number => ids[retained[retained.length - 1]];
  for (const word of fileOrderWords) {
    const id = ids[word];
    if (id === Markup.Open && openBlocks.push(word) > MAX_ALTERNATION_DEPTH) {
      return discardMarkup(word, `ALT blocks nest over ${MAX_ALTERNATION_DEPTH} deep.`);
    }
    if (id !== Markup.Next && id !== Markup.Close) {
      if (id !== Markup.Null || openBlocks.length > 0) {
        retained.push(word);
      }
      continue;
    }
    if (openBlocks.length === 0) {
      return discardMarkup(word, 'No <ALT_BEGIN> comes before this.');
    }
    if (getLastId() === Markup.Next) {
      retained.pop();
    }
    if (getLastId() !== Markup.Open) {
      retained.push(word);
    } else if (id === Markup.Close) {
      retained.pop();
    }
    if (id === Markup.Close) {
      openBlocks.pop();
    }
  }
  return openBlocks.length > 0
    ? discardMarkup(openBlocks[0], 'No <ALT_END> closes this.')
    : retained;
}

/**
 * An ALT block sorts as a unit, by its earliest word. A word without a time gets that of its
 * predecessor.
 */
function fillSortingTimes(
  builder: TranscriptBuilder,
  words: readonly number[],
  times: Float64Array,
): void {
  const { ids, beginSeconds } = builder.words;
  let time = -Number.MAX_VALUE;
  let earliest = Infinity;
  let depth = 0;
  let assignedCount = 0;
  words.forEach((word, index) => {
    if (ids[word] === Markup.Open) {
      depth++;
    } else if (ids[word] === Markup.Close) {
      depth--;
    } else if (ids[word] >= FIRST_WORD_ID && beginSeconds[word] < earliest) {
      earliest = beginSeconds[word];
    }
    if (depth === 0) {
      time = earliest < Infinity ? earliest : time;
      earliest = Infinity;
      while (assignedCount <= index) {
        times[words[assignedCount++]] = time;
      }
    }
  });
}

function warnAtWord(builder: TranscriptBuilder, word: number, message: string): void {
  builder.addWarning(builder.words.starts[word], builder.words.ends[word], message);
}
