import { hash } from 'node:crypto';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { EvidenceKind } from '../../src/core/confidence/features/featureNames.ts';
import type { Evaluation } from '../../src/core/corpus/evaluation.ts';
import { listPendingRequests } from '../../src/core/evidence/verifier/verifierEvidence.ts';
import { verifyRequests } from '../../src/node/inference/loadVerifier.ts';
import { evaluateFiles } from '../evaluateFiles.ts';

const TEXT_STYLES = {
  bare: (text: string) => text,
  plain: (text: string) => text.toLowerCase().replace(/[.,?!"¿¡]/g, ''),
  /** Whisper's own errors sound like the audio. Those of a typist or a language model need not. */
  substituted: (text: string) =>
    text
      .split(/\s+/)
      .map((word, index, words) =>
        index % 10 === 4 ? words[(index + Math.floor(words.length / 2)) % words.length] : word,
      )
      .join(' '),
};

/** A subsample of one decode of the corpus `causes`. */
export interface VerifierDecode {
  readonly part: 'train' | 'test';
  readonly system: string;
  readonly verifier: string;
  /** `native` is Whisper's JSON. */
  readonly style: keyof typeof TEXT_STYLES | 'native';
  /** Selects recordings by their index in the order of the SHA-256 hashes of their ids. */
  readonly includes: (index: number) => boolean;
  /** A second system, whose agreement is evidence too. */
  readonly otherSystem?: string;
  /** The evidence that the model may read, if not all. */
  readonly evidence?: readonly EvidenceKind[];
}

export interface VerifierDirectories {
  readonly data: string;
  /** It has `train/ID.wav` and `test/ID.wav`. */
  readonly audio: string;
  readonly output: string;
}

/** Writes the subsample's files to `directories.output`, and evaluates them. */
export function evaluateDecode(
  decode: VerifierDecode,
  directories: VerifierDirectories,
): Evaluation {
  const { part, system, verifier, style, includes, otherSystem } = decode;
  const corpusDirectory = path.join(directories.data, 'causes', part);
  const ids = readdirSync(path.join(corpusDirectory, system))
    .map((name) => path.basename(name, '.json'))
    .sort((a, b) => (hash('sha256', a) < hash('sha256', b) ? -1 : 1))
    .filter((_, index) => includes(index));
  const writeSystem = (name: string): string => {
    const directory = path.join(directories.output, name);
    mkdirSync(directory, { recursive: true });
    for (const id of ids) {
      const source = path.join(corpusDirectory, name, `${id}.json`);
      const { text } = JSON.parse(readFileSync(source, 'utf8')) as { text: string };
      if (style === 'native') {
        copyFileSync(source, path.join(directory, `${id}.json`));
      } else {
        const styled = TEXT_STYLES[style](text.trim());
        writeFileSync(path.join(directory, `${id}.txt`), `${styled}\n`);
      }
    }
    return directory;
  };
  const systems = [system, ...(otherSystem ? [otherSystem] : [])].map(writeSystem);
  const reference = path.join(directories.output, 'ref.txt');
  const lines = readFileSync(path.join(corpusDirectory, 'ref.txt'), 'utf8').split('\n');
  writeFileSync(reference, lines.filter((line) => ids.includes(line.split(/\s/)[0])).join('\n'));
  return evaluateFiles(
    { reference, systems },
    {
      verifier,
      audio: path.join(directories.audio, part),
      conditions: path.join(corpusDirectory, 'conditions.tsv'),
    },
  );
}

/** Scores the words of the first system that are not in the cache yet. */
export async function verifyEvaluation(evaluation: Evaluation): Promise<void> {
  const verifier = evaluation.settings.verifier!;
  const requests = listPendingRequests(evaluation, [evaluation.systems[0].transcript], verifier);
  await verifyRequests(verifier, requests, {
    confirmDownload: (description) => {
      console.error(`Downloading ${description}`);
      return true;
    },
  });
}
