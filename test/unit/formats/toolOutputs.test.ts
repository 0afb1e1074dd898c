import assert from 'node:assert/strict';
import { resolvePlan } from '../../../src/core/inputs/plan.ts';
import { computeScoreResult } from '../../../src/core/metrics/scoreResult.ts';
import { createEvaluation } from '../../../src/core/session/createEvaluation.ts';
import { InMemoryFileSystem } from '../../support/inMemoryFileSystem.ts';

const REFERENCES = ['good morning everyone', 'we review the third quarter', 'please hold on'];
const HYPOTHESES = REFERENCES.map((text) => text.replace('third', 'first'));
const EXPECTED = ['1/11'];
const NAMES = ['Ann Lee', 'Bob', 'Ann Lee'];

const formatLines = (format: (text: string, index: number) => string, texts = HYPOTHESES) =>
  `${texts.map(format).join('\n')}\n`;
const formatKeyed = (createValue: (text: string) => unknown) =>
  JSON.stringify(
    Object.fromEntries(HYPOTHESES.map((text, n) => [`00${n}.wav`, createValue(text)])),
  );
const KEYED_REFERENCE = formatLines((text, n) => `00${n} ${text}`, REFERENCES);

function score(name: string, text: string, reference?: string) {
  const fileSystem = new InMemoryFileSystem({ [name]: text, 'ref.txt': reference ?? '' });
  const plan = resolvePlan(fileSystem, {
    references: reference ? ['ref.txt'] : [],
    systems: [name],
  });
  const { systems } = computeScoreResult(createEvaluation(plan));
  return systems.map(({ errors, referenceLength }) => `${errors}/${referenceLength}`);
}

describe('what tools write around the words', () => {
  const lineFormats: Record<string, (text: string, n: number) => string> = {
    Teams: (text, n) => `0:0:${n}.0 --> 0:0:${n + 1}.50\n${NAMES[n]}\n${text}`,
    Premiere: (text, n) => `00:00:0${n}:00 - 00:00:0${n}:12\nSpeaker ${n % 2}\n${text}\n`,
    SBV: (text, n) => `0:00:0${n}.000,0:00:0${n}.500\n${text}\n`,
    Audacity: (text, n) => `${n}.000000\t${n}.500000\t${text}`,
    pyannote: (text, n) => `${n}.00 ${n}.50 SPEAKER_0${n % 2} ${text}`,
    'a label without a colon': (text, n) => `SPEAKER_0${n % 2} ${text}`,
    MAXQDA: (text, n) => `I: ${text} #00:00:0${n}-5#`,
    TIMIT: (text) => `0 46797 ${text}`,
    'numbered Chinese speakers': (text, n) => `说话人${n % 2}：${text}`,
    'a numbered list': (text, n) => `${n + 1}. ${text}`,
    'printed lists': (text) => `['${text}']`,
    'captions from ASS': (text, n) =>
      `${n + 1}\n00:00:0${n},000 --> 00:00:0${n},500\n{\\an8}${text.replace(' ', '\\N')}\n`,
  };
  for (const [name, format] of Object.entries(lineFormats)) {
    it(`is not scored in ${name}`, () =>
      assert.deepEqual(score('a.txt', formatLines(format), REFERENCES.join('\n')), EXPECTED));
  }

  it('does not include a first line of one word after each time', () => {
    const text = '0:01\nOkay\nwe start\n\n0:05\nThanks\nfor coming\n';
    assert.deepEqual(score('a.txt', text, 'okay we start thanks for coming'), ['0/6']);
  });

  const keyedFiles = {
    'an object of texts': ['a.json', formatKeyed((text) => text)],
    'an object of records': ['a.json', formatKeyed((text) => ({ text, duration: 1 }))],
    'ids with colons': ['a.txt', formatLines((text, n) => `00${n}.wav: ${text}`)],
    'ids without their zeros': ['a.csv', `id,text\n${formatLines((text, n) => `${n},${text}`)}`],
  };
  for (const [title, [name, text]] of Object.entries(keyedFiles)) {
    it(`pairs ${title} by id`, () =>
      assert.deepEqual(score(name, text, KEYED_REFERENCE), EXPECTED));
  }

  it('reads JSON by column, from a script or from pandas', () => {
    const lists = { references: REFERENCES, predictions: HYPOTHESES };
    const frame = { reference: { ...REFERENCES }, prediction: { ...HYPOTHESES } };
    for (const columns of [lists, frame]) {
      assert.deepEqual(score('a.json', JSON.stringify(columns)), EXPECTED);
    }
  });

  it('reads the text of a Python result in a cell, and no normalised reference as a system', () => {
    for (const formatCell of [
      (text: string) => `"{'text': '${text}', 'chunks': [{'text': 'x'}]}"`,
      (text: string) => `"Hypothesis(score=-1.5, y=tensor([1, 2]), text='${text}', dec_out=None)"`,
    ]) {
      const rows = formatLines(
        (text, n) => `u${n},${REFERENCES[n]},${formatCell(text)},${REFERENCES[n]}`,
      );
      assert.deepEqual(score('a.csv', `id,reference,prediction,ref_norm\n${rows}`), EXPECTED);
    }
  });

  it("separates a table's models by their references, where it has no ids", () => {
    const first = formatLines((text, n) => `a,${REFERENCES[n]},${text}`);
    const second = formatLines((text) => `b,${text},${text}`, REFERENCES.toReversed());
    const table = `model,reference,hypothesis\n${first}${second}`;
    assert.deepEqual(score('a.csv', table), ['1/11', '0/11']);
  });

  it('refuses a CTM without channels, and a CHAT file', () => {
    const ctm = '000 0.5 0.25 good\n000 1.5 0.25 morning\n';
    assert.throws(() => score('a.ctm', ctm, KEYED_REFERENCE), /without its channel column/);
    assert.throws(() => score('a.cha', '@UTF8\n@Begin\n*MOT:\tgo .\n', 'go'), /CHAT/);
  });
});
