import assert from 'node:assert/strict';
import { runCliJson } from '../support/cli.ts';
import { describeWithData, getSharedDataPath } from '../support/sharedData.ts';

const MARKUP_FLAGS = '--fragments --optional-words';

/** N, C, S, D and I as sclite 2.4.12 counts them on SCTK's own test files. */
const EXPECTED_COUNTS = {
  'csrnab.ref csrnab.hyp': [1406, 1263, 131, 12, 26],
  'tests.ref tests.hyp': [266, 139, 79, 48, 40],
  [`tests.ref tests.hyp ${MARKUP_FLAGS}`]: [266, 178, 75, 13, 33],
  'lvc_ref.stm lvc_hyp.ctm': [1779, 1013, 540, 226, 171],
  [`lvc_ref.stm lvc_hyp.ctm ${MARKUP_FLAGS}`]: [1781, 1015, 539, 227, 170],
  'lvc_ref.stm lvc_hypc.ctm': [1779, 1013, 540, 226, 171],
  'lvc_refe.stm lvc_hyp.ctm': [1672, 957, 503, 212, 165],
  'tima_ref.ctm tima_hyp.ctm': [923, 563, 256, 104, 49],
  'stm2ctm_missing.ref.stm stm2ctm_missing.hyp.ctm': [162, 83, 58, 21, 18],
  'stm2ctm_missing.ref.stm stm2ctm_missing.hyp-missfile1.ctm': [162, 66, 49, 47, 11],
  'test.cantonese.stm test.cantonese.ctm --unit mixed': [49, 38, 2, 9, 13],
  'test.ukranian.ref test.ukranian.hyp --normalize none': [66, 53, 13, 0, 2],
};

const scoreWithNist = (commandLine: string) =>
  runCliJson(getSharedDataPath('nist'), `score --nist --ref ${commandLine}`).systems[0];

describeWithData("sclite's counts on its own test files", () => {
  for (const [commandLine, expected] of Object.entries(EXPECTED_COUNTS)) {
    it(commandLine, () => {
      const { referenceLength, correct, substitutions, deletions, insertions } =
        scoreWithNist(commandLine);
      assert.deepEqual([referenceLength, correct, substitutions, deletions, insertions], expected);
    });
  }

  it('normalised cross entropy', () => {
    assert.equal(scoreWithNist('lvc_ref.stm lvc_hypc.ctm').nce.toFixed(3), '0.205');
  });
});
