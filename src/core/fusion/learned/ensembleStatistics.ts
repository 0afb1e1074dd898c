import type { ConfusionNetwork } from '../../alignment/network/confusionNetwork.ts';
import { ResultCache } from '../../base/resultCache.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import type { Ensemble } from '../../corpus/ensemble.ts';
import { CountTable, hashText } from '../../learning/countTable.ts';
import { findLanguage } from '../../text/language/findLanguage.ts';
import { SpellingSimilarity } from '../../text/spellingSimilarity.ts';
import { Markup } from '../../transcript/transcript.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';
import { countNgrams, NULL_WORD_KEY } from './ngrams.ts';
import { computeOutputWeights, type SourceOutput, type WeightedOutput } from './outputWeights.ts';
import { createPronunciationLookup, type PronunciationLookup } from './pronunciationLookup.ts';
import { TokenProperties } from './tokenProperties.ts';

const LANGUAGE_SAMPLE_SIZE = 400;

/** Statistics from one pass over the hypotheses. Needs no reference. */
export class EnsembleStatistics {
  readonly cache = new ResultCache();
  /** By token. */
  readonly keys: Int32Array;
  readonly similarity: SpellingSimilarity;
  /** For English only. */
  readonly getPronunciation: PronunciationLookup | undefined;
  /** N-gram counts of the hypotheses. In each utterance the weights of the outputs sum to 1. */
  readonly ngrams = new CountTable();
  /** For each utterance, ordered by source so that no sum depends on the order of the files. */
  readonly outputs: readonly (readonly WeightedOutput[])[];
  readonly vocabulary: Vocabulary;
  readonly tokenProperties: TokenProperties;
  readonly getNetwork: (utterance: number) => ConfusionNetwork;

  constructor(
    outputsByUtterance: readonly (readonly SourceOutput[])[],
    corpus: Corpus,
    ensemble: Ensemble,
  ) {
    const { fileSystem } = corpus;
    const { vocabulary, progress } = ensemble.inputs;
    this.getNetwork = (utterance) => ensemble.getNetwork(utterance);
    this.vocabulary = vocabulary;
    this.keys = Int32Array.from(vocabulary.words, hashText);
    this.keys[Markup.Null] = NULL_WORD_KEY;
    this.similarity = new SpellingSimilarity(vocabulary);
    const sorted = outputsByUtterance.map((outputs, utterance) => {
      progress.report('Sorting hypotheses', utterance / outputsByUtterance.length);
      return outputs.toSorted(compareOutputs);
    });
    this.getPronunciation = createPronunciationLookup(
      fileSystem,
      vocabulary,
      iterateSentences(sorted),
    );
    const language = findLanguage(corpus, sampleWords(sorted, vocabulary));
    this.tokenProperties = new TokenProperties(vocabulary, fileSystem, language);
    this.outputs = computeOutputWeights(sorted, this.keys, progress);
    this.outputs.forEach((outputs, utterance) => {
      progress.report('Counting words', utterance / sorted.length);
      for (const { voters, weight } of outputs) {
        countNgrams(this.ngrams, voters[0].tokens, this.keys, weight);
      }
    });
  }
}

function* iterateSentences(corpus: readonly (readonly SourceOutput[])[]): Generator<Int32Array> {
  for (const outputs of corpus) {
    yield* outputs.map(({ voters }) => voters[0].tokens);
  }
}

/** Returns evenly spaced words of all hypotheses. */
function sampleWords(
  corpus: readonly (readonly SourceOutput[])[],
  { words }: Vocabulary,
): string[] {
  const wordCount = iterateSentences(corpus).reduce((sum, { length }) => sum + length, 0);
  const stride = Math.ceil(wordCount / LANGUAGE_SAMPLE_SIZE);
  const sample: string[] = [];
  let position = 0;
  for (const tokens of iterateSentences(corpus)) {
    for (; position < tokens.length; position += stride) {
      sample.push(words[tokens[position]]);
    }
    position -= tokens.length;
  }
  return sample;
}

function compareOutputs(first: SourceOutput, second: SourceOutput): number {
  const byName = Number(first.source > second.source) - Number(first.source < second.source);
  return Number(first.isTranscriber) - Number(second.isTranscriber) || byName;
}
