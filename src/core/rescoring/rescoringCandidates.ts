import { findScoreFiles, readScores } from '../formats/nbest/scoreFiles.ts';
import { inferAcousticScale } from '../formats/nbest/scoreScale.ts';
import { SparseRowsBuilder } from '../learning/crf/sparseRows.ts';
import type { NbestFeatureLists } from './nbestFeatureLists.ts';
import type { FeatureName } from './rescoringModel.ts';
import { InputError } from '../base/problem.ts';
import { ABSENT, getTokens, type TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import type { Transcript } from '../transcript/transcript.ts';
import type { CorpusSystem } from '../corpus/corpus.ts';
import type { Corpus } from '../corpus/corpus.ts';

export interface RescoringFeature {
  readonly name: FeatureName;
  /** The feature's weight in the decoder's ranking. */
  readonly decoderWeight: number;
  getValue(utterance: number, rank: number): number;
}

/**
 * The hypotheses among which one system's rescoring selects. Without an N-best list there is one.
 */
export class RescoringCandidates {
  /** One tokenized transcript per N-best rank. */
  readonly tokenizedByRank: readonly TokenizedTranscript[];
  /** Each utterance's first entry, then the total. A missing list counts as one empty entry. */
  readonly starts: Int32Array;
  readonly features: readonly RescoringFeature[];
  readonly system: CorpusSystem;

  constructor(corpus: Corpus, system: CorpusSystem, depth: number) {
    this.system = system;
    const hasList = system.nbest.length > 1;
    this.tokenizedByRank = hasList ? system.nbest.slice(0, depth) : [system.tokenized];
    this.features = hasList ? createFeatures(corpus, this.tokenizedByRank) : [];
    this.starts = new Int32Array(corpus.utteranceIds.length + 1);
    corpus.utteranceIds.forEach((id, utterance) => {
      const count =
        this.tokenizedByRank.findLastIndex(({ entries }) => entries[utterance] !== ABSENT) + 1;
      if (count === 0 && getTokens(system.tokenized, utterance).length > 0) {
        const message = `has no list for "${id}", whose words rescoring would therefore lose.`;
        throw InputError.fromMessage(this.tokenizedByRank[0].transcript.path, message);
      }
      this.starts[utterance + 1] = this.starts[utterance] + Math.max(count, 1);
    });
  }

  getEntries(utterance: number): readonly TokenizedTranscript[] {
    return this.tokenizedByRank.slice(0, this.starts[utterance + 1] - this.starts[utterance]);
  }

  /** Builds one row per entry: the values of `features`, then a count for each of `tokens`. */
  buildLists(features: readonly RescoringFeature[], tokens: readonly number[]): NbestFeatureLists {
    const attributes = new Map(tokens.map((token, index) => [token, features.length + index]));
    const rows = new SparseRowsBuilder();
    for (let utterance = 0; utterance + 1 < this.starts.length; utterance++) {
      this.getEntries(utterance).forEach((_, rank) => {
        // Only differences within a list matter, and they are small enough for single precision.
        features.forEach((feature, index) => {
          rows.add(index, feature.getValue(utterance, rank) - feature.getValue(utterance, 0));
        });
        for (const [token, delta] of tokens.length > 0
          ? this.computeTokenCountDeltas(utterance, rank)
          : []) {
          rows.add(attributes.get(token) ?? 0, attributes.has(token) ? delta : 0);
        }
        rows.endRow();
      });
    }
    return { starts: this.starts, features: rows.build() };
  }

  /**
   * Returns each token's count in the entry at `rank` minus its count in the first entry, omitting
   * zeros.
   */
  computeTokenCountDeltas(utterance: number, rank: number): [number, number][] {
    const deltas = new Map<number, number>();
    for (const token of getTokens(this.tokenizedByRank[rank], utterance)) {
      deltas.set(token, (deltas.get(token) ?? 0) + 1);
    }
    for (const token of getTokens(this.tokenizedByRank[0], utterance)) {
      deltas.set(token, (deltas.get(token) ?? 0) - 1);
    }
    return [...deltas].filter(([, delta]) => delta !== 0);
  }

  /** Builds a transcript from the entry at `ranks[utterance]` of each list. */
  selectEntries(ranks: Int32Array): TokenizedTranscript {
    const { tokenizedByRank } = this;
    if (tokenizedByRank.length === 1) {
      return tokenizedByRank[0];
    }
    const offsets = new Int32Array(ranks.length + 1);
    ranks.forEach((rank, utterance) => {
      offsets[utterance + 1] =
        offsets[utterance] + getTokens(tokenizedByRank[rank], utterance).length;
    });
    const gatherColumn = (
      getColumn: (tokenized: TokenizedTranscript) => Int32Array | Uint8Array | undefined,
    ): Int32Array => {
      const gathered = new Int32Array(offsets[ranks.length]);
      ranks.forEach((rank, utterance) => {
        const [start, end] = tokenizedByRank[rank].offsets.subarray(utterance, utterance + 2);
        gathered.set(
          getColumn(tokenizedByRank[rank])?.subarray(start, end) ?? [],
          offsets[utterance],
        );
      });
      return gathered;
    };
    const hasMarks = tokenizedByRank.some(({ marks }) => marks);
    const hasLastWords = tokenizedByRank.some(({ lastWords }) => lastWords);
    return {
      transcript: tokenizedByRank[0].transcript,
      entries: ranks.map((rank, utterance) => tokenizedByRank[rank].entries[utterance]),
      offsets,
      words: gatherColumn(({ words }) => words),
      tokens: gatherColumn(({ tokens }) => tokens),
      marks: hasMarks ? Uint8Array.from(gatherColumn(({ marks }) => marks)) : undefined,
      lastWords: hasLastWords
        ? gatherColumn(({ lastWords, words }) => lastWords ?? words)
        : undefined,
    };
  }
}

function createFeatures(
  corpus: Corpus,
  tokenizedByRank: readonly TokenizedTranscript[],
): RescoringFeature[] {
  const scores = readScoreColumns(corpus, tokenizedByRank[0].transcript).map(
    ({ values, ...column }): RescoringFeature => ({
      ...column,
      getValue: (utterance, rank) => values[tokenizedByRank[rank].entries[utterance]] ?? 0,
    }),
  );
  return [
    ...scores,
    {
      name: 'length',
      decoderWeight: 0,
      getValue: (utterance, rank) => getTokens(tokenizedByRank[rank], utterance).length,
    },
    {
      name: 'rank',
      decoderWeight: scores.some(({ decoderWeight }) => decoderWeight > 0) ? 0 : 1,
      getValue: (_, rank) => -Math.log1p(rank),
    },
  ];
}

/**
 * A list stores only the sum of its acoustic and language scores, so the score files are read
 * again.
 */
function readScoreColumns(
  { fileSystem, settings }: Corpus,
  { path, entries }: Transcript,
): (Omit<RescoringFeature, 'getValue'> & { values: Float64Array })[] {
  const { list, ids } = entries;
  const files = list?.scoreFiles ?? findScoreFiles(fileSystem, path);
  if (list && files.length === 2) {
    const [acoustic, language] = files.map((file) =>
      readScores({ path: file, text: fileSystem.readText(file, settings.encoding) }, ids, []),
    );
    if (acoustic.every(Number.isFinite) && language.every(Number.isFinite)) {
      const scale = settings.acousticScale ?? inferAcousticScale(list, acoustic, language) ?? 0;
      return [
        { name: 'acoustic', decoderWeight: scale, values: acoustic.map((cost) => -cost) },
        {
          name: 'language',
          decoderWeight: Math.sign(scale),
          values: language.map((cost) => -cost),
        },
      ];
    }
  }
  const values = list?.logScores;
  return values?.every(Number.isFinite) ? [{ name: 'score', decoderWeight: 1, values }] : [];
}
