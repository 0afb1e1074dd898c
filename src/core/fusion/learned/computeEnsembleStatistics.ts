import {
  getDecoderConfidence,
  computeEntryPosteriors,
  createNbestConfidence,
  type WordConfidence,
} from '../../corpus/wordConfidence.ts';
import type { Ensemble, Member } from '../../corpus/ensemble.ts';
import { EnsembleStatistics } from './ensembleStatistics.ts';
import type { SourceOutput, Voter } from './outputWeights.ts';
import { ABSENT, getTokens } from '../../transcript/tokenizedTranscript.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import { getTranscribers, hasTranscribers, listSystemNames } from './hypothesisSources.ts';
import { getVerifierConfidence } from '../../evidence/verifier/verifierFeatures.ts';

/** Placeholder for a system that has no column in an utterance's network. */
const ABSENT_VOTER: Voter = { column: ABSENT, tokens: new Int32Array(0), rank: 0, posterior: NaN };

/**
 * Groups the ensemble's hypotheses by source and estimates their reliability from agreement. Never
 * reads the reference.
 */
export function computeEnsembleStatistics(
  corpus: Corpus,
  ensemble: Ensemble,
  areTranscribers = hasTranscribers(corpus),
): EnsembleStatistics {
  const { utteranceIds, progress } = ensemble.inputs;
  const confidences = new Map(
    ensemble.members.map((member) => [member, findMemberConfidence(corpus, ensemble, member)]),
  );
  const systemIndices = [...new Set(ensemble.members.map(({ system }) => system))];
  const names = corpus.systems.map((system) => listSystemNames(system, areTranscribers));
  const outputs = utteranceIds.map((_, utterance) => {
    progress.report('Collecting hypotheses', utterance / utteranceIds.length);
    const members = ensemble.getVoters(utterance);
    const createVoter = (member: Member, rank: number, posterior = NaN): Voter => {
      const confidence = confidences.get(member);
      let values: Float64Array | undefined;
      return {
        column: members.indexOf(member),
        tokens: getTokens(member.tokenized, utterance),
        rank,
        posterior,
        confidences: confidence && (() => (values ??= confidence.getConfidences(utterance))),
      };
    };
    const sourceOutputs: SourceOutput[] = [];
    const addOutput = (source: string, isTranscriber: boolean, voters: Voter[]): void => {
      sourceOutputs.push({
        source,
        isTranscriber,
        voters: voters.length > 0 ? voters : [ABSENT_VOTER],
      });
    };
    for (const index of systemIndices) {
      const system = corpus.systems[index];
      const systemMembers = members.filter((member) => member.system === index);
      const transcribers = getTranscribers(system);
      const getTranscriber = ({ tokenized }: Member): string =>
        transcribers?.[tokenized.entries[utterance]] ?? system.name;
      if (!transcribers) {
        const posteriors =
          systemMembers.length > 1 ? computeListPosteriors(systemMembers, utterance) : undefined;
        addOutput(
          system.name,
          false,
          systemMembers.map((member, rank) => createVoter(member, rank, posteriors?.[rank])),
        );
      } else if (areTranscribers) {
        systemMembers.forEach((member) =>
          addOutput(getTranscriber(member), true, [createVoter(member, 0)]),
        );
      } else {
        for (const source of names[index]) {
          const sourceMembers = systemMembers.filter((member) => getTranscriber(member) === source);
          addOutput(
            source,
            false,
            sourceMembers.map((member, rank) => createVoter(member, rank)),
          );
        }
      }
    }
    return sourceOutputs;
  });
  return new EnsembleStatistics(outputs, corpus, ensemble);
}

/** Undefined for a list without scores. */
function computeListPosteriors(list: readonly Member[], utterance: number): number[] | undefined {
  const tokenizedTranscripts = list.map(({ tokenized }) => tokenized);
  const isScored = tokenizedTranscripts.every(
    ({ transcript, entries }) =>
      entries[utterance] !== ABSENT &&
      Number.isFinite(transcript.entries.list?.logScores?.[entries[utterance]]),
  );
  return isScored ? computeEntryPosteriors(tokenizedTranscripts, utterance) : undefined;
}

/**
 * Returns the decoder's confidence, or else that from an N-best list whose entries are not members.
 */
function findMemberConfidence(
  corpus: Corpus,
  ensemble: Ensemble,
  { system, tokenized }: Member,
): WordConfidence | undefined {
  const confidence = getDecoderConfidence(tokenized) ?? getVerifierConfidence(corpus, tokenized);
  const votesAsList = ensemble.members.filter((member) => member.system === system).length > 1;
  if (confidence || votesAsList || getTranscribers(corpus.systems[system])) {
    return confidence;
  }
  const { nbest } = corpus.systems[system];
  return nbest.length > 1 ? createNbestConfidence(tokenized, nbest) : undefined;
}
