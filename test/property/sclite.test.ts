import assert from 'node:assert/strict';
import { createTempDirectory, runCliJson } from '../support/cli.ts';
import { injectErrors, generateRandomTokens, createSeededRandom } from '../support/random.ts';
import { describeWithSctk, runSctk } from '../support/sctk.ts';

const WORDS = ['a', 'b', 'the', 'then', 'going'];
const MARKED_WORDS = ['(a)', '(the)', 'th-', 'the-', '-ing', '(th-)'];

function createGenerator(seed: number) {
  const random = createSeededRandom(seed);
  const getRandomInteger = (max: number) => Math.floor(random() * (max + 1));
  const pickRandom = (choices: string[]) => choices[getRandomInteger(choices.length - 1)];
  const generatePhrase = (length: number, alternationRate: number, markedRate: number): string =>
    Array.from({ length }, () => {
      if (random() >= alternationRate) {
        return pickRandom(random() < markedRate ? MARKED_WORDS : WORDS);
      }
      const generateBranch = () =>
        random() < 0.2
          ? '@'
          : generatePhrase(1 + getRandomInteger(1), alternationRate / 3, markedRate);
      return `{ ${Array.from({ length: 2 + getRandomInteger(1) }, generateBranch).join(' / ')} }`;
    }).join(' ');
  return {
    random,
    sentence: (alternationRate = 0, markedRate = 0) =>
      generatePhrase(getRandomInteger(12), alternationRate, markedRate),
  };
}

/** Each utterance as `C:a:a S:b:the`, which also shows the branches taken. */
function formatSteps(steps: (string | null)[][]): string {
  const stripDelimiters = (word: string | null) => (word ?? '').replace(/["()]/g, '');
  return steps
    .map(
      ([operation, referenceWord, hypothesisWord]) =>
        `${operation}:${stripDelimiters(referenceWord)}:${stripDelimiters(hypothesisWord)}`,
    )
    .join(' ');
}

function assertMatchesSclite(pairs: string[][], flags = { sclite: '', misheard: '' }) {
  const formatTrn = (side: number) =>
    pairs.map((pair, index) => `${pair[side]} (s_${index})\n`).join('');
  const directory = createTempDirectory({ 'ref.trn': formatTrn(0), 'hyp.trn': formatTrn(1) });
  const sgml = runSctk(
    directory,
    `sclite -r ref.trn trn -h hyp.trn trn -i spu_id -o sgml stdout ${flags.sclite}`,
  );
  const expected = new Map(
    Array.from(sgml.matchAll(/<PATH id="\((.*?)\)".*>\n(.*)\n/g), ([, id, path]) => [
      id,
      formatSteps(
        path.startsWith('<') || !path ? [] : path.split(':').map((step) => step.split(',')),
      ),
    ]),
  );
  const command = `score --nist --details --ref ref.trn hyp.trn ${flags.misheard}`;
  const { utterances } = runCliJson(directory, command).systems[0];
  assert.equal(expected.size, pairs.length);
  utterances.forEach(({ id, alignment }, index) => {
    const steps = alignment.map((step) => [
      step.operation[0].toUpperCase(),
      step.reference,
      step.hypothesis,
    ]);
    assert.equal(formatSteps(steps), expected.get(id), pairs[index].join(' | '));
  });
}

describeWithSctk('--nist against the real sclite, operation for operation', () => {
  const generatePairs = (generatePair: () => string[], length = 2000) =>
    Array.from({ length }, generatePair);

  it('on plain words with many ties', () => {
    const { sentence } = createGenerator(20);
    assertMatchesSclite(generatePairs(() => [sentence(), sentence()]));
  });

  it('with nested alternations on both sides', () => {
    const { sentence } = createGenerator(21);
    assertMatchesSclite(generatePairs(() => [sentence(0.3), sentence(0.1)]));
  });

  it('with optional words and fragments', () => {
    const { sentence } = createGenerator(22);
    const flags = { sclite: '-F -D', misheard: '--fragments --optional-words' };
    assertMatchesSclite(
      generatePairs(() => [sentence(0.15, 0.3), sentence(0, 0.1)]),
      flags,
    );
  });

  it('on long recordings', () => {
    const { random } = createGenerator(23);
    const generatePair = () => {
      const reference = generateRandomTokens(random, 1500, 12);
      return [reference, injectErrors(random, reference, random(), 12)].map(
        (tokens) => `w${tokens.join(' w')}`,
      );
    };
    assertMatchesSclite(generatePairs(generatePair, 8));
  });
});
