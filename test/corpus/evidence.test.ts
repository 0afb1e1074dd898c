import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { evaluateFiles } from '../../scripts/evaluateFiles.ts';
import { getEvidenceProblems } from '../../src/core/evidence/evidenceContext.ts';
import { computeLatticeFeatures } from '../../src/core/evidence/latticeFeatures.ts';
import { getWordTimes } from '../../src/core/evidence/wordTimes.ts';
import { getSystemLattices } from '../../src/core/evidence/systemLattices.ts';
import {
  computeArcCosts,
  computeArcPosteriors,
} from '../../src/core/formats/lattices/latticePaths.ts';
import { readLattices } from '../../src/core/inputs/loading/readLattices.ts';
import { DiskFileSystem } from '../../src/node/diskFileSystem.ts';
import { assertNear, getFeatureColumn } from '../support/featureColumns.ts';
import { InMemoryFileSystem } from '../support/inMemoryFileSystem.ts';
import { describeWithData, getSharedDataPath } from '../support/sharedData.ts';

const ACOUSTIC_SCALE = 0.0625;
const getToolPath = (name) => path.join(process.env.KALDI_BIN ?? '', name);
const computeTrueFraction = (flags) => flags.filter(Boolean).length / flags.length;

function analyzeSystem(system) {
  const evaluation = evaluateFiles({ systems: [getSharedDataPath(system)] });
  return { evaluation, tokenized: evaluation.systems[0].tokenized };
}

describeWithData('lattices of real decoders', () => {
  for (const system of ['m1', 'm2', 'm3']) {
    it(`give the acoustic scale and frame shift of ${system}`, () => {
      const { evaluation, tokenized } = analyzeSystem(`an4/train/${system}.ctm`);
      const { acousticScale, secondsPerTick } = getSystemLattices(evaluation, tokenized);
      assert.deepEqual([acousticScale, secondsPerTick], [ACOUSTIC_SCALE, 0.01]);
      assert.deepEqual(getEvidenceProblems(evaluation), []);
    });
  }

  it('give the posteriors and durations that PocketSphinx wrote in its CTM', () => {
    const { evaluation, tokenized } = analyzeSystem('prompts/train/ps.ctm');
    const [table] = computeLatticeFeatures(evaluation, [tokenized]);
    const { beginSeconds, endSeconds } = getWordTimes(evaluation, tokenized);
    const hasSameLength = getFeatureColumn(table, 'latticeSeconds').map((seconds, token) => {
      const word = tokenized.words[token];
      return Math.abs(seconds - (endSeconds[word] - beginSeconds[word])) < 0.015;
    });
    const { confidences } = tokenized.transcript.words;
    // The CTM confidence is for one start time, while the feature sums over all start times.
    const isNoLower = getFeatureColumn(table, 'latticeWordPosterior').map(
      (posterior, token) => posterior > confidences[tokenized.words[token]] - 0.05,
    );
    assert.ok(computeTrueFraction(hasSameLength) > 0.9, `${computeTrueFraction(hasSameLength)}`);
    assert.ok(computeTrueFraction(isNoLower) > 0.95, `${computeTrueFraction(isNoLower)}`);
  });

  describe("against Kaldi's tools", () => {
    if (spawnSync(getToolPath('lattice-to-post')).error) {
      it.skip('skipped: Kaldi is not on the PATH (or set KALDI_BIN)');
      return;
    }
    const words = readFileSync(getSharedDataPath('an4/words.txt'), 'utf8');
    const idByWord = new Map(words.split('\n').map((line) => line.split(' ')));
    const parseLattices = (text) =>
      readLattices(new InMemoryFileSystem({ text, 'words.txt': words }), 'text');
    let input;
    /** As CompactLattice and as Lattice. */
    let forms;
    const runTool = (tool, ...options) =>
      execFileSync(getToolPath(tool), options, {
        input,
        maxBuffer: 2 ** 30,
        stdio: 'pipe',
      }).toString();

    before(() => {
      const allLattices = new DiskFileSystem()
        .readText(getSharedDataPath('an4/train/m2.lat.txt.gz'))
        .split('\n\n');
      const sampledLattices = `${allLattices.filter((_, index) => index % 6 === 0).join('\n\n')}\n\n`;
      input = sampledLattices.replace(
        /^(\d+ \d+ )(\S+)/gm,
        (_, ends, word) => ends + idByWord.get(word),
      );
      forms = [input, runTool('lattice-copy', '--write-compact=false', 'ark:-', 'ark,t:-')];
    });

    /**
     * Calls `visit` with each arc's utterance id, begin time, transition ids, word and posterior.
     */
    function forEachArc({ lattices, spellings }, visit) {
      for (const [id, lattice] of lattices) {
        const { times, origins, targets, states } = lattice;
        computeArcPosteriors(lattice, computeArcCosts(lattice, ACOUSTIC_SCALE)).forEach(
          (posterior, arc) => {
            const [begin, end] = [times[origins[arc]], times[targets[arc]]];
            const ids = states.ids.subarray(states.starts[arc], states.starts[arc] + end - begin);
            visit(
              id,
              begin,
              ids,
              idByWord.get(spellings[lattice.words[arc]] ?? '<eps>'),
              posterior,
            );
          },
        );
      }
    }

    /** Sums of signed amounts by key. Every sum is expected to be 0. */
    class DifferenceMap extends Map {
      add(key, amount) {
        this.set(key, (this.get(key) ?? 0) + amount);
      }
      assertAllNearZero() {
        assert.ok(this.size > 1000);
        assertNear(
          [
            [...this.values()].reduce(
              (maximum, difference) => Math.max(maximum, Math.abs(difference)),
              0,
            ),
          ],
          [0],
          1e-3,
        );
      }
    }

    it('have the posteriors of lattice-to-post, in both forms', () => {
      const expected = runTool(
        'lattice-to-post',
        `--acoustic-scale=${ACOUSTIC_SCALE}`,
        'ark:-',
        'ark,t:-',
      );
      for (const text of forms) {
        const differences = new DifferenceMap();
        forEachArc(parseLattices(text), (id, begin, ids, _, posterior) =>
          ids.forEach((state, frame) =>
            differences.add(`${id} ${begin + frame} ${state}`, posterior),
          ),
        );
        for (const line of expected.trim().split('\n')) {
          const [id, ...frames] = line.split(' [');
          frames.forEach((pairs, frame) => {
            for (const [, state, posterior] of pairs.matchAll(/(\d+) (\S+) /g)) {
              differences.add(`${id} ${frame} ${state}`, -posterior);
            }
          });
        }
        differences.assertAllNearZero();
      }
    });

    it('have the words, times and posteriors of lattice-arc-post, in both forms', () => {
      const expected = runTool(
        'lattice-arc-post',
        `--acoustic-scale=${ACOUSTIC_SCALE}`,
        '--min-post=0',
        'ark:-',
        '-',
      );
      for (const text of forms) {
        const differences = new DifferenceMap();
        forEachArc(parseLattices(text), (id, begin, ids, word, posterior) =>
          differences.add(`${id} ${begin} ${ids.length} ${word}`, ids.length > 0 ? posterior : 0),
        );
        for (const line of expected.trim().split('\n')) {
          const [id, begin, frames, posterior, word] = line.split('\t');
          differences.add(`${id} ${begin} ${frames} ${word}`, frames > 0 ? -posterior : 0);
        }
        differences.assertAllNearZero();
      }
    });
  });
});
