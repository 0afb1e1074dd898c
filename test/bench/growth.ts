import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { SAMPLE_DIRECTORY, createTempDirectory } from '../../scripts/project.ts';
import { writeMixedAudio } from '../support/mixedAudio.ts';
import { getSharedDataPath } from '../support/sharedData.ts';
import {
  formatMeasurement,
  measureInterleaved,
  MISHEARD_COMMAND,
  printHeading,
  printRow,
} from './measure.ts';
import {
  readCorpus,
  readEarningsCalls,
  readShortPairs,
  repeatCorpus,
  writeCorpora,
  type Corpus,
} from './workloads.ts';

const SYSTEMS = ['espnet', 'rnnt', 'rnnt-lm'];
/** They hold 140,000 words. */
const JOINED_CALL_COUNT = 16;

/** LibriSpeech test-clean has 52,576 words. */
function writeLibrispeech(copies: number, systems = SYSTEMS, format = 'txt'): string {
  const corpora = ['ref', ...systems].map((name) => [
    `${name}.${format}`,
    repeatCorpus(readCorpus(`librispeech/test-clean/${name}.txt`), copies),
  ]);
  return writeCorpora(Object.fromEntries(corpora));
}

export function benchStart(): void {
  const scoreCommand = `${MISHEARD_COMMAND} score --ref ref.txt baseline.ctm`;
  const [nodeBaseline, misheardResult] = measureInterleaved(SAMPLE_DIRECTORY, [
    `"${process.execPath}" -e 0`,
    scoreCommand,
  ]);
  printHeading('Job', 'Misheard', '`node -e 0`', 'Difference');
  printRow(
    'Score the sample',
    formatMeasurement(misheardResult),
    formatMeasurement(nodeBaseline),
    `${Math.round(1000 * (misheardResult.seconds - nodeBaseline.seconds))} ms`,
  );
}

function printGrowth(job: string, args: string, directories: string[]): void {
  const [small, large] = directories.map((directory) =>
    measureMedian(directory, `${MISHEARD_COMMAND} ${args}`),
  );
  printRow(
    job,
    formatMeasurement(small),
    formatMeasurement(large),
    (large.seconds / small.seconds).toFixed(1),
  );
}

function measureMedian(directory: string, command: string) {
  return measureInterleaved(directory, [command])[0];
}

/**
 * Writes the files `names` of `split` to a new directory, keeping the first `fraction` of the
 * utterances.
 */
function writeSubset(split: string, names: string[], fraction: number): string {
  const ids = [...readCorpus(`${split}/ref.txt`).keys()];
  const excludedIds = new Set(ids.slice(Math.round(fraction * ids.length)));
  const isRetained = (line: string) => {
    const [id] = line.split(/\s/, 1);
    return !excludedIds.has(id) && !excludedIds.has(id.replace(/-\d+$/, ''));
  };
  const directory = createTempDirectory('bench');
  for (const name of ['ref.txt', ...names]) {
    const lines = readFileSync(getSharedDataPath(split, name), 'utf8').split('\n');
    writeFileSync(path.join(directory, name), lines.filter(isRetained).join('\n'));
  }
  return directory;
}

export function benchScale(): void {
  printHeading('Job', '1M words', '10M words', 'Growth');
  for (const format of ['txt', 'ctm']) {
    const directories = [19, 190].map((copies) => writeLibrispeech(copies, ['espnet'], format));
    printGrowth(
      `Score .${format} files`,
      `score --ref ref.${format} espnet.${format}`,
      directories,
    );
  }
}

