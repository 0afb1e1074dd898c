import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createTempDirectory } from '../../scripts/project.ts';
import { getSharedDataPath } from '../support/sharedData.ts';
import { MISHEARD_COMMAND, runOnce } from './measure.ts';

/** Each utterance's words by its id, in order. */
export type Corpus = Map<string, string[]>;

const WORD_SECONDS = 0.25;

export function readCorpus(...files: string[]): Corpus {
  const lines = files.flatMap((file) =>
    readFileSync(getSharedDataPath(file), 'utf8').trim().split('\n'),
  );
  return new Map(
    lines.map((line) => line.trim().split(/\s+/)).map(([id, ...words]) => [id, words]),
  );
}

export const UTTERANCE_FORMATTERS = {
  txt: (id: string, words: string[]) => `${[id, ...words].join(' ')}\n`,
  trn: (id: string, words: string[]) => `${words.join(' ')} (${id})\n`,
  // rover needs a line for an utterance of no words.
  ctm: (id: string, words: string[]) =>
    (words.length > 0 ? words : ['@'])
      .map(
        (word, index) => `${id} 1 ${(index * WORD_SECONDS).toFixed(2)} ${WORD_SECONDS} ${word} 1\n`,
      )
      .join(''),
};

/**
 * Writes `corpora` to a new directory, each in the format of its file extension, and returns the
 * directory.
 */
export function writeCorpora(corpora: Record<string, Corpus>): string {
  const directory = createTempDirectory('bench');
  for (const [name, corpus] of Object.entries(corpora)) {
    const formatUtterance = UTTERANCE_FORMATTERS[path.extname(name).slice(1)];
    writeFileSync(
      path.join(directory, name),
      Array.from(corpus, ([id, words]) => formatUtterance(id, words)).join(''),
    );
  }
  return directory;
}

/** Every entry of LibriSpeech's 10-best lists against its reference. */
export function readShortPairs(): [Corpus, Corpus] {
  const parts = ['dev-clean', 'dev-other', 'test-clean'];
  const referenceCorpus = readCorpus(...parts.map((part) => `librispeech/${part}/ref.txt`));
  const hypothesisCorpus = readCorpus(
    ...parts.map((part) => `librispeech/${part}/espnet.nbest.txt`),
  );
  return [
    new Map(
      [...hypothesisCorpus.keys()].map((id) => [id, referenceCorpus.get(id.replace(/-\d+$/, ''))]),
    ),
    hypothesisCorpus,
  ];
}

export function readEarningsCalls(system: string): Corpus {
  return readCorpus(`earnings21/train/${system}.txt`, `earnings21/test/${system}.txt`);
}

/** Concatenates `copies` copies of `corpus`, with new ids. */
export function repeatCorpus(corpus: Corpus, copies: number): Corpus {
  const createCopy = (index: number) =>
    Array.from(corpus, ([id, words]) => [`c${index}_${id}`, words] as const);
  return new Map(Array.from({ length: copies }, (_, index) => createCopy(index)).flat());
}

/**
 * Directories of CTM files, the only format that rover reads. Each subdirectory in `parts` is one
 * run of rover.
 */
export interface FusionWorkload {
  directory: string;
  systems: string[];
  parts: string[];
}

function createFusionWorkload(corpora: Corpus[]): FusionWorkload {
  const corporaByFileName = Object.fromEntries(
    corpora.map((corpus, index) => [`s${index}.ctm`, corpus]),
  );
  return {
    directory: writeCorpora(corporaByFileName),
    systems: Object.keys(corporaByFileName),
    parts: ['.'],
  };
}

export function createCrowdWorkload(): FusionWorkload {
  const rows = readFileSync(getSharedDataPath('crowdspeech/test-clean/crowd.tsv'), 'utf8').split(
    '\n',
  );
  const transcriptions = Array.from({ length: 7 }, (): Corpus => new Map());
  for (const [id, , text] of rows.slice(1, -1).map((row) => row.split('\t'))) {
    transcriptions.find((corpus) => !corpus.has(id))?.set(id, text.split(' ').filter(Boolean));
  }
  return createFusionWorkload(transcriptions);
}

export function createLibrispeechWorkload(): FusionWorkload {
  const systems = ['espnet', 'rnnt', 'rnnt-lm'];
  return createFusionWorkload(
    systems.map((name) => readCorpus(`librispeech/test-clean/${name}.txt`)),
  );
}

/**
 * The four systems with word times. rover runs out of memory on all calls at once, so it runs on
 * one call at a time.
 */
export function createEarningsWorkload(): FusionWorkload {
  const directory = createTempDirectory('bench');
  const parts = [...readCorpus('earnings21/test/ref.txt').keys()];
  const systems = ['amazon', 'google', 'rev-kaldi', 'speechmatics'].map((name) => {
    const file = `${name}.ctm`;
    runOnce(
      directory,
      `${MISHEARD_COMMAND} convert "${getSharedDataPath('earnings21/test/native', name)}" -o ${file}`,
    );
    const rows = readFileSync(path.join(directory, file), 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split(' '));
    const formatCtm = (ctmRows: string[][]) =>
      ctmRows
        .map(([id, , begin, duration, word]) => `${id} 1 ${begin} ${duration} ${word} 1\n`)
        .join('');
    writeFileSync(path.join(directory, file), formatCtm(rows));
    for (const callId of parts) {
      mkdirSync(path.join(directory, callId), { recursive: true });
      writeFileSync(
        path.join(directory, callId, file),
        formatCtm(rows.filter(([id]) => id === callId)),
      );
    }
    return file;
  });
  return { directory, systems, parts };
}
