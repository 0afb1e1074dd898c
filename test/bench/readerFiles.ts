// Serialises a corpus in each text format.
import { gzipSync } from 'node:zlib';
import { UTTERANCE_FORMATTERS, type Corpus } from './workloads.ts';

export type Files = Record<string, string | Uint8Array>;

export interface FormatFixture {
  /** As `misheard check` names it. */
  readonly format: string;
  /** Whether its ids are chapters, of which a test set has 87, and not utterances. */
  readonly isLongForm?: boolean;
  /**
   * The system is `hyp`, with any extension. If no `ref` file is returned, the plain-text reference
   * is used.
   */
  readonly createFiles: (hypothesis: Corpus, reference: Corpus) => Files;
}

export interface Word {
  readonly word: string;
  readonly start: number;
  readonly end: number;
}

export interface Segment {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly words: readonly Word[];
}

const WORDS_PER_SEGMENT = 12;
const RANKS = [1, 2, 3];
const JOB_COUNT = 8;

const assignWordTimes = (words: string[]): Word[] =>
  words.map((word, index) => ({ word, start: index / 4, end: (index + 1) / 4 }));

export function splitIntoSegments(recording: string[]): Segment[] {
  const timedWords = assignWordTimes(recording);
  return Array.from({ length: Math.ceil(timedWords.length / WORDS_PER_SEGMENT) }, (_, index) => {
    const words = timedWords.slice(index * WORDS_PER_SEGMENT, (index + 1) * WORDS_PER_SEGMENT);
    const text = words.map(({ word }) => word).join(' ');
    return { text, start: words[0].start, end: words.at(-1)!.end, words };
  });
}

type UtteranceFormatter = (id: string, words: string[]) => string;

const formatCorpus = (corpus: Corpus, formatUtterance: UtteranceFormatter) =>
  Array.from(corpus, ([id, words]) => formatUtterance(id, words)).join('');

export const createPerUtteranceFiles = (
  corpus: Corpus,
  extension: string,
  formatUtterance: UtteranceFormatter,
): Files =>
  Object.fromEntries(
    Array.from(corpus, ([id, words]) => [`hyp/${id}${extension}`, formatUtterance(id, words)]),
  );

const createSingleFileFixture = (
  format: string,
  name: string,
  formatUtterance: UtteranceFormatter,
  header = '',
): FormatFixture => ({
  format,
  createFiles: (hypothesis) => ({ [name]: header + formatCorpus(hypothesis, formatUtterance) }),
});

const createDirectoryFixture = (
  format: string,
  extension: string,
  formatUtterance: UtteranceFormatter,
  isLongForm = false,
): FormatFixture => ({
  format,
  isLongForm,
  createFiles: (hypothesis) => createPerUtteranceFiles(hypothesis, extension, formatUtterance),
});

/** A format with the reference and the hypothesis in one file. */
const createPairedFixture = (
  format: string,
  name: string,
  formatRow,
  header = '',
): FormatFixture => ({
  format,
  createFiles: (hypothesis, reference) => ({
    [name]:
      header +
      formatCorpus(hypothesis, (id, words) => `${formatRow(id, reference.get(id), words)}\n`),
  }),
});

const formatLine: UtteranceFormatter = (_, words) => `${words.join(' ')}\n`;
const formatPythonList = (words: string[]) =>
  `[${words.map((word) => (word.includes("'") ? `"${word}"` : `'${word}'`)).join(', ')}]`;
const formatTimestamp = (seconds: number) => new Date(1000 * seconds).toISOString().slice(11, 23);
const formatCues = (words: string[], decimalSeparator: string) =>
  splitIntoSegments(words)
    .map(({ start, end, text }, index) => {
      const timing = `${formatTimestamp(start)} --> ${formatTimestamp(end)}`.replaceAll(
        '.',
        decimalSeparator,
      );
      return `${index + 1}\n${timing}\n${text}\n\n`;
    })
    .join('');
/** Each entry after the best lacks one more word. */
const formatAlternative = (words: string[], rank: number) => words.slice(rank - 1).join(' ');

function createEspnetFiles(hypothesis: Corpus): Files {
  const files: Record<string, string> = {};
  [...hypothesis].forEach(([id, words], index) => {
    for (const rank of RANKS) {
      const directory = `hyp/logdir/output.${(index % JOB_COUNT) + 1}/${rank}best_recog`;
      files[`${directory}/text`] =
        `${files[`${directory}/text`] ?? ''}${id} ${formatAlternative(words, rank)}\n`;
      files[`${directory}/score`] =
        `${files[`${directory}/score`] ?? ''}${id} tensor(-${rank}.5)\n`;
    }
  });
  return files;
}

