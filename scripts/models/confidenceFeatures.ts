// The features of each stage of the built-in model. Those that would identify a corpus, such as
// utterance lengths and the scale of N-best scores, are left out: a model would learn that corpus's
// error rate from them, and fail on any other.
import { PRIOR_FEATURE } from '../../src/core/confidence/features/featureNames.ts';
import { BASELINE_INPUTS } from '../../src/core/confidence/model/baselineScores.ts';

/** Expands `zipf@,next` to the features `KIND.zipf` and `KIND.zipf@next`. */
function listFeatures(kind: string, specifications: string): string[] {
  return specifications.split(/\s+/).flatMap((specification) => {
    const [name, views = ''] = specification.split('@');
    return views.split(',').map((view) => `${kind}.${name}${view && `@${view}`}`);
  });
}

const CORE_FEATURES = [
  PRIOR_FEATURE,
  ...listFeatures('text', 'letters digits@,previous,next inDictionary repeated fromStart fromEnd'),
  ...listFeatures(
    'language',
    `zipf@,previous,next filler unspaced fit@,next loop repeats capital wordPart variantZipf
    nonWord numberWord@,previous,next joinedZipf@,previous`,
  ),
];

export const WORD_FEATURES = [
  ...CORE_FEATURES,
  ...listFeatures('text', 'apostrophe letters@previous,next'),
  ...listFeatures(
    'language',
    `zipf@near,wide logProbability@,next fit@previous,secondNext,near,wide capital@previous,next
    punctuation@,previous repeats@next,near,wide nonWord@previous,next,near,wide`,
  ),
  ...listFeatures('times', 'duration perPhone@,previous,next,near,wide pauseBefore pauseAfter'),
  ...listFeatures(
    'decoder',
    `fineLogOdds@,previous,next,secondPrevious,secondNext,near,middle,wide
    confidence@near,middle,wide`,
  ),
  ...listFeatures('segments', 'logProbability noSpeech compression fromStart fromEnd rate'),
];

export const RECOGNIZER_FEATURES = [
  ...WORD_FEATURES,
  ...listFeatures('recognizer', 'whisper deepgram elevenlabs'),
];

const VOTE_FEATURES = `entropy distinct omitted rivalWeight gapBefore gapAfter rivalSpelling
  rivalSound rivalLength rivalContains rivalDigits rivalZipf rivalLogProbability rivalFit`;

export const ALTERNATIVE_FEATURES = [
  ...CORE_FEATURES,
  ...listFeatures('decoder', 'fineLogOdds'),
  ...listFeatures(
    'nbest',
    `share@,previous,next,near,wide,file shareByRank firstDissent ${VOTE_FEATURES}`,
  ),
  ...listFeatures(
    'scores',
    'posterior@near,wide,file logOdds margin@,previous,next relativeMargin perWord@relative',
  ),
  ...listFeatures(
    'lattice',
    `latticeWordPosterior@,previous,next latticePosterior latticeRivalPosterior latticeMargin
    latticePosteriorEntropy@,previous,next,near,wide`,
  ),
];

export const SYSTEM_FEATURES = [
  ...CORE_FEATURES,
  ...listFeatures('text', 'apostrophe'),
  ...listFeatures('language', 'filler@previous,next punctuation@,previous fit@near repeats@near'),
  ...listFeatures('recognizer', 'whisper'),
  ...listFeatures('decoder', 'fineLogOdds confidence@wide'),
  ...listFeatures('scores', 'logOdds'),
  ...listFeatures(
    'systems',
    `share@,previous,next,near,wide,file shareOfClose shareOfDistant for against closest farthest
    usage rivalUsage rivalCount omitted@previous,next rivalContains@previous,next
    rivalDigits@previous,next gapAfter@near,wide distinct@near rivalWeight@file ${VOTE_FEATURES}`,
  ),
  ...listFeatures('doubts', 'for@,wide against@,wide'),
];

/** For the classifier of error kinds. */
export const KIND_FEATURES = [
  ...CORE_FEATURES,
  ...listFeatures('text', 'apostrophe'),
  ...listFeatures('times', 'perPhone'),
  ...listFeatures('nbest', VOTE_FEATURES),
  ...listFeatures('systems', `share rivalDigits@previous,next ${VOTE_FEATURES}`),
];

export const ALL_FEATURES = [
  ...new Set([
    ...BASELINE_INPUTS,
    ...RECOGNIZER_FEATURES,
    ...ALTERNATIVE_FEATURES,
    ...SYSTEM_FEATURES,
    ...KIND_FEATURES,
  ]),
];