/** One long recording, and many systems. */
export function benchExtremes(): void {
  const joinCalls = (system: string): Corpus =>
    new Map([
      ['all_1', [...readEarningsCalls(system).values()].slice(0, JOINED_CALL_COUNT).flat()],
    ]);
  const recording = writeCorpora({ 'ref.trn': joinCalls('ref'), 'hyp.trn': joinCalls('amazon') });
  const printJob = (job: string, directory: string, args: string) =>
    printRow(job, formatMeasurement(measureMedian(directory, `${MISHEARD_COMMAND} ${args}`)));
  printHeading('Job', 'Misheard');
  printJob('`--nist`, one recording', recording, 'score --nist --ref ref.trn hyp.trn');
  printJob('`benchmark`, 20 systems', getSharedDataPath('primock57/train'), 'benchmark .');

  // Each system takes another selection of entries from the 10-best lists.
  const [, entries] = readShortPairs();
  const reference = new Map([...readCorpus('librispeech/test-clean/ref.txt')].slice(0, 500));
  const createSystem = (index: number): Corpus =>
    new Map(
      Array.from(reference.keys(), (id, utterance) => {
        const rank = 1 + ((index + utterance * (1 + Math.floor(index / 10))) % 10);
        return [id, entries.get(`${id}-${rank}`) ?? []];
      }),
    );
  const systems = Array.from({ length: 40 }, (_, index) => [`s${index}.txt`, createSystem(index)]);
  const directory = writeCorpora({ 'ref.txt': reference, ...Object.fromEntries(systems) });
  for (const count of [4, 40]) {
    const files = systems.slice(0, count).map(([file]) => file);
    const args = `report --ref ref.txt ${files.join(' ')} -o out.html`;
    printJob(`\`report\`, ${count} systems`, directory, args);
  }
}

/** Benchmarks the remaining commands on a typical test set and on 10 copies of it. */
export function benchGrowth(): void {
  const systemArgs = SYSTEMS.map((name) => `${name}.txt`).join(' ');
  const jobs = {
    '`score`': 'score --ref ref.txt espnet.txt',
    '`score --normalize english`': 'score --ref ref.txt espnet.txt --normalize english',
    '`score --normalize whisper`': 'score --ref ref.txt espnet.txt --normalize whisper',
    '`score --unit char`': 'score --ref ref.txt espnet.txt --unit char',
    '`score --kinds --details --json`': 'score --ref ref.txt espnet.txt --kinds --details --json',
    '`compare`': `compare --ref ref.txt ${systemArgs}`,
    '`fuse`': `fuse ${systemArgs} -o out.txt`,
    '`diversity`': `diversity --ref ref.txt ${systemArgs}`,
    '`annotate`': `annotate ${systemArgs} -o out.jsonl`,
    '`report`': `report --ref ref.txt ${systemArgs} -o out.html`,
  };
  const directories = [1, 10].map((copies) => writeLibrispeech(copies));
  printHeading('Job', '53,000 words', '530,000 words', 'Growth');
  Object.entries(jobs).forEach(([job, args]) => printGrowth(job, args, directories));
  benchLearning();
}

/**
 * Copies add no training information, so these jobs use 10% and 100% of a real split.
 */
function benchLearning(): void {
  const audioDirectory = createTempDirectory('audio');
  writeMixedAudio(getSharedDataPath('an4/train'), audioDirectory);
  const nbestFiles = ['espnet.txt', 'espnet.nbest.txt', 'espnet.nbest.score'];
  const ctmFiles = ['m1.ctm', 'm2.ctm', 'm3.ctm'];
  const createTrainArgs = (kind: string, system: string) =>
    `train ${kind} --ref ref.txt ${system} -o out.json`;
  const jobs: [string, string, string, string[]][] = [
    [
      '`train confidence`',
      createTrainArgs('confidence', 'espnet.txt'),
      'librispeech/dev-clean',
      nbestFiles,
    ],
    [
      '`train fusion`',
      createTrainArgs('fusion', 'crowd.tsv'),
      'crowdspeech/dev-clean',
      ['crowd.tsv'],
    ],
    [
      '`train rescoring`',
      createTrainArgs('rescoring', 'espnet.nbest.txt'),
      'librispeech/dev-clean',
      nbestFiles,
    ],
    [
      '`annotate --audio`',
      `annotate ${ctmFiles.join(' ')} --audio "${audioDirectory}" -o out.jsonl`,
      'an4/train',
      ctmFiles,
    ],
  ];
  printHeading('Job', 'A tenth', 'All', 'Growth');
  for (const [job, args, split, names] of jobs) {
    const directories = [0.1, 1].map((fraction) => writeSubset(split, names, fraction));
    printGrowth(`${job}, ${split}`, args, directories);
  }
}
