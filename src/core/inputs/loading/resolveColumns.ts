import { InputError } from '../../base/problem.ts';
import { getRecordingId } from '../../formats/fileNames.ts';
import type { ColumnSettings } from '../../formats/format.ts';
import { tokenizeLoosely } from '../../formats/scanning/looseTokens.ts';
import { getUtteranceIds } from '../../transcript/entryIds.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import { catchInputError } from '../../base/catchInputError.ts';
import {
  countPairedWords,
  getEntryText,
  haveIdenticalWords,
  isClearlyGreater,
} from './compareWords.ts';
import type { TranscriptInput } from './transcriptInput.ts';

/** Two normalisations of one reference share at least this fraction of their words. */
const MIN_SAME_REFERENCE_FRACTION = 0.9;

/** Throws an `InputError` if `settings` name a column that none of the `inputs` has. */
export function validateColumnNames(
  inputs: readonly TranscriptInput[],
  { idColumn, refColumn, hypColumns = [] }: ColumnSettings,
): void {
  const names = new Set(inputs.flatMap(({ parts }) => parts.columns?.names ?? []));
  const missingName = [idColumn, refColumn, ...hypColumns].find((name) => name && !names.has(name));
  if (missingName !== undefined && names.size > 0) {
    const message = `No input has a column "${missingName}". The columns are: ${[...names].join(', ')}.`;
    throw InputError.fromMessage(undefined, message);
  }
}

/** Where a table has several possible id columns, chooses the one that another input shares. */
export function resolveIdColumns(inputs: readonly TranscriptInput[]): void {
  for (const input of inputs.toReversed()) {
    const candidates = input.parts.columns?.idCandidates ?? [];
    const other = inputs.find((candidate) => candidate !== input);
    if (!other || candidates.length < 2 || input.idColumn !== undefined) {
      continue;
    }
    const otherIds = listComparableIds(other);
    const countSharedIds = (idColumn: string | undefined): number => {
      input.idColumn = idColumn;
      return [...listComparableIds(input)].filter((id) => otherIds.has(id)).length;
    };
    const defaultCount = countSharedIds(undefined);
    if (!isClearlyGreater(otherIds.size, defaultCount)) {
      continue;
    }
    const counts = candidates.map(countSharedIds);
    const maxCount = Math.max(...counts);
    input.idColumn = undefined;
    if (isClearlyGreater(maxCount, defaultCount)) {
      input.idColumn = candidates[counts.indexOf(maxCount)];
      input.setFormat(
        input.format,
        `${maxCount} values of "${input.idColumn}" are ids in ${other.path}`,
      );
    }
  }
}

/** Empty if the input has no ids, or cannot be read with its current id column. */
function listComparableIds(input: TranscriptInput): Set<string> {
  const transcript = catchInputError(() => input.readPart());
  const hasIds = !(transcript instanceof InputError) && transcript.keyType !== 'line';
  return new Set(hasIds ? getUtteranceIds(transcript).map(getRecordingId) : []);
}

/** One reference serves all systems, so the references within `inputs` must agree with the first. */
export function validateEmbeddedReferences([first, ...others]: readonly TranscriptInput[]): void {
  for (const other of others) {
    const fraction = computePairedFraction(
      first.readPart('reference'),
      other.readPart('reference'),
    );
    const difference = `Its reference differs from that of ${first.path}: ${Math.floor(100 * fraction)}% of the words pair.`;
    if (fraction < MIN_SAME_REFERENCE_FRACTION) {
      const advice = 'Score each file separately, or choose one reference with --ref.';
      throw InputError.fromMessage(other.path, `${difference} ${advice}`);
    }
    if (fraction < 1) {
      other.addWarning(`${difference} That of ${first.path} is used.`);
    }
  }
}

/** Over the utterances that both transcripts have. */
function computePairedFraction(first: Transcript, second: Transcript): number {
  if (haveIdenticalWords(first, second)) {
    return 1;
  }
  const entryById = new Map(first.entries.ids.map((id, entry) => [id, entry]));
  let pairedCount = 0;
  let wordCount = 0;
  second.entries.ids.forEach((id, entry) => {
    const firstEntry = entryById.get(id);
    if (firstEntry !== undefined) {
      const texts = [getEntryText(first, firstEntry), getEntryText(second, entry)] as const;
      pairedCount += countPairedWords(...texts);
      wordCount += Math.max(...texts.map((text) => tokenizeLoosely(text).length));
    }
  });
  return wordCount === 0 ? 1 : pairedCount / wordCount;
}

/**
 * Warns of the systems of `input` that copy `reference` or each other, and of its unread text. If
 * the only system copies the reference, the unread text is the likelier system, which is an error.
 */
export function validateSystems(input: TranscriptInput, reference: Transcript | undefined): void {
  const { systems: names, columns } = input.parts;
  const unreadNames = columns?.unreadText.map((name) => `"${name}"`).join(', ');
  const transcripts = names.map((_, system) => input.readPart(system));
  const advice = 'Name the systems with --hyp-columns.';
  transcripts.forEach((transcript, system) => {
    const subject = columns ? `"${names[system]}"` : 'This system';
    const firstCopy = transcripts.findIndex((other) => haveIdenticalWords(other, transcript));
    if (transcript.words.ids.length > 0 && reference && haveIdenticalWords(reference, transcript)) {
      if (unreadNames && names.length === 1 && !input.parts.hasReference) {
        const message = `${subject} is identical to the reference, so the system may be ${unreadNames}.`;
        throw InputError.fromMessage(input.path, `${message} ${advice}`);
      }
      input.addWarning(`${subject} is identical to the reference.`);
    } else if (firstCopy < system) {
      input.addWarning(`${subject} is identical to "${names[firstCopy]}".`);
    }
  });
  if (unreadNames) {
    input.addWarning(`The text in ${unreadNames} is not read. ${advice}`);
  }
}
