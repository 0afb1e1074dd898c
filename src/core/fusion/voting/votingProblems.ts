import { readModelKind } from '../../learning/modelFile.ts';
import type { Ensemble } from '../../corpus/ensemble.ts';
import type { Settings } from '../../settings/settings.ts';
import type { Problem } from '../../base/problem.ts';
import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import { getVoterConfidences } from './voterConfidences.ts';

/** Returns warnings about incomplete inputs and about settings that have no effect. */
export function findVotingProblems(corpus: Corpus, ensemble: Ensemble, isTuned = false): Problem[] {
  return [
    ...checkMostlyEmptySystems(corpus),
    ...checkUnusedModel(corpus),
    ...(isTuned || ensemble.inputs.voting.alpha < 1
      ? checkMissingConfidences(corpus, ensemble)
      : []),
    ...(isTuned ? [] : checkUnusedSettings(corpus.settings)),
  ];
}

function createWarning(message: string, file?: string): Problem {
  return { severity: 'warning', file, message };
}

function checkMostlyEmptySystems({ systems, utteranceIds }: Corpus): Problem[] {
  const hasTokens = ({ offsets }: TokenizedTranscript, utterance: number): boolean =>
    offsets[utterance + 1] > offsets[utterance];
  const nonEmptyUtterances = [...utteranceIds.keys()].filter((utterance) =>
    systems.some(({ tokenized }) => hasTokens(tokenized, utterance)),
  );
  return systems.flatMap(({ tokenized, transcript }) => {
    const emptyCount = nonEmptyUtterances.filter(
      (utterance) => !hasTokens(tokenized, utterance),
    ).length;
    const message =
      `lacks most of the corpus: it has no words in ${emptyCount} of ${nonEmptyUtterances.length} utterances, ` +
      'and votes for silence there. Is it complete, and of the same test set?';
    return 2 * emptyCount > nonEmptyUtterances.length
      ? [createWarning(message, transcript.path)]
      : [];
  });
}

function checkMissingConfidences(corpus: Corpus, ensemble: Ensemble): Problem[] {
  const { voteConfidence = 'decoder' } = corpus.settings;
  if (voteConfidence === 'oracle') {
    return [];
  }
  const confidences = getVoterConfidences(corpus)[voteConfidence];
  const topRankedMembers = ensemble.members.filter(({ rank }) => rank === 0);
  const membersWithoutConfidences = topRankedMembers.filter(
    (member) => !confidences.getTokenConfidences(member),
  );
  if (membersWithoutConfidences.length === topRankedMembers.length) {
    return [
      createWarning(
        'No system has confidences, so only the votes count. "--vote-confidence model" predicts them.',
      ),
    ];
  }
  const message = "has no confidences, so its words vote with the mean of the other systems'.";
  return membersWithoutConfidences.map(({ tokenized }) =>
    createWarning(message, tokenized.transcript.path),
  );
}

function checkUnusedModel({ settings: { fusionModel, method }, fileSystem }: Corpus): Problem[] {
  const isUnused =
    fusionModel !== undefined &&
    method !== 'auto' &&
    readModelKind(fileSystem.readText(fusionModel), fusionModel) !== 'rescoring';
  return isUnused
    ? [createWarning(`is not used by the method ${method}, only by auto.`, fusionModel)]
    : [];
}

function checkUnusedSettings(settings: Settings): Problem[] {
  const { method, alpha = 1, nullConfidence, voteConfidence, weights } = settings;
  if (settings.adapt && method !== 'auto') {
    return [createWarning(`--adapt has no effect on the method ${method}, only on auto.`)];
  }
  const hasConfidenceSettings = nullConfidence !== undefined || voteConfidence !== undefined;
  if (method === 'auto' && (alpha < 1 || hasConfidenceSettings || weights)) {
    return [
      createWarning(
        'The method auto weighs the systems itself. Alpha, weights and the choice of confidences have no effect.',
      ),
    ];
  }
  if (method === 'frequency' && (alpha < 1 || hasConfidenceSettings)) {
    return [
      createWarning(
        'The method frequency only counts votes. For confidences to count, use the method average.',
      ),
    ];
  }
  return alpha === 1 && hasConfidenceSettings
    ? [
        createWarning(
          'Confidences play no part while alpha is 1. Give a lower --alpha, or find one with --tune.',
        ),
      ]
    : [];
}
