import { InputError } from '../base/problem.ts';
import type { CorpusSystem, Corpus } from '../corpus/corpus.ts';
import type { Member } from '../corpus/ensemble.ts';
import { findIncompatibility, computeTextSettings } from '../learning/compatibility.ts';
import { readModelKind, readModel } from '../learning/modelFile.ts';
import { ABSENT } from '../transcript/tokenizedTranscript.ts';
import { findBestRanks } from './nbestFeatureLists.ts';
import { RescoringCandidates } from './rescoringCandidates.ts';
import { rescoringModelSchema, type RescoringModel, type SystemWeights } from './rescoringModel.ts';
import { withWordTimes } from './withWordTimes.ts';

/**
 * Returns each system's best entry after rescoring; undefined unless `settings.fusionModel` is a
 * rescoring model.
 */
export function computeRescoredMembers(corpus: Corpus): Member[] | undefined {
  const path = corpus.settings.fusionModel;
  const text = path === undefined ? '' : corpus.fileSystem.readText(path);
  if (path === undefined || readModelKind(text, path) !== 'rescoring') {
    return undefined;
  }
  const model = readModel(text, path, 'rescoring', rescoringModelSchema);
  validateModel(model, corpus, path);
  return corpus.systems.map((system, index) => {
    const weights = model.systems.find(({ name }) => name === getStoredName(system, corpus))!;
    const candidates = new RescoringCandidates(corpus, system, model.depth);
    if (weights.features.length === 0) {
      return { name: system.name, system: index, rank: 0, tokenized: system.tokenized };
    }
    return createRescoredMember(candidates, index, selectBestRanks(weights, candidates, corpus));
  });
}

/**
 * `m1.ctm` with a sibling N-best list and `m1.nbest.txt` have the same stored name, unless both are
 * inputs.
 */
export function getStoredName({ name }: CorpusSystem, { systems }: Corpus): string {
  const stem = name.replace(/\.nbest$/, '');
  return systems.some((other) => other.name === stem) ? name : stem;
}

export function createRescoredMember(
  candidates: RescoringCandidates,
  system: number,
  ranks: Int32Array,
): Member {
  const { name, tokenized } = candidates.system;
  return {
    name,
    system,
    rank: 0,
    tokenized: withWordTimes(tokenized, candidates.selectEntries(ranks)),
  };
}

function selectBestRanks(
  weights: SystemWeights,
  candidates: RescoringCandidates,
  { vocabulary }: Corpus,
): Int32Array {
  const features = weights.features.map(([name]) => {
    const feature = candidates.features.find((candidate) => candidate.name === name);
    if (!feature) {
      const missingInput = candidates.features.length === 0 ? 'N-best list' : `"${name}" scores`;
      const message = `has no ${missingInput}, which the rescoring model was trained with.`;
      throw InputError.fromMessage(candidates.tokenizedByRank[0].transcript.path, message);
    }
    return feature;
  });
  const tokenByWord = new Map(vocabulary.words.map((word, token) => [word, token]));
  const tokens = weights.words.map(([word]) => tokenByWord.get(word) ?? ABSENT);
  const values = Float64Array.from([...weights.features, ...weights.words], ([, weight]) => weight);
  return findBestRanks(candidates.buildLists(features, tokens), values);
}

function validateModel(model: RescoringModel, corpus: Corpus, path: string): void {
  const { unit, normalize, systems } = model;
  const hasWordFeatures = systems.some(({ words }) => words.length > 0);
  const incompatibility = findIncompatibility(
    { textSettings: { unit, normalize }, systems: systems.map(({ name }) => name) },
    {
      textSettings: computeTextSettings(corpus),
      systems: corpus.systems.map((system) => getStoredName(system, corpus)),
    },
    { flags: hasWordFeatures ? ['unit', 'normalize'] : ['unit'], allowsMissingSystems: true },
  );
  if (incompatibility) {
    throw InputError.fromMessage(path, incompatibility);
  }
}
