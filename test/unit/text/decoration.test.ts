import assert from 'node:assert/strict';
import { createFusedTranscript } from '../../../src/core/fusion/output/fusedTranscript.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';
import { normalizeLine } from '../../support/normalizeLines.ts';

const BASIC_CASES = {
  'from −3 to (-0.5), or -$4': 'from -3 to -0.5 or -$4',
  'pages 5-10 of COVID-19, 5%-10%': 'pages 5 10 of covid 19 5 % 10 %',
  'give .25 ml...5 times': 'give .25 ml 5 times',
  '7% or 7 % or %7, %HESITATION': '7 % or 7 % or % 7 hesitation',
  'salt & pepper, R&D in C#': 'salt & pepper rd in c#',
  '气温-8度 3月-5月': '气温-8度 3月 5月',
  'done.Next in 2020.Then said:Go, U.S. Ph.D.': 'done next in 2020 then said go us phd',
  'say<font color="red" size="2">hello</font> [door slams]now': 'say hello now',
  '<v Ann Lee>hi <background noise> there': 'hi there',
  '<n Alwld bd> <lY byt >bw': '<n alwld bd> <ly byt >bw',
  '♪ good👍🏽 day 👨‍👩‍👧 >> Acme™': 'good day acme',
  '<|zh|><|HAPPY|>你好😊': '你好',
  'language Chinese,English<asr_text>The language is easy': 'the language is easy',
  '▁THE▁END': 'the end',
  '▁un believ able ▁news ▁ 7': 'unbelievable news 7',
  'un@@ believ@@ able news play ##ing': 'unbelievable news playing',
  'THE|CAT|SAT| the(2) Al|n': 'the cat sat the al|n',
  'ＵＳＢ３．０ ｶﾞｽ ﬁne ３，4': 'usb3.0 ガス fine 3 4',
  'كَتَبَ سُؤَال שָׁלוֹם за́мок й': 'كتب سؤال שלום замок й',
  "we 've gone , it 's fine , did n't it": "we've gone it's fine didn't it",
  "dat is 't , we gaan 's avonds": 'dat is t we gaan s avonds',
};

const ENGLISH_CASES = {
  'Mm-hmm, mhm, uh huh, Uh-huh.': 'uh-huh uh-huh uh-huh uh-huh',
  'Uh-uh, mm-mm, nuh-uh': 'uh-uh uh-uh uh-uh',
  'uh uh um, hmm, so': 'so',
  'to the ER, or the E.R. er now': 'to the er or the er now',
  'WELL ER I THINK SO': 'well i think so',
  "the dog 's bowl we 'd 've seen": "the dog's bowl we would have seen",
  'it was (-5) or $-3': 'it was minus five or minus three dollars',
};

describe('decoration and speech', () => {
  for (const [normalize, cases] of Object.entries({ basic: BASIC_CASES, english: ENGLISH_CASES })) {
    for (const [written, expected] of Object.entries(cases)) {
      it(`${normalize} turns "${written}" into "${expected}"`, () => {
        assert.equal(normalizeLine(written, { normalize, language: 'en' }), expected);
      });
    }
  }
});

describe('the text of a fusion', () => {
  function fuseLines(systems: string[][], settings = {}): string[] {
    const entries = systems.map((lines, system) => [
      `s${system}.trn`,
      lines.map((line, index) => `${line} (u${index})\n`).join(''),
    ]);
    const files = Object.fromEntries(entries);
    const evaluation = createTestEvaluation(files, { method: 'auto', ...settings });
    return createFusedTranscript(evaluation).map(({ words }) =>
      words.map(({ spelling }) => spelling).join(' '),
    );
  }

  it('has the punctuation and symbols that all systems wrote', () => {
    const lines = ['« Oui — 3 % & plus ? »', '- non ...', 'Acme™ # 4', '¿ Qué ?', '<lY Albyt'];
    assert.deepEqual(fuseLines([lines, lines, lines]), lines);
  });

  it('has the words that english normalisation merges', () => {
    const lines = ["at nine o'clock take zero point five", 'Mm-hmm, the ER'];
    assert.deepEqual(fuseLines([lines, lines, lines], { normalize: 'english' }), lines);
  });

  it('has no decoration', () => {
    const lines = [
      'language English<asr_text>Go on😊',
      '▁fol der ▁one',
      '<b id="x">a cat</b> <unk>',
    ];
    assert.deepEqual(fuseLines([lines, lines, lines]), ['Go on', 'folder one', 'a cat']);
  });

  it('has the sign that the majority wrote', () => {
    const majority = ['down -2 or .75 of 9%'];
    assert.deepEqual(fuseLines([['down 2 or 75 of 9'], majority, majority]), majority);
    assert.deepEqual(fuseLines([['Up by 9.'], ['up by 9%'], ['up by 9%']]), ['Up by 9%']);
  });

  it('follows two identical systems against a third, in any order', () => {
    const majority = Array.from({ length: 20 }, (_, index) => `turn left at gate ${index}`);
    const minority = majority.map((line) => line.replace('left at', 'lift it'));
    assert.deepEqual(fuseLines([minority, majority, majority]), majority);
    assert.deepEqual(fuseLines([['a cap'], ['a cap'], ['a cat']]), ['a cap']);
    assert.deepEqual(fuseLines([['a cat'], ['a cab'], ['a cap'], ['a cap']]), ['a cap']);
  });
});
