import { findLastIndexAtMost } from '../../base/binarySearch.ts';
import { Lazy } from '../../base/lazy.ts';
import { NO_PROGRESS } from '../../base/progressReporter.ts';
import { ResultCache } from '../../base/resultCache.ts';
import {
  allocateFeatureTable,
  collectFeatureNames,
  hasValue,
  type FeatureTable,
} from '../../learning/featureTable.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import { FeatureBatch } from './featureBatch.ts';
import { parseFeatureName, type EvidenceKind } from './featureNames.ts';
import {
  createFeatureSources,
  type ScoringInput,
  type FeatureContext,
  type FeatureSource,
} from './featureSources.ts';
import { getFeatureScopes, sampleUtterances, type FeatureScope } from './featureScope.ts';
import { expandViews, writeView } from './featureViews.ts';

/** A model's input: sequences of tokens with their features. */
export interface FeatureRows extends FeatureTable {
  /** Sequence `s` has the rows from `offsets[s]` up to `offsets[s + 1]`. */
  readonly offsets: Int32Array;
  readonly words: readonly string[];
  /** Each word's strongest competitor; empty where it has none. */
  readonly competitors: readonly string[];
}

interface ScopeMeans {
  readonly sample: readonly number[];
  readonly byFeature: Map<string, number>;
}

/**
 * Extracts the features of one tokenized transcript, a batch of utterances at a time. It has no
 * access to the reference.
 */
export class FeatureExtractor {
  readonly files: readonly string[];
  private readonly sources: readonly FeatureSource[];
  private readonly scopes: readonly FeatureScope[];
  private readonly sample = new Lazy(() => {
    const { tokenized } = this.scored;
    return sampleUtterances(tokenized, [...tokenized.entries.keys()]);
  });
  /** The features of the utterances that were sampled, each in a batch of its own. */
  private readonly sampledBatches = new Map<number, FeatureBatch>();
  private readonly scopeMeans = new Map<FeatureScope, ScopeMeans>();
  private readonly cache = new ResultCache();
  private readonly context: FeatureContext;
  private readonly scored: ScoringInput;

  constructor(context: FeatureContext, scored: ScoringInput) {
    this.context = context;
    this.scored = scored;
    this.scopes = getFeatureScopes(context, scored.system.tokenized, scored.scopeUnit);
    this.sources = createFeatureSources(context, scored);
    this.files = [...new Set(this.sources.flatMap(({ files }) => files))];
  }

  /** The kinds of evidence that the transcript as a whole has. */
  get evidence(): EvidenceKind[] {
    return this.cache.getOrCompute(this, () => {
      const kinds = this.sample.value.flatMap((utterance) => {
        const batch = this.getSampledBatch(utterance);
        return batch.kinds.filter((kind) => batch.hasEvidence(kind, utterance));
      });
      return [...new Set(kinds)].filter((kind) => kind !== 'prior');
    });
  }

  /** The languages of a sample of the transcript; undefined where one is unknown. */
  get languages(): (string | undefined)[] {
    const scopes = new Set(this.sample.value.map((utterance) => this.scopes[utterance]));
    return Array.from(scopes, ({ statistics }) => statistics.value.language);
  }

  /** Returns the features of the utterances from `first` up to `end`. */
  getBatch(first: number, end = first + 1, progress = NO_PROGRESS): FeatureBatch {
    const sampled = end === first + 1 ? this.sampledBatches.get(first) : undefined;
    return sampled ?? this.extractBatch(first, end, progress);
  }

  /** Creates a row for each token. */
  createTable(
    batch: FeatureBatch,
    names: readonly string[],
    allocateTable = allocateFeatureTable,
  ): FeatureTable {
    const stride = names.length;
    const table = allocateTable(names, batch.rowCount);
    const parsedNames = this.cache.getOrCompute(names, () => names.map(parseFeatureName));
    parsedNames.forEach(({ base, view }, first) => {
      const column = batch.writtenColumns.get(base);
      if (column) {
        const getFileMean = (row: number): number => this.getFileMean(base, batch, row);
        writeView(column, view, getFileMean, { values: table.values, first, stride });
      }
    });
    return table;
  }

  /** Creates a row for each token, and a sequence for each non-empty utterance. */
  createRows(batch: FeatureBatch, names: readonly string[]): FeatureRows {
    const { offsets, tokens, competitors } = batch;
    return {
      ...this.createTable(batch, names),
      offsets: offsets.filter((offset, index) => index === 0 || offset > offsets[index - 1]),
      words: this.getSpellings(tokens),
      competitors: this.getSpellings(competitors),
    };
  }

  private getSpellings(tokens: Int32Array): string[] {
    const { words } = this.context.vocabulary;
    const spellings: string[] = [];
    for (let index = 0; index < tokens.length; index++) {
      spellings.push(tokens[index] === ABSENT ? '' : words[tokens[index]]);
    }
    return spellings;
  }

  /** The mean of the feature `base` over the scope of `row`, a row of `batch`. */
  private getFileMean(base: string, batch: FeatureBatch, row: number): number {
    const scope = this.scopes[batch.first + findLastIndexAtMost(batch.offsets, row)];
    let means = this.scopeMeans.get(scope);
    if (!means) {
      const sample = sampleUtterances(this.scored.tokenized, scope.utterances);
      means = { sample, byFeature: new Map() };
      this.scopeMeans.set(scope, means);
    }
    if (!means.byFeature.has(base)) {
      means.byFeature.set(base, this.computeMean(base, means.sample, batch));
    }
    return means.byFeature.get(base)!;
  }

  /** Reads the utterances that `batch` contains from it, and extracts the others. */
  private computeMean(base: string, utterances: readonly number[], batch: FeatureBatch): number {
    let sum = 0;
    let count = 0;
    for (const utterance of utterances) {
      const isInBatch = utterance >= batch.first && utterance < batch.end;
      const { columns, offsets, first } = isInBatch ? batch : this.getSampledBatch(utterance);
      const values = columns
        .get(base)
        ?.subarray(offsets[utterance - first], offsets[utterance - first + 1]);
      for (const value of values ?? []) {
        sum += value || 0;
        count += Number(!Number.isNaN(value));
      }
    }
    return sum / count;
  }

  private getSampledBatch(utterance: number): FeatureBatch {
    const batch = this.getBatch(utterance);
    this.sampledBatches.set(utterance, batch);
    return batch;
  }

  private extractBatch(first: number, end: number, progress = NO_PROGRESS): FeatureBatch {
    const batch = new FeatureBatch(this.scored.tokenized, first, end);
    for (let utterance = first; utterance < end; utterance++) {
      progress.report('Extracting features', (utterance - first) / (end - first));
      batch.selectUtterance(utterance);
      for (const { write } of batch.getTokenCount(utterance) > 0 ? this.sources : []) {
        write(utterance, batch);
      }
    }
    return batch;
  }
}

/** Lists every feature that has a value in one of `batches`, with its views. */
export function listFeatureNames(batches: readonly FeatureBatch[]): string[] {
  return collectFeatureNames(batches, hasValue).flatMap(expandViews);
}
