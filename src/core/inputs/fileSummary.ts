import type { FileSystem } from '../base/fileSystem.ts';
import { InputError, type Problem } from '../base/problem.ts';
import { FIRST_WORD_ID, type Transcript } from '../transcript/transcript.ts';
import { loadInputs } from './loading/loadInputs.ts';
import { containsLattices, readLattices } from './loading/readLattices.ts';
import type { LoadOptions } from './loading/transcriptInput.ts';

export interface TranscriptSummary {
  /** The column or system, in a file that holds several. */
  readonly name: string | null;
  readonly isReference: boolean;
  /** Distinct ids: utterances, recordings or lines. */
  readonly utterances: number;
  /** Null unless the recordings are split into timed segments. */
  readonly segments: number | null;
  /** Null unless it is an N-best list or has a row per hypothesis. */
  readonly hypotheses: number | null;
  /** As written, before normalisation, in all hypotheses and alternations. */
  readonly words: number;
  readonly hasTimes: boolean;
  readonly hasConfidences: boolean;
}

export interface FileSummary {
  readonly file: string;
  readonly usable: boolean;
  readonly format: string | null;
  readonly transcripts: readonly TranscriptSummary[];
  /** Null unless it holds lattices, and then it has no transcripts. */
  readonly lattices: { readonly utterances: number; readonly arcs: number } | null;
  readonly problems: readonly Problem[];
}

export interface SummaryOptions extends LoadOptions {
  /** The symbol table of lattices. */
  readonly words?: string;
}

type FileContents = Omit<FileSummary, 'file' | 'usable'>;

/** Summarises one file or directory without other inputs, or reports why it is invalid. */
export function summarizeFile(
  fileSystem: FileSystem,
  file: string,
  options: SummaryOptions = {},
): FileSummary {
  try {
    const areLattices = options.format === undefined && containsLattices(fileSystem, file);
    const contents = areLattices
      ? summarizeLattices(fileSystem, file, options)
      : summarizeTranscripts(fileSystem, file, options);
    return { file, usable: true, ...contents };
  } catch (error) {
    if (error instanceof InputError) {
      const { problems } = error;
      return { file, usable: false, format: null, transcripts: [], lattices: null, problems };
    }
    throw error;
  }
}

function summarizeTranscripts(
  fileSystem: FileSystem,
  file: string,
  options: LoadOptions,
): FileContents {
  const inputs = loadInputs(fileSystem, { systems: [file] }, options);
  const { references, systems } = inputs;
  const allTranscripts = [...references, ...systems.map((system) => system.transcript)];
  const problems = new Map(
    allTranscripts
      .flatMap((transcript) => transcript.problems)
      .map((problem) => [JSON.stringify(problem), problem]),
  );
  const transcripts = allTranscripts.map((transcript) =>
    summarizeTranscript(transcript, references.includes(transcript)),
  );
  return {
    format: allTranscripts[0].format,
    transcripts,
    lattices: null,
    problems: [...inputs.problems, ...problems.values()],
  };
}

function summarizeLattices(
  fileSystem: FileSystem,
  file: string,
  { words }: SummaryOptions,
): FileContents {
  const { format, lattices, problems } = readLattices(fileSystem, file, words);
  const arcs = [...lattices.values()].reduce((sum, { origins }) => sum + origins.length, 0);
  return {
    format: format === 'kaldi' ? 'kaldi-lattice' : format,
    transcripts: [],
    lattices: { utterances: lattices.size, arcs },
    problems,
  };
}

function summarizeTranscript(
  { entries, words, keyType, part }: Transcript,
  isReference: boolean,
): TranscriptSummary {
  return {
    name: part ?? null,
    isReference,
    utterances: new Set(entries.list?.utteranceIds ?? entries.ids).size,
    segments: keyType === 'segment' ? entries.ids.length : null,
    hypotheses: entries.list ? entries.ids.length : null,
    words: words.ids.reduce((count, id) => count + Number(id >= FIRST_WORD_ID), 0),
    hasTimes: words.beginSeconds !== undefined,
    hasConfidences: words.confidences !== undefined,
  };
}
