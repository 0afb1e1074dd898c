import { InputError } from '../base/problem.ts';
import { SILENCE, type Lattice, type LatticeSet } from '../formats/lattices/lattice.ts';
import { findSymbolTable } from '../formats/lattices/symbolTable.ts';
import { findLattices, readLattices } from '../inputs/loading/readLattices.ts';
import { foldCase } from '../text/basicNormalization.ts';
import type { TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { ResultCache } from '../base/resultCache.ts';
import type { VersionedFileSystem } from './crossEditCache.ts';
import { getEntrySpans, type EntrySpan } from './entrySpans.ts';
import { getEvidence, type EvidenceContext } from './evidenceContext.ts';
import {
  inferFrameShift,
  inferLatticeScale,
  IndexedLattice,
  type DecodedLattice,
} from './latticeCalibration.ts';
import { getWrittenTimes } from './writtenTimes.ts';

/** The id of a word that is in no lattice of the set. */
const UNKNOWN_WORD = -2;
/**
 * If they contain less than this fraction of a system's words, the lattices belong to another
 * decode or symbol table.
 */
const MIN_FOUND_FRACTION = 0.5;

/** A system's lattices, with the parameters that their file does not record. */
export interface SystemLattices extends LatticeSet {
  /** The default for lattices that do not specify a scale. */
  readonly acousticScale: number;
  /** NaN if Kaldi's frame shift is unknown. */
  readonly secondsPerTick: number;
  /** Returns the words of `span` as the lattices' word ids. */
  getWordIds(transcript: Transcript, span: EntrySpan): number[];
}

/** The part of `SystemLattices` that depends on no transcript, and so outlives edits. */
interface LatticeFile {
  readonly set: LatticeSet;
  readonly indexedLattices: ReadonlyMap<string, IndexedLattice>;
  readonly getWordId: (spelling: string) => number;
}

export function findLatticePath(
  context: EvidenceContext,
  { transcript }: TokenizedTranscript,
): string | undefined {
  return getEvidence(context).getOrLoad(findSiblingLattices, transcript.path);
}

function findSiblingLattices({ fileSystem }: EvidenceContext, path: string): string | undefined {
  return findLattices(fileSystem, path);
}

/**
 * Returns the lattices next to the file of `tokenized`, read on the first call. Undefined if absent
 * or unusable.
 */
export function getSystemLattices(
  context: EvidenceContext,
  tokenized: TokenizedTranscript,
): SystemLattices | undefined {
  const path = findLatticePath(context, tokenized);
  if (path === undefined) {
    return undefined;
  }
  const evidence = getEvidence(context);
  return evidence.getOrLoad(createLatticeCache, undefined).getOrCompute(path, () => {
    const owner = context.systems.find(
      (system) => findLatticePath(context, system.tokenized) === path,
    );
    return evidence.catchAsWarnings(() =>
      loadLattices(context, path, owner?.tokenized ?? tokenized),
    );
  });
}

/** By path, because the ranks of an N-best list share their lattices. */
function createLatticeCache(): ResultCache {
  return new ResultCache();
}

function readLatticeFile(context: EvidenceContext, path: string): LatticeFile {
  const { fileSystem, settings, progress } = context;
  progress.report('Reading lattices', 0);
  const getFileVersions = (versioned: VersionedFileSystem): unknown[] => {
    const members = versioned.listDirectory(path)?.map((member) => member.path) ?? [path];
    const symbolTable = settings.words ?? findSymbolTable(versioned, path);
    return [...members, ...(symbolTable === undefined ? [] : [symbolTable])].flatMap((file) => [
      file,
      versioned.getFileVersion(file),
    ]);
  };
  return getEvidence(context).crossEditCache.getOrCompute(
    `lattices ${path}`,
    getFileVersions,
    () => {
      const set = readLattices(fileSystem, path, settings.words);
      const getWordId = unifyWordIds(set);
      const indexedLattices = new Map(
        [...set.lattices].map(([id, lattice]) => [id, new IndexedLattice(lattice)]),
      );
      return { set, indexedLattices, getWordId };
    },
  );
}

function loadLattices(
  context: EvidenceContext,
  path: string,
  oneBest: TokenizedTranscript,
): SystemLattices {
  const { settings } = context;
  const latticeFile = readLatticeFile(context, path);
  const { set, getWordId } = latticeFile;
  set.problems.forEach((problem) => getEvidence(context).addWarning(problem));
  const idsByTranscript = new ResultCache();
  const getWordIds: SystemLattices['getWordIds'] = (transcript, span) => {
    const ids = idsByTranscript.getOrCompute(transcript, () => transcript.spellings.map(getWordId));
    return span.words.map((word) => ids[transcript.words.ids[word]]);
  };
  const decodedLattices = createDecodedLattices(context, latticeFile, oneBest, getWordIds);

  const unscaled = decodedLattices.filter(({ lattice }) => lattice.acousticScale === undefined);
  const acousticScale =
    settings.acousticScale ??
    (unscaled.length > 0 ? inferLatticeScale(unscaled) : decodedLattices[0].lattice.acousticScale);
  if (acousticScale === undefined) {
    const message = `The words of ${oneBest.transcript.path} do not determine these lattices' acoustic scale, so they are not used. Give it with --acoustic-scale.`;
    throw InputError.fromMessage(path, message);
  }
  const secondsPerTick =
    set.format === 'slf'
      ? 1
      : (settings.frameShift ?? inferFrameShift(decodedLattices, acousticScale));
  if (secondsPerTick === undefined) {
    const message = `No word times determine these lattices' frame shift, so features in seconds are missing. Give it with --frame-shift.`;
    getEvidence(context).addWarning({ message, file: path });
  }
  return { ...set, acousticScale, secondsPerTick: secondsPerTick ?? NaN, getWordIds };
}

/**
 * Returns the lattice's scale, unless `settings.acousticScale` overrides it. Stored posteriors need
 * no scale.
 */
export function getAcousticScale(
  context: EvidenceContext,
  set: SystemLattices,
  lattice: Lattice,
): number {
  const explicit = lattice.posteriors ? undefined : context.settings.acousticScale;
  return explicit ?? lattice.acousticScale ?? set.acousticScale;
}

/** Gives a word one id, whatever its case or pronunciation variant, in lattices and transcripts. */
function unifyWordIds({ spellings, lattices }: LatticeSet): LatticeFile['getWordId'] {
  const toLookupKey = (word: string): string =>
    foldCase(word.normalize('NFC')).replace(/\(\d+\)$/, '');
  const idsByKey = new Map(spellings.map((spelling, id) => [toLookupKey(spelling), id]));
  const getWordId = (spelling: string): number =>
    idsByKey.get(toLookupKey(spelling)) ?? UNKNOWN_WORD;
  const canonicalIds = spellings.map(getWordId);
  for (const { words } of lattices.values()) {
    words.set(words.map((word) => (word === SILENCE ? SILENCE : canonicalIds[word])));
  }
  return getWordId;
}

function createDecodedLattices(
  context: EvidenceContext,
  { set, indexedLattices }: LatticeFile,
  oneBest: TokenizedTranscript,
  getWordIds: SystemLattices['getWordIds'],
): DecodedLattice[] {
  const { transcript } = oneBest;
  const { beginSeconds, endSeconds } = getWrittenTimes(context, transcript);
  const spans = getEntrySpans(oneBest);
  const decodedLattices = spans.flatMap((span) => {
    const indexed = indexedLattices.get(span.id);
    const seconds = span.words.map((word) => (beginSeconds[word] + endSeconds[word]) / 2);
    return indexed
      ? [{ lattice: indexed.lattice, indexed, words: getWordIds(transcript, span), seconds }]
      : [];
  });
  const [file] = set.files;
  if (decodedLattices.length === 0) {
    throw InputError.fromMessage(file, `These lattices share no id with ${transcript.path}.`);
  }
  const areFound = decodedLattices.flatMap(({ indexed, words }) =>
    words.map((word) => indexed.hasWord(word)),
  );
  if (areFound.filter(Boolean).length < MIN_FOUND_FRACTION * areFound.length) {
    const symbolTableHint = set.files.length > 1 ? ` Is ${set.files[1]} their symbol table?` : '';
    throw InputError.fromMessage(
      file,
      `These lattices lack most words of ${transcript.path}.${symbolTableHint}`,
    );
  }
  const spanWithoutLattice = spans.find(({ id }) => !set.lattices.has(id));
  if (spanWithoutLattice) {
    const count = `${spans.length - decodedLattices.length} of ${spans.length}`;
    getEvidence(context).addWarning({
      message: `No lattice for ${count} utterances, such as "${spanWithoutLattice.id}".`,
      file,
    });
  }
  return decodedLattices;
}