export const TEXT_FIXTURES: Record<string, FormatFixture> = {
  'Kaldi text': createSingleFileFixture('kaldi', 'hyp.txt', UTTERANCE_FORMATTERS.txt),
  'Kaldi text, gzipped': {
    format: 'kaldi',
    createFiles: (hypothesis) => ({
      'hyp.txt.gz': gzipSync(formatCorpus(hypothesis, UTTERANCE_FORMATTERS.txt)),
    }),
  },
  'Plain lines': {
    format: 'lines',
    createFiles: (hypothesis, reference) => ({
      'hyp.txt': formatCorpus(hypothesis, formatLine),
      'ref.txt': formatCorpus(reference, formatLine),
    }),
  },
  'Plain text, a file for each utterance': createDirectoryFixture('recordings', '.txt', formatLine),
  TRN: createSingleFileFixture('trn', 'hyp.trn', UTTERANCE_FORMATTERS.trn),
  CTM: createSingleFileFixture('ctm', 'hyp.ctm', UTTERANCE_FORMATTERS.ctm),
  'CTM, a file for each utterance': createDirectoryFixture('ctm', '.ctm', UTTERANCE_FORMATTERS.ctm),
  STM: createSingleFileFixture(
    'stm',
    'hyp.stm',
    (id, words) => `${id} 1 ann 0.0 60.0 ${words.join(' ')}\n`,
  ),
  CSV: createPairedFixture(
    'table',
    'hyp.csv',
    (id, reference, hypothesis) => `${id},"${reference.join(' ')}","${hypothesis.join(' ')}"`,
    'id,reference,hypothesis\n',
  ),
  Manifest: createPairedFixture('manifest', 'hyp.json', (id, reference, hypothesis) =>
    JSON.stringify({
      audio_filepath: `${id}.wav`,
      text: reference.join(' '),
      pred_text: hypothesis.join(' '),
    }),
  ),
  icefall: createPairedFixture(
    'icefall',
    'hyp.txt',
    (id, reference, hypothesis) =>
      `${id}:\tref=${formatPythonList(reference)}\n${id}:\thyp=${formatPythonList(hypothesis)}`,
  ),
  'JSON Lines': createSingleFileFixture('jsonl', 'hyp.jsonl', (utterance, spellings) => {
    const words = assignWordTimes(spellings).map(({ word, start }) => ({
      word,
      begin: start,
      duration: 0.25,
    }));
    return `${JSON.stringify({ utterance, text: spellings.join(' '), words })}\n`;
  }),
  'HTK labels': createSingleFileFixture(
    'mlf',
    'hyp.mlf',
    (id, words) => {
      const labels = assignWordTimes(words).map(
        ({ word, start, end }) => `${start * 1e7} ${end * 1e7} ${word} -9.5\n`,
      );
      return `"*/${id}.rec"\n${labels.join('')}.\n`;
    },
    '#!MLF!#\n',
  ),
  '3-best list with scores': createSingleFileFixture('nbest', 'hyp.nbest.txt', (id, words) =>
    RANKS.map((rank) => `${id}-${rank} -${rank}.5 ${formatAlternative(words, rank)}\n`).join(''),
  ),
  "ESPnet's 3-best directories": { format: 'espnet', createFiles: createEspnetFiles },
  "SRILM's 3-best, a file for each utterance": createDirectoryFixture(
    'srilm',
    '.nbest',
    (_, words) =>
      [
        'NBestList1.0',
        ...RANKS.map((rank) => `(-${rank}00) ${formatAlternative(words, rank)}`),
      ].join('\n'),
  ),
  SRT: createDirectoryFixture('srt', '.srt', (_, words) => formatCues(words, ','), true),
  WebVTT: createDirectoryFixture(
    'vtt',
    '.vtt',
    (_, words) => `WEBVTT\n\n${formatCues(words, '.')}`,
    true,
  ),
  'Rev NLP': createDirectoryFixture(
    'nlp',
    '.nlp',
    (_, words) => {
      const rows = assignWordTimes(words).map(
        ({ word, start, end }) => `${word}|1|${start}|${end}||LC|[]\n`,
      );
      return `token|speaker|ts|endTs|punctuation|case|tags\n${rows.join('')}`;
    },
    true,
  ),
};

/** One arc for each word, and three competitor arcs with higher costs. */
const createArcs = (words: string[]) =>
  words.flatMap((word, from) =>
    [word, 'the', 'and', 'of'].map((label, cost) => ({ from, label, cost: cost + 0.5 })),
  );

function formatKaldiLattice(id: string, words: string[]): string {
  const states = Array.from({ length: 25 }, (_, frame) => 1000 + (frame >> 2)).join('_');
  const arcs = createArcs(words).map(
    ({ from, label, cost }) => `${from}\t${from + 1}\t${label}\t${cost},${40 * cost},${states}\n`,
  );
  return `${id} \n${arcs.join('')}${words.length}\n\n`;
}

function formatSlf(id: string, words: string[]): string {
  const nodes = [...words, 'end'].map((_, node) => `I=${node} t=${node / 4}\n`);
  const links = createArcs(words).map(
    ({ from, label, cost }, index) =>
      `J=${index} S=${from} E=${from + 1} W=${label} a=-${40 * cost} l=-${cost}\n`,
  );
  const header = `VERSION=1.0\nUTTERANCE=${id}\nlmscale=10\nN=${nodes.length} L=${links.length}\n`;
  return header + nodes.join('') + links.join('');
}

export const LATTICE_FIXTURES: Record<string, FormatFixture> = {
  'Kaldi lattices, 4 arcs a word': createSingleFileFixture(
    'kaldi-lattice',
    'hyp.lat',
    formatKaldiLattice,
  ),
  'HTK lattices, 4 arcs a word, a file for each utterance': createDirectoryFixture(
    'slf',
    '.slf',
    formatSlf,
  ),
};
