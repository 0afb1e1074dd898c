import { getDecoderConfidence, createNbestConfidence } from '../../corpus/wordConfidence.ts';
import { computeAudioFeatures } from '../../evidence/audioFeatures.ts';
import type { ConditionMixtures } from '../../evidence/conditionMixtures.ts';
import { computeDurationFeatures } from '../../evidence/durationFeatures.ts';
import type { EvidenceContext } from '../../evidence/evidenceContext.ts';
import type { EvidenceTable } from '../../evidence/evidenceTable.ts';
import { computeLatticeFeatures } from '../../evidence/latticeFeatures.ts';
import { computeMixtureFeatures } from '../../evidence/mixtureFeatures.ts';
import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';
import type { FeatureWriter } from './featureBatch.ts';
import { PEER_LATTICE_FEATURES, type EvidenceKind } from './featureNames.ts';
import {
  getFeatureScopes,
  sampleUtterances,
  type FeatureScope,
  type ScopeUnit,
} from './featureScope.ts';
import { createLanguageFeatureWriter, createWrittenFormFeatureWriter } from './languageFeatures.ts';
import { createNbestFeatureWriter } from './nbestFeatures.ts';
import { createSystemFeatureWriter, type OtherSystem } from './systemFeatures.ts';
import { createTableFeatureWriter } from './tableFeatures.ts';
import {
  createDecoderFeatureWriter,
  createRecognizerFeatureWriter,
  createSegmentFeatureWriter,
  createTextFeatureWriter,
  createTimeFeatureWriter,
} from './transcriptFeatures.ts';
import type { WordStatistics } from './wordStatistics.ts';
import { computeVerifierFeatures } from '../../evidence/verifier/verifierFeatures.ts';

export interface FeatureSystem {
  readonly name: string;
  readonly tokenized: TokenizedTranscript;
  readonly nbest: readonly TokenizedTranscript[];
}

/** An `Evaluation` without the reference. */
export interface FeatureContext extends EvidenceContext {
  readonly vocabulary: Vocabulary;
  readonly systems: readonly FeatureSystem[];
}

/** The hypothesis to score, and the evidence to use. */
export interface ScoringInput {
  readonly system: FeatureSystem;
  /** The system's 1-best hypothesis, or one rank of its N-best lists. */
  readonly tokenized: TokenizedTranscript;
  readonly others: readonly FeatureSystem[];
  /** The only kinds of evidence to read. The default is all that are available. */
  readonly evidence?: readonly EvidenceKind[];
  readonly mixtures?: ConditionMixtures;
  /** Defaults to `file`. */
  readonly scopeUnit?: ScopeUnit;
  /** If `mergeSegments` changed the utterances: the hypotheses as the corpus has them. */
  readonly unmerged?: ScoringInput;
}

export interface FeatureSource {
  readonly write: FeatureWriter;
  readonly files: readonly string[];
}

