import {
  createAgreementConfidence,
  getDecoderConfidence,
  createNbestConfidence,
  type WordConfidence,
} from './wordConfidence.ts';
import type { CorpusSystem } from './corpus.ts';
import type { Ensemble } from './ensemble.ts';
import { listJoinedSides, realignOverlaps } from './overlaps/realignOverlaps.ts';
import type { Alignment } from '../alignment/alignment.ts';
import { alignTranscripts } from '../alignment/alignTranscripts.ts';
import { computeCoverage, type Coverage } from '../inputs/pairing/utteranceCoverage.ts';
import type { UtteranceMapping } from '../inputs/pairing/utteranceSet.ts';
import type { Plan } from '../inputs/plan.ts';
import { selectBestWords, selectAlternatives } from '../inputs/pairing/selectWords.ts';
import type { Scorer } from '../alignment/scorer.ts';
import { hasMarkup, withFirstBranches } from '../text/alternations.ts';
import type { Tokenizer } from '../text/tokenizer.ts';
import { findPreviousIndices, type PreviousResult } from '../transcript/previousResult.ts';
import type { ProgressReporter } from '../base/progressReporter.ts';
import type { System } from '../transcript/system.ts';
import type { WordSelection, TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { Lazy } from '../base/lazy.ts';

/** The dependencies that a system receives from its evaluation. */
export interface SystemContext {
  readonly plan: Plan;
  readonly tokenizer: Tokenizer;
  readonly reference: TokenizedTranscript | undefined;
  readonly scorer: Scorer;
  readonly progress: ProgressReporter;
  readonly ensemble: Lazy<Ensemble | undefined>;
}

/** One system within an evaluation. Each result is computed when it is first read. */
export class EvaluatedSystem implements CorpusSystem {
  readonly name: string;
  readonly transcript: Transcript;
  /** The 1-best hypothesis of each utterance. Of an alternation, only the best-matching branch. */
  readonly tokenized: TokenizedTranscript;
  readonly coverage: Coverage;
  private readonly tokenizedWithAllBranches: TokenizedTranscript;
  private previousAlignment: PreviousResult<Alignment> | undefined;
  private readonly lazyAlignment = new Lazy(() => this.computeAlignment());
  private readonly lazyNbest = new Lazy(() => this.readNbest());
  private readonly lazyConfidence = new Lazy(() => this.selectConfidence());
  readonly system: System;
  private readonly mapping: UtteranceMapping;
  private readonly context: SystemContext;

  constructor(
    system: System,
    mapping: UtteranceMapping,
    context: SystemContext,
    previous?: EvaluatedSystem,
  ) {
    this.system = system;
    this.mapping = mapping;
    this.context = context;
    const { utteranceSet } = context.plan.pairing;
    this.name = system.name;
    this.transcript = mapping.transcript;
    const allBranches = context.tokenizer.tokenize(
      selectBestWords(mapping, utteranceSet.utteranceCount),
    );
    this.tokenizedWithAllBranches = allBranches;
    this.coverage = computeCoverage(
      mapping,
      allBranches,
      utteranceSet,
      context.reference !== undefined,
    );
    this.previousAlignment = previous?.getLatestAlignment();
    const dependsOnAlignment =
      listJoinedSides(context.plan, this.transcript).length > 0 || hasMarkup(allBranches.tokens);
    this.tokenized = dependsOnAlignment
      ? (this.alignment?.hypothesis ?? withFirstBranches(allBranches))
      : allBranches;
  }

  /** Undefined without a reference. */
  get alignment(): Alignment | undefined {
    return this.lazyAlignment.value;
  }

  get nbest(): readonly TokenizedTranscript[] {
    return this.lazyNbest.value;
  }

  get confidence(): WordConfidence | undefined {
    return this.lazyConfidence.value;
  }

  /** Returns the system's transcript, and its sidecar N-best list if that has been read. */
  getLoadedTranscripts(): Transcript[] {
    const listTranscript = this.lazyNbest.valueIfComputed?.[0]?.transcript ?? this.transcript;
    return listTranscript === this.transcript
      ? [listTranscript]
      : [this.transcript, listTranscript];
  }

  private tokenizeSelection(selection: WordSelection): TokenizedTranscript {
    return withFirstBranches(this.context.tokenizer.tokenize(selection));
  }

  private getLatestAlignment(): PreviousResult<Alignment> | undefined {
    const result = this.lazyAlignment.valueIfComputed;
    const { utteranceIds } = this.context.plan.pairing.utteranceSet;
    return result ? { utteranceIds, result } : this.previousAlignment;
  }

  private computeAlignment(): Alignment | undefined {
    const { reference, scorer, progress, plan } = this.context;
    const previous = this.previousAlignment && {
      alignment: this.previousAlignment.result,
      indices: findPreviousIndices(
        plan.pairing.utteranceSet.utteranceIds,
        this.previousAlignment.utteranceIds,
      ),
    };
    let alignment =
      reference &&
      alignTranscripts(reference, this.tokenizedWithAllBranches, { scorer, progress, previous });
    this.previousAlignment = undefined;
    for (const side of listJoinedSides(plan, this.transcript)) {
      alignment = realignOverlaps(alignment!, side, scorer);
    }
    return alignment;
  }

  private readNbest(): TokenizedTranscript[] {
    const { pairing } = this.context.plan;
    const utteranceCount = pairing.utteranceSet.utteranceCount;
    const isListFile = this.transcript.entries.list !== undefined;
    const sidecarList = isListFile ? undefined : this.system.loadNbest();
    const mapping = isListFile ? this.mapping : sidecarList && pairing.mapEvidence(sidecarList);
    if (!mapping?.utterances.some((utterance) => utterance >= 0)) {
      return [];
    }
    const best = isListFile
      ? this.tokenized
      : this.tokenizeSelection(selectBestWords(mapping, utteranceCount));
    return [
      best,
      ...selectAlternatives(mapping, utteranceCount).map((selection) =>
        this.tokenizeSelection(selection),
      ),
    ];
  }

  private selectConfidence(): WordConfidence | undefined {
    const decoderScores = getDecoderConfidence(this.tokenized);
    if (decoderScores) {
      return decoderScores;
    }
    if (this.nbest.length > 1) {
      return createNbestConfidence(this.tokenized, this.nbest);
    }
    const ensemble = this.context.ensemble.value;
    return ensemble && createAgreementConfidence(this.tokenized, ensemble);
  }
}
