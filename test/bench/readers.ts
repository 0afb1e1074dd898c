import assert from 'node:assert/strict';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createTempDirectory } from '../../scripts/project.ts';
import { FORMAT_NAMES } from '../../src/core/formats/formatRegistry.ts';
import { VENDORS } from '../../src/core/formats/json/vendors.ts';
import { SILENCE } from '../../src/core/formats/lattices/lattice.ts';
import { computeArcCosts, findBestPath } from '../../src/core/formats/lattices/latticePaths.ts';
import { readLattices } from '../../src/core/inputs/loading/readLattices.ts';
import { DiskFileSystem } from '../../src/node/diskFileSystem.ts';
import {
  formatMeasurement,
  MISHEARD_COMMAND,
  printHeading,
  printRow,
  runOnce,
  type Measurement,
} from './measure.ts';
import { LATTICE_FIXTURES, TEXT_FIXTURES, type Files, type FormatFixture } from './readerFiles.ts';
import { VENDOR_FIXTURES } from './readerVendors.ts';
import { writeCorpora, readCorpus, repeatCorpus, type Corpus } from './workloads.ts';

const METHOD_DESCRIPTION = `One run each of \`score\`, whose errors must equal those of the same words as Kaldi text.
Captions, NLP and JSON have a file for each chapter unless it says otherwise, so whole chapters are
aligned. Lattices are read by \`check\`, and their best paths must be the same words.`;

interface Workload {
  readonly referenceCorpus: Corpus;
  readonly hypothesisCorpus: Corpus;
  /** The path of the reference in Kaldi text format. */
  readonly referencePath: string;
  readonly errors: number;
}

const parseErrorCount = ({ stdout }: Measurement): number => JSON.parse(stdout).systems[0].errors;

/** LibriSpeech's ids are `speaker-chapter-utterance`. */
function groupByChapter(corpus: Corpus): Corpus {
  const chapters: Corpus = new Map();
  for (const [id, words] of corpus) {
    const chapter = id.replace(/-\d+$/, '').replace('-', '_');
    chapters.set(chapter, [...(chapters.get(chapter) ?? []), ...words]);
  }
  return chapters;
}

function createWorkload(copies: number, isLongForm: boolean): Workload {
  const [referenceCorpus, hypothesisCorpus] = ['ref', 'espnet']
    .map((name) => readCorpus(`librispeech/test-clean/${name}.txt`))
    .map((corpus) => repeatCorpus(isLongForm ? groupByChapter(corpus) : corpus, copies));
  const directory = writeCorpora({ 'ref.txt': referenceCorpus, 'hyp.txt': hypothesisCorpus });
  const errors = parseErrorCount(
    runOnce(directory, `${MISHEARD_COMMAND} score --json --ref ref.txt hyp.txt`),
  );
  return {
    referenceCorpus,
    hypothesisCorpus,
    errors,
    referencePath: path.join(directory, 'ref.txt'),
  };
}

function writeFiles(files: Files): string {
  const directory = createTempDirectory('reader');
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
    writeFileSync(path.join(directory, name), content);
  }
  return directory;
}

function readBestPaths(latticePath: string): Corpus {
  const latticeSet = readLattices(new DiskFileSystem(), latticePath);
  return new Map(
    Array.from(latticeSet.lattices, ([id, lattice]) => {
      const words = findBestPath(lattice, computeArcCosts(lattice, 0.1)).map(
        (arc) => lattice.words[arc],
      );
      return [
        id,
        words.filter((word) => word !== SILENCE).map((word) => latticeSet.spellings[word]),
      ];
    }),
  );
}

function measureReader(fixture: FormatFixture, workload: Workload, isSmall: boolean): Measurement {
  const { format } = fixture;
  const files = fixture.createFiles(workload.hypothesisCorpus, workload.referenceCorpus);
  const directory = writeFiles(files);
  const [system] = Object.keys(files)[0].split('/');
  const runCheck = () => runOnce(directory, `${MISHEARD_COMMAND} check --json ${system}`);
  let measurement: Measurement;
  if (Object.values(LATTICE_FIXTURES).includes(fixture)) {
    measurement = runCheck();
    assert.equal(
      JSON.parse(measurement.stdout).files[0].lattices.utterances,
      workload.hypothesisCorpus.size,
      format,
    );
    if (isSmall) {
      assert.deepEqual(
        readBestPaths(path.join(directory, system)),
        workload.hypothesisCorpus,
        format,
      );
    }
  } else {
    const hasEmbeddedReference = ['table', 'manifest', 'icefall'].includes(format);
    const reference = hasEmbeddedReference
      ? system
      : 'ref.txt' in files
        ? 'ref.txt'
        : workload.referencePath;
    measurement = runOnce(
      directory,
      `${MISHEARD_COMMAND} score --json --ref "${reference}" ${system}`,
    );
    assert.equal(
      parseErrorCount(measurement),
      workload.errors,
      `${format} disagrees with the plain text`,
    );
  }
  if (isSmall) {
    assert.equal(JSON.parse(runCheck().stdout).files[0].format, format);
  }
  rmSync(directory, { recursive: true });
  return measurement;
}

/** Benchmarks every reader on a typical test set and on 10 copies of it. */
export function benchReaders(): void {
  const fixtures = Object.entries({ ...TEXT_FIXTURES, ...VENDOR_FIXTURES, ...LATTICE_FIXTURES });
  const vendors = VENDORS.map(({ name }) => `${name} json`);
  for (const name of [...FORMAT_NAMES.filter((formatName) => formatName !== 'json'), ...vendors]) {
    assert.ok(
      fixtures.some(([, { format }]) => format === name),
      `No fixture has the format ${name}.`,
    );
  }
  const [utterances, chapters] = [false, true].map((isLongForm) =>
    [1, 10].map((copies) => createWorkload(copies, isLongForm)),
  );
  printHeading('Reader', '53,000 words', '530,000 words', 'Growth');
  for (const [name, fixture] of fixtures) {
    const workloads = fixture.isLongForm ? chapters : utterances;
    const [small, large] = workloads.map((workload, sizeIndex) =>
      measureReader(fixture, workload, sizeIndex === 0),
    );
    printRow(
      name,
      formatMeasurement(small),
      formatMeasurement(large),
      (large.seconds / small.seconds).toFixed(1),
    );
  }
  console.log(`\n${METHOD_DESCRIPTION}`);
}