export function createFeatureSources(
  context: FeatureContext,
  scored: ScoringInput,
): FeatureSource[] {
  const { system, tokenized, evidence, mixtures } = scored;
  const sources: FeatureSource[] = [];
  const isRequested = (kind: EvidenceKind): boolean => evidence?.includes(kind) ?? true;
  const addSource = (write: FeatureWriter | undefined, files: readonly string[] = []): void => {
    context.progress.report('Gathering evidence', 0);
    sources.push(...(write ? [{ write, files }] : []));
  };
  const addTables = (
    kind: EvidenceKind,
    readTables: () => (EvidenceTable | undefined)[],
    requestedNames?: string[],
  ): void => {
    const tables = isRequested(kind) ? readTables().filter((table) => table !== undefined) : [];
    if (tables.length > 0) {
      addSource(
        createTableFeatureWriter(kind, tokenized, tables, requestedNames),
        tables.flatMap(({ files }) => files),
      );
    }
  };
  context.progress.report('Gathering evidence', 0);
  const scopes = getFeatureScopes(context, system.tokenized, scored.scopeUnit);
  const getStatistics = (utterance: number): WordStatistics => scopes[utterance].statistics.value;
  const addScopedSource = (createWriter: ScopedWriterFactory, files?: readonly string[]): void =>
    addSource(createScopedWriter(scopes, createWriter), files);

  if (isRequested('text')) {
    addScopedSource((statistics) => createTextFeatureWriter(tokenized, statistics));
  }
  if (isRequested('language')) {
    addScopedSource((statistics) => createLanguageFeatureWriter(tokenized, statistics));
    addSource(createWrittenFormFeatureWriter(tokenized));
  }
  addSource(isRequested('recognizer') ? createRecognizerFeatureWriter(tokenized) : undefined);
  addSource(isRequested('times') ? createTimeFeatureWriter(tokenized, getStatistics) : undefined);
  addSource(isRequested('decoder') ? createDecoderFeatureWriter(tokenized) : undefined);
  addSource(isRequested('segments') ? createSegmentFeatureWriter(tokenized) : undefined);
  if (isRequested('nbest') && getRankedList(system).length > 1) {
    addScopedSource(
      (statistics) => createNbestFeatureWriter(tokenized, system.nbest, statistics),
      createNbestConfidence(tokenized, system.nbest).files,
    );
  }
  const otherSystems = isRequested('systems') ? getOtherSystems(scored, isRequested('doubts')) : [];
  if (otherSystems.length > 0) {
    const files = otherSystems.flatMap((other) => [
      other.tokenized.transcript.path,
      ...(other.confidence?.files ?? []),
    ]);
    addScopedSource((statistics, { utterances }) => {
      const sample = sampleUtterances(tokenized, utterances);
      return createSystemFeatureWriter(tokenized, otherSystems, statistics, { utterances, sample });
    }, files);
  }
  // The entries of an N-best list share most of their computation, so all are requested at once.
  const unmerged = scored.unmerged ?? scored;
  const hypotheses = tokenized === system.tokenized ? [unmerged.tokenized] : system.nbest;
  const selectCurrent = (tables: (EvidenceTable | undefined)[]): (EvidenceTable | undefined)[] => [
    tables[hypotheses.indexOf(unmerged.tokenized)],
  ];
  addTables('lattice', () => selectCurrent(computeLatticeFeatures(context, hypotheses)));
  addTables(
    'peers',
    () =>
      unmerged.others.flatMap((other) =>
        selectCurrent(computeLatticeFeatures(context, hypotheses, other.tokenized)),
      ),
    PEER_LATTICE_FEATURES,
  );
  // Mixtures come first, so that the audio is analysed once, with the cepstra that they need.
  const mixtureTables =
    mixtures && isRequested('mixtures')
      ? selectCurrent(computeMixtureFeatures(context, hypotheses, mixtures))
      : [];
  addTables('audio', () => selectCurrent(computeAudioFeatures(context, hypotheses)));
  addTables('verifier', () => [computeVerifierFeatures(context, unmerged.tokenized)]);
  addTables('phones', () => selectCurrent(computeDurationFeatures(context, hypotheses)));
  addTables('mixtures', () => mixtureTables);
  return sources;
}

type ScopedWriterFactory = (statistics: WordStatistics, scope: FeatureScope) => FeatureWriter;

/** Retains only the latest scope's writer, because a directory may have thousands of files. */
function createScopedWriter(
  scopes: readonly FeatureScope[],
  createWriter: ScopedWriterFactory,
): FeatureWriter {
  let latest: { scope: FeatureScope; write: FeatureWriter } | undefined;
  return (utterance, batch) => {
    const scope = scopes[utterance];
    if (latest?.scope !== scope) {
      latest = { scope, write: createWriter(scope.statistics.value, scope) };
    }
    latest.write(utterance, batch);
  };
}

/** A table of several transcribers' outputs is unranked: each transcriber counts as a system. */
function isTranscriberTable({ tokenized }: FeatureSystem): boolean {
  return tokenized.transcript.entries.list?.transcribers !== undefined;
}

function getRankedList(system: FeatureSystem): readonly TokenizedTranscript[] {
  return isTranscriberTable(system) ? [] : system.nbest;
}

function getOtherSystems(
  { system, tokenized, others }: ScoringInput,
  includeConfidences: boolean,
): OtherSystem[] {
  const toOtherSystem = (other: FeatureSystem): OtherSystem => {
    if (!includeConfidences) {
      return { tokenized: other.tokenized };
    }
    const confidence = getDecoderConfidence(other.tokenized);
    const hasList = !confidence && other.nbest.length > 1;
    return {
      tokenized: other.tokenized,
      confidence: hasList ? createNbestConfidence(other.tokenized, other.nbest) : confidence,
    };
  };
  const transcriberOutputs = [system, ...others]
    .filter(isTranscriberTable)
    .flatMap(({ nbest }) => nbest);
  return [
    ...others.filter((other) => !isTranscriberTable(other)).map(toOtherSystem),
    ...transcriberOutputs
      .filter((output) => output !== tokenized)
      .map((output) => ({ tokenized: output })),
  ];
}
