import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import {
  formatMeasurement,
  isAvailable,
  measureInterleaved,
  MISHEARD_COMMAND,
  printHeading,
  printRow,
  runOnce,
  type Measurement,
} from './measure.ts';
import {
  createCrowdWorkload,
  readEarningsCalls,
  createEarningsWorkload,
  writeCorpora,
  createLibrispeechWorkload,
  readShortPairs,
  type Corpus,
  type FusionWorkload,
} from './workloads.ts';

const HEADING = ['Job', 'Misheard', 'Peer', 'Its cost', 'Times as fast'];
const CALL_COUNT = 9;

function createPythonScorer(name: string) {
  return {
    probe: `python3 -c "import ${name}"`,
    command: `python3 "${path.join(import.meta.dirname, `${name}Score.py`)}" ref.txt hyp.txt`,
    parseErrorCount: (stdout: string, wordCount: number) => Math.round(wordCount * Number(stdout)),
  };
}

const SCORERS = {
  Kaldi: {
    probe: 'command -v compute-wer',
    command: 'compute-wer --text ark:ref.txt ark:hyp.txt',
    parseErrorCount: (stdout: string) => Number(/\[ (\d+) \//.exec(stdout)?.[1]),
  },
  jiwer: createPythonScorer('jiwer'),
  werx: createPythonScorer('werx'),
  sclite: {
    probe: 'command -v sctk',
    command: 'sctk sclite -r ref.trn trn -h hyp.trn trn -i spu_id -f 0 -o rsum stdout',
    parseErrorCount: (stdout: string) =>
      Number(/Sum +\|[^|]*\| *(?:\d+ +){4}(\d+)/.exec(stdout)?.[1]),
  },
};

function printComparison(
  job: string,
  misheardResult: Measurement,
  peer: string,
  peerResult: Measurement,
): void {
  printRow(
    job,
    formatMeasurement(misheardResult),
    peer,
    formatMeasurement(peerResult),
    (peerResult.seconds / misheardResult.seconds).toFixed(1),
  );
}

/** The first of `flagSets` must give the peers' error count. */
function compareScorers(
  job: string,
  [referenceCorpus, hypothesisCorpus]: Corpus[],
  flagSets: string[],
  names: string[],
): void {
  const format = flagSets[0] === '--nist' ? 'trn' : 'txt';
  const directory = writeCorpora({
    [`ref.${format}`]: referenceCorpus,
    [`hyp.${format}`]: hypothesisCorpus,
  });
  const peers = names.filter((name) => isAvailable(SCORERS[name].probe));
  names
    .filter((name) => !peers.includes(name))
    .forEach((name) => printRow(job, '', name, 'not installed', ''));
  const results = measureInterleaved(directory, [
    ...flagSets.map(
      (flags) => `${MISHEARD_COMMAND} score --json ${flags} --ref ref.${format} hyp.${format}`,
    ),
    ...peers.map((name) => SCORERS[name].command),
  ]);
  const [{ errors, referenceLength }] = JSON.parse(results[0].stdout).systems;
  peers.forEach((name, peerIndex) => {
    const peerResult = results[flagSets.length + peerIndex];
    const peerErrors = SCORERS[name].parseErrorCount(peerResult.stdout, referenceLength);
    assert.equal(errors, peerErrors, `${job}: ${name} disagrees`);
    flagSets.forEach((flags, index) =>
      printComparison(`${job}, \`${flags}\``, results[index], name, peerResult),
    );
  });
}

/** Times only the call, on strings that are in memory. */
function compareLibraryWithWerx([referenceCorpus, hypothesisCorpus]: Corpus[]): void {
  if (!isAvailable(SCORERS.werx.probe)) {
    return;
  }
  const directory = writeCorpora({ 'ref.txt': referenceCorpus, 'hyp.txt': hypothesisCorpus });
  const command = `"${process.execPath}" "${path.join(import.meta.dirname, 'timeLibrary.ts')}"`;
  const [seconds, peerSeconds] = [command, SCORERS.werx.command].map((timer) =>
    Number(runOnce(directory, `${timer} ${CALL_COUNT}`).stdout),
  );
  printRow(
    'Score Short, `scoreTranscripts`',
    `${seconds.toFixed(2)} s`,
    '`werx.wer`',
    `${peerSeconds.toFixed(2)} s`,
    (peerSeconds / seconds).toFixed(1),
  );
}

export function benchScoring(): void {
  const shortCorpora = readShortPairs();
  const readCallCorpora = (system: string) => [readEarningsCalls('ref'), readEarningsCalls(system)];
  const normalizations = ['--normalize none', '--normalize basic'];
  printHeading(...HEADING);
  compareScorers('Score Short', shortCorpora, normalizations, ['Kaldi', 'werx', 'jiwer']);
  compareScorers('Score Short', shortCorpora, ['--nist'], ['sclite']);
  compareLibraryWithWerx(shortCorpora);
  compareScorers('Score Long', readCallCorpora('amazon'), normalizations, ['jiwer']);
  compareScorers(
    'Score Long, half the words wrong',
    readCallCorpora('kaldi-libri'),
    ['--normalize none'],
    ['jiwer'],
  );
}

function readCtmWords(directory: string, files: string[]): string[] {
  const lines = files.flatMap((file) =>
    readFileSync(path.join(directory, file), 'utf8').split('\n'),
  );
  return lines.map((line) => line.split(' ')[4]).filter((word) => word && word !== '@');
}

function compareWithRover(name: string, { directory, systems, parts }: FusionWorkload): void {
  const inputs = systems.map((file) => `-h ${file} ctm`).join(' ');
  const roverCommands = parts.map(
    (part) => `(cd ${part} && sctk rover ${inputs} -o rover.out -f 0 -m meth1)`,
  );
  const methods = {
    '`--nist`': '--nist -o nist.out.ctm',
    frequency: '--method frequency -o out.ctm',
    default: '-o out.ctm',
  };
  const commands = Object.values(methods).map(
    (flags) => `${MISHEARD_COMMAND} fuse ${systems.join(' ')} ${flags}`,
  );
  const [peerResult, ...misheardResults] = measureInterleaved(directory, [
    roverCommands.join(' && '),
    ...commands,
  ]);
  const expected = readCtmWords(
    directory,
    parts.map((part) => `${part}/rover.out`),
  );
  assert.ok(
    readCtmWords(directory, ['nist.out.ctm']).join() === expected.join(),
    `${name}: rover disagrees`,
  );
  Object.keys(methods).forEach((method, index) =>
    printComparison(`Fuse ${name}, ${method}`, misheardResults[index], 'rover', peerResult),
  );
}

export function benchFusion(): void {
  printHeading(...HEADING);
  if (!isAvailable('command -v sctk')) {
    printRow('Fuse', '', 'rover', 'not installed', '');
    return;
  }
  compareWithRover('LibriSpeech', createLibrispeechWorkload());
  compareWithRover('CrowdSpeech', createCrowdWorkload());
  compareWithRover('Earnings-21', createEarningsWorkload());
}
