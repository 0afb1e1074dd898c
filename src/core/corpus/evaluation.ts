import { Scorer } from '../alignment/scorer.ts';
import { catchInputError } from '../base/catchInputError.ts';
import type { FileSystem } from '../base/fileSystem.ts';
import { Lazy } from '../base/lazy.ts';
import { InputError, type Problem } from '../base/problem.ts';
import { NO_PROGRESS, type ProgressReporter } from '../base/progressReporter.ts';
import { ResultCache } from '../base/resultCache.ts';
import { selectBestWords } from '../inputs/pairing/selectWords.ts';
import { validateOverlap } from '../inputs/pairing/utteranceCoverage.ts';
import type { UtteranceSet } from '../inputs/pairing/utteranceSet.ts';
import { createPlan, type Plan, type PlanContents } from '../inputs/plan.ts';
import { resolveSettings, type Settings } from '../settings/settings.ts';
import { createTokenizer, detectDefaultUnit } from '../text/createTokenizer.ts';
import { resolveLanguage } from '../text/language/resolveLanguage.ts';
import type { Tokenizer } from '../text/tokenizer.ts';
import type { TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import type { Vocabulary } from '../transcript/vocabulary.ts';
import { combineReferences } from './combineReferences.ts';
import type { Corpus } from './corpus.ts';
import type { Ensemble } from './ensemble.ts';
import { EvaluatedSystem } from './evaluatedSystem.ts';

export interface EvaluationOptions {
  /** Chooses the members and the voting rule, which depend on the layers above this one. */
  readonly createEnsemble: (evaluation: Evaluation, previous?: Ensemble) => Ensemble | undefined;
  readonly progress?: ProgressReporter;
  /** The evaluation from before an edit. Only the utterances that differ are computed again. */
  readonly previous?: Evaluation;
  /** Set when N-best lists replace the systems' transcripts: the evaluation of those transcripts. */
  readonly original?: Evaluation;
}

/**
 * The systems of a plan, tokenized and aligned with its references, if it has any. Every result
 * derives from it, and is cached in it. It is immutable.
 */
export class Evaluation implements Corpus {
  readonly cache = new ResultCache();
  readonly plan: Plan;
  readonly settings: Settings;
  readonly fileSystem: FileSystem;
  readonly progress: ProgressReporter;
  readonly utteranceSet: UtteranceSet;
  /** They may contain alternation markup. */
  readonly references: readonly TokenizedTranscript[];
  /** Each system is aligned with this: the only reference, or the alternation of them all. */
  readonly reference: TokenizedTranscript | undefined;
  readonly systems: readonly EvaluatedSystem[];
  readonly scorer: Scorer;
  readonly tokenizer: Tokenizer;
  readonly original: Evaluation | undefined;
  private readonly createEnsemble: EvaluationOptions['createEnsemble'];
  private readonly languageProblems: readonly Problem[];
  private previousEnsemble: Ensemble | undefined;
  private readonly lazyEnsemble = new Lazy(() => this.buildEnsemble());
  private readonly lazyCorpus = new Lazy(() => this.buildCorpus());

  /** Throws an `InputError` if the files have no utterances in common. */
  constructor(plan: Plan, options: EvaluationOptions) {
    const { pairing } = plan;
    this.plan = plan;
    this.fileSystem = plan.fileSystem;
    this.utteranceSet = pairing.utteranceSet;
    this.progress = options.progress ?? NO_PROGRESS;
    this.original = options.original;
    this.createEnsemble = options.createEnsemble;
    const transcripts = [...plan.references, ...plan.systems.map(({ transcript }) => transcript)];
    const language = resolveLanguage(plan.settings, transcripts, this.fileSystem);
    this.languageProblems = language.problems;
    this.settings = resolveSettings(language.settings, () => detectDefaultUnit(transcripts[0]));
    const hasSameSettings =
      JSON.stringify(options.previous?.settings) === JSON.stringify(this.settings);
    this.tokenizer = createTokenizer(
      this.settings,
      this.fileSystem,
      hasSameSettings ? options.previous?.tokenizer : undefined,
    );
    const previous = options.previous?.tokenizer === this.tokenizer ? options.previous : undefined;
    this.scorer = new Scorer(this.settings, this.vocabulary, this.progress);
    this.previousEnsemble = previous?.lazyEnsemble.valueIfComputed ?? previous?.previousEnsemble;

    this.references = pairing.mappings.slice(0, plan.references.length).map((mapping) => {
      const selection = selectBestWords(mapping, this.utteranceSet.utteranceCount);
      return this.tokenizer.tokenize(selection, 'reference');
    });
    this.reference =
      this.references.length > 1 ? combineReferences(this.references) : this.references.at(0);
    const systemMappings = pairing.mappings.slice(plan.references.length);
    if (!this.reference) {
      validateOverlap(systemMappings, this.utteranceSet);
    }
    const { tokenizer, reference, scorer, progress, lazyEnsemble: ensemble } = this;
    const context = { plan, tokenizer, reference, scorer, progress, ensemble };
    this.systems = plan.systems.map((system, index) => {
      const previousSystem = previous?.systems.find(({ name }) => name === system.name);
      return new EvaluatedSystem(system, systemMappings[index], context, previousSystem);
    });
  }

  /**
   * The input of predictions: the systems under a segmentation of their own, because that of the
   * reference would leak into the features. `computeTokenMap` maps between the two. Systems that
   * cannot be paired without the reference keep its segmentation.
   */
  get corpus(): Corpus {
    return this.lazyCorpus.value;
  }

  /** The problems of the transcripts, of their pairing, and of the N-best lists that were read. */
  get problems(): readonly Problem[] {
    const referenceProblems = this.references.flatMap(({ transcript }) => transcript.problems);
    const systemProblems = this.systems.flatMap((system) => [
      ...system.getLoadedTranscripts().flatMap(({ problems }) => problems),
      ...system.coverage.problems,
    ]);
    return [
      ...this.languageProblems,
      ...this.tokenizer.problems,

      ...referenceProblems,
      ...systemProblems,
      ...(this.plan.problems ?? []),
    ];
  }

  get utteranceIds(): readonly string[] {
    return this.utteranceSet.utteranceIds;
  }

  get vocabulary(): Vocabulary {
    return this.tokenizer.vocabulary;
  }

  get ensemble(): Ensemble | undefined {
    return this.lazyEnsemble.value;
  }

  /** Returns the evaluation of a changed plan. It reuses the utterances that are the same. */
  derive(changes: Partial<PlanContents>, original?: Evaluation): Evaluation {
    const { settings, createEnsemble, progress } = this;
    const plan = createPlan({ ...this.plan, settings, ...changes });
    return new Evaluation(plan, { createEnsemble, progress, previous: this, original });
  }

  /** Returns the same systems without references, so that none of their utterances is excluded. */
  withoutReference(): Evaluation {
    return this.reference ? this.derive({ references: [] }) : this;
  }

  private buildCorpus(): Corpus {
    const corpus = catchInputError(() => this.withoutReference());
    return corpus instanceof InputError ? this : corpus;
  }

  private buildEnsemble(): Ensemble | undefined {
    const ensemble = this.createEnsemble(this, this.previousEnsemble);
    this.previousEnsemble = undefined;
    return ensemble;
  }
}
