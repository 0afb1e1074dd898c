import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { getEvidenceProblems } from '../../src/core/evidence/evidenceContext.ts';
import { computeLatticeFeatures } from '../../src/core/evidence/latticeFeatures.ts';
import { findClosestPath } from '../../src/core/formats/lattices/closestPath.ts';
import {
  computeArcCosts,
  findBestPath,
  computeBestPathCosts,
  computeArcPosteriors,
} from '../../src/core/formats/lattices/latticePaths.ts';
import { readLattices } from '../../src/core/inputs/loading/readLattices.ts';
import { createTestEvaluation } from '../support/createTestEvaluation.ts';
import { assertNear } from '../support/featureColumns.ts';
import { InMemoryFileSystem } from '../support/inMemoryFileSystem.ts';
import { createKaldiLattice, SLF_SAMPLES } from '../support/lattices.ts';
import { createSeededRandom } from '../support/random.ts';

const RUN_OPTIONS = { seed: 4, numRuns: 300 };
const ACOUSTIC_SCALE = 0.1;
const FINAL_NODE = 5;
const WORDS = ['<eps>', 'a', 'b', 'c'];

const cost = fc.integer({ min: -50, max: 400 }).map((tenths) => tenths / 10);
const weights = fc.record({ word: fc.constantFrom(...WORDS), graph: cost, acoustic: cost });
const span = fc.uniqueArray(fc.nat(FINAL_NODE), { minLength: 2, maxLength: 2 });

/** Arcs between times 0 to 5, with dead ends, and with the nodes named in any order. */
const graphs = fc
  .tuple(
    weights,
    fc.array(fc.tuple(span, weights), { maxLength: 14 }),
    fc.shuffledSubarray([0, 1, 2, 3, 4, 5], { minLength: FINAL_NODE + 1 }),
  )
  .map(([directArc, otherArcs, names]) => {
    const arcs = [[[0, FINAL_NODE], directArc], ...otherArcs].map(([ends, rest]) => ({
      from: Math.min(...ends),
      to: Math.max(...ends),
      ...rest,
    }));
    const lines = arcs.map(({ from, to, word, graph, acoustic }) => {
      const frames = new Array(to - from).fill(7).join('_');
      return `${names[from]} ${names[to]} ${word} ${graph},${acoustic},${frames}\n`;
    });
    const fileSystem = new InMemoryFileSystem({
      lat: `u\n${lines.join('')}${names[FINAL_NODE]}\n\n`,
    });
    const { spellings, lattices: byId } = readLattices(fileSystem, 'lat');
    const lattice = byId.get('u');
    return { paths: enumeratePaths(arcs, 0), spellings, lattice };
  });

function enumeratePaths(arcs, node) {
  const outgoingArcs = arcs.filter(({ from }) => from === node);
  const paths = outgoingArcs.flatMap((arc) =>
    enumeratePaths(arcs, arc.to).map((rest) => [arc, ...rest]),
  );
  return node === FINAL_NODE ? [[]] : paths;
}

const sumValues = (values) => values.reduce((sum, value) => sum + value, 0);
const computePathCost = (path) =>
  sumValues(path.map((arc) => arc.graph + ACOUSTIC_SCALE * arc.acoustic));

describe('a lattice, against path enumeration', () => {
  it('gives the posterior of each word and time span', async () => {
    const property = fc.property(graphs, ({ paths, spellings, lattice }) => {
      const total = sumValues(paths.map((path) => Math.exp(-computePathCost(path))));
      const differences = new Map();
      const addDifference = (key, amount) =>
        differences.set(key, (differences.get(key) ?? 0) + amount);
      for (const path of paths) {
        path.forEach(({ from, to, word }) =>
          addDifference(`${from} ${to} ${word}`, Math.exp(-computePathCost(path)) / total),
        );
      }
      const { times, origins, targets, words } = lattice;
      computeArcPosteriors(lattice, computeArcCosts(lattice, ACOUSTIC_SCALE)).forEach(
        (posterior, arc) => {
          const [from, to] = [times[origins[arc]], times[targets[arc]]];
          addDifference(
            `${from} ${to} ${spellings[words[arc]] ?? '<eps>'}`,
            from < to ? -posterior : 0,
          );
        },
      );
      differences.forEach((difference) => assertNear([difference], [0], 1e-9));
    });
    await fc.assert(property, RUN_OPTIONS);
  });

  it('finds the minimum-cost path, and a path for the words of any path', async () => {
    const property = fc.property(graphs, fc.nat(), ({ paths, spellings, lattice }, randomIndex) => {
      const costs = computeArcCosts(lattice, ACOUSTIC_SCALE);
      const minCost = Math.min(...paths.map(computePathCost));
      assertNear([sumValues(findBestPath(lattice, costs).map((arc) => costs[arc]))], [minCost]);
      assertNear([Math.min(...computeBestPathCosts(lattice, costs).costs)], [minCost]);

      const wordArcs = paths[randomIndex % paths.length].filter(({ word }) => word !== '<eps>');
      const words = wordArcs.map(({ word }) => spellings.indexOf(word));
      const arcs = [...findClosestPath(lattice, costs, words)];
      assert.deepEqual(
        arcs.map((arc) => lattice.words[arc]),
        words,
      );
      assert.ok(
        arcs.slice(1).every((arc, index) => lattice.origins[arc] >= lattice.targets[arcs[index]]),
      );
    });
    await fc.assert(property, RUN_OPTIONS);
  });
});

describe('a corrupted lattice', () => {
  const NOISE_STRINGS = [
    '',
    '\n',
    ' ',
    ',',
    '_',
    '=',
    '-',
    '0',
    '9',
    '1e308',
    '99999999999',
    'x',
    '"',
    '\\',
    '\0',
  ];
  const samples = { Kaldi: createKaldiLattice(), ...SLF_SAMPLES };

  for (const [name, text] of Object.entries(samples)) {
    it(`gives features in range or a warning: ${name}`, () => {
      const random = createSeededRandom(5);
      const getRandomInteger = (limit) => Math.floor(random() * limit);
      for (let trial = 0; trial < 1000; trial++) {
        const offset = getRandomInteger(text.length);
        const rest = trial % 10 === 0 ? '' : text.slice(offset + getRandomInteger(4));
        const corrupted =
          text.slice(0, offset) + NOISE_STRINGS[getRandomInteger(NOISE_STRINGS.length)] + rest;
        const files = { 'm.ctm': 'u1 1 0.1 0.1 a\nu1 1 0.2 0.3 cat\n', 'm.lat/u1.lat': corrupted };
        const evaluation = createTestEvaluation(files, { systems: ['m.ctm'], acousticScale: 0.1 });
        const [table] = computeLatticeFeatures(evaluation, [evaluation.systems[0].tokenized]);
        assert.ok(table ?? getEvidenceProblems(evaluation).length > 0, corrupted);
        table?.values.forEach((value, index) => {
          const isProbability = table.names[index % table.names.length].endsWith('Posterior');
          assert.ok(
            !(isProbability ? value < 0 || value > 1 : Math.abs(value) === Infinity),
            corrupted,
          );
        });
      }
    });
  }
});
