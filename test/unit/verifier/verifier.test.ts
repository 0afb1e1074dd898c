import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { evaluateFiles } from '../../../scripts/evaluateFiles.ts';
import { planVerification } from '../../../src/core/evidence/verifier/planVerification.ts';
import {
  VERIFIER_COLUMNS,
  type VerifierFileSystem,
  type VerifierScores,
} from '../../../src/core/evidence/verifier/verifierFormat.ts';
import { resolvePlan } from '../../../src/core/inputs/plan.ts';
import { fuseSystems } from '../../../src/core/fusion/fusionResult.ts';
import { createEvaluation } from '../../../src/core/session/createEvaluation.ts';
import { DiskFileSystem } from '../../../src/node/diskFileSystem.ts';
import { scoreRecording } from '../../../src/node/inference/scoreRecording.ts';
import { createTempDirectory } from '../../support/cli.ts';
import { SPEECH_PATH } from '../../support/verifier.ts';

function planFile(name: string, text: string) {
  const directory = createTempDirectory({ [name]: text, 'talk.wav': readFileSync(SPEECH_PATH) });
  const evaluation = evaluateFiles({ systems: [path.join(directory, name)] });
  return planVerification(evaluation, evaluation.systems[0].transcript).map(
    ({ request }) => request,
  );
}

describe('planVerification', () => {
  it('makes one request of the lines of a plain text, without tags', () => {
    const [request, ...others] = planFile('talk.txt', 'We met [noise] there.\nIt was late.\n');
    assert.deepEqual(others, []);
    assert.equal(request.texts.join(''), ' We met there. It was late.');
    assert.deepEqual([request.beginSeconds, request.endSeconds], [0, Infinity]);
  });

  it('scores Chinese by character', () => {
    const [{ texts }] = planFile('talk.txt', '今天 天气，很好。\n');
    assert.deepEqual(texts, ['今', '天', '天', '气，', '很', '好。']);
  });

  it('packs timed words into windows of at most 30 s that contain them', () => {
    const lines = Array.from({ length: 300 }, (_, index) => `talk 1 ${index / 2} 0.4 w${index}\n`);
    const requests = planFile('system.ctm', lines.join(''));
    assert.equal(requests.flatMap(({ texts }) => texts).length, 300);
    assert.ok(requests.length <= 11);
    for (const { texts, beginSeconds, endSeconds } of requests) {
      const begins = texts.map((text) => Number(text.slice(2)) / 2);
      assert.ok(endSeconds - beginSeconds <= 30);
      assert.ok(beginSeconds <= begins[0] && endSeconds >= begins.at(-1)! + 0.4);
    }
  });
});

describe('scoreRecording', () => {
  /** Text `i` is spoken at `trueBegins[i]` for 0.4 s; NaN if it is not in the audio. */
  async function assertAligned(trueBegins: number[], endSeconds: number) {
    let windowBegin = 0;
    const scorer = {
      countFittingTexts: (texts: readonly string[]) => texts.length,
      scoreTexts: (_: Float32Array, __: string | undefined, texts: readonly string[]) => {
        const begins = texts.map((text) => trueBegins[Number(text)] - windowBegin);
        const isAudible = (begin: number) => begin > -0.01 && begin < 29.6;
        const scores = begins.map(
          (begin) =>
            ({
              logProbability: isAudible(begin) ? -1 : -7,
              silentLogProbability: -6,
            }) as VerifierScores,
        );
        const times = begins.map((begin) =>
          isAudible(begin)
            ? { beginSeconds: begin, endSeconds: begin + 0.4 }
            : { beginSeconds: 0, endSeconds: 0 },
        );
        return Promise.resolve({ scores, computeTimes: (count: number) => times.slice(0, count) });
      },
    };
    const readSamples = (begin: number) => {
      windowBegin = begin;
      return new Float32Array();
    };
    const request = {
      texts: [...trueBegins.keys()].map(String),
      language: 'en',
      beginSeconds: 0,
      endSeconds,
    };
    const rows = await scoreRecording(scorer, request, {
      readSamples,
      onProgress: () => undefined,
    });
    assert.deepEqual(
      rows.map((row) => (row.logProbability === -1 ? Math.round(2 * row.beginSeconds) / 2 : NaN)),
      trueBegins,
    );
  }
  const createSpeech = (begin: number, length: number) =>
    Array.from({ length }, (_, index) => begin + index / 2);
  const createUnspoken = (length: number) => new Array<number>(length).fill(NaN);

  it('follows an hour of speech', () => assertAligned(createSpeech(0, 7200), 3600));
  it('skips untranscribed audio', () =>
    assertAligned([...createSpeech(70, 100), ...createSpeech(400, 200)], 600));
  it('skips text that is not in the audio', () =>
    assertAligned(
      [
        ...createSpeech(0, 100),
        ...createUnspoken(300),
        ...createSpeech(50, 200),
        ...createUnspoken(900),
      ],
      150,
    ));
});

describe("the verifier's scores in fusion", () => {
  for (const spoken of ['keys', 'peas']) {
    it(`decide between two bare systems for "${spoken}"`, () => {
      const directory = createTempDirectory({
        'a.txt': 'u1 i left my keys there\n',
        'b.txt': 'u1 i left my peas there\n',
        'u1.wav': readFileSync(SPEECH_PATH),
      });
      const readVerifierScores: VerifierFileSystem['readVerifierScores'] = (_, { texts }) =>
        Float32Array.from(
          texts.flatMap((text, index) => {
            const logProbability = index === 3 && text.trim() !== spoken ? -8 : -0.05;
            return VERIFIER_COLUMNS.map((name) => (name === 'logProbability' ? logProbability : 1));
          }),
        );
      const fileSystem = Object.assign(new DiskFileSystem(), { readVerifierScores });
      const systems = ['a.txt', 'b.txt'].map((name) => path.join(directory, name));
      const plan = resolvePlan(fileSystem, {
        references: [],
        systems,
        settings: { verifier: 'tiny' },
      });
      const { text } = fuseSystems(createEvaluation(plan), {
        output: 'fused.txt',
        extension: '.txt',
        shouldTune: false,
      });
      assert.match([...text].join(''), RegExp(`my ${spoken} there`));
    });
  }
});
