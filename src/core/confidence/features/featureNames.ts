import { AUDIO_FEATURES } from '../../evidence/audioFeatures.ts';
import { DURATION_FEATURES } from '../../evidence/durationFeatures.ts';
import { LATTICE_FEATURES } from '../../evidence/latticeWordFeatures.ts';
import { VERIFIER_FEATURES } from '../../evidence/verifier/verifierFeatures.ts';

// A feature is named `kind.name` or `kind.name@view`. Stored models use these names.

export const EVIDENCE_NAMES = {
  text: 'words',
  language: 'words',
  recognizer: 'the kind of recogniser',
  times: 'word times',
  decoder: "the decoder's confidences",
  segments: "Whisper's segment scores",
  nbest: 'N-best lists',
  scores: 'N-best scores',
  systems: 'other systems',
  witness: 'other systems',
  doubts: "other systems' confidences or N-best lists",
  lattice: 'lattices',
  peers: "other systems' lattices",
  audio: 'audio (--audio)',
  mixtures: 'audio (--audio)',
  phones: 'phone durations',
  verifier: 'the verifier (--verifier)',
  memory: 'the training data',
  prior: 'the built-in model',
} as const;
export type EvidenceKind = keyof typeof EVIDENCE_NAMES;
export const EVIDENCE_KINDS = Object.keys(EVIDENCE_NAMES) as EvidenceKind[];

/** The log-odds that the word is wrong, according to the stages applied so far. */
export const PRIOR_FEATURE = 'prior.logOdds';

/** The recogniser families that the built-in model was trained on, with their display names. */
export const RECOGNIZER_NAMES: Readonly<Record<string, string>> = {
  whisper: 'Whisper',
  deepgram: 'Deepgram',
  elevenlabs: 'ElevenLabs',
};

const VIEW_NAMES = {
  previous: 'previous word',
  next: 'next word',
  secondPrevious: 'words nearby',
  secondNext: 'words nearby',
  near: 'words nearby',
  middle: 'words nearby',
  wide: 'whole passage',
  file: 'whole file',
  relative: 'against the whole file',
} as const;
export type FeatureView = keyof typeof VIEW_NAMES;

const FEATURE_DESCRIPTIONS = new Map(
  Object.entries({
    'text.letters': 'length of the word',
    'text.digits': 'digits in the word',
    'text.apostrophe': 'apostrophe in the word',
    'text.inDictionary': 'being in the dictionary',
    'text.count': 'uses of the word in this file',
    'text.frequency': 'uses of the word in this file',
    'text.pairBefore': 'uses after the previous word in this file',
    'text.pairAfter': 'uses before the next word in this file',
    'text.repeated': 'repetition of a neighbour',
    'text.fromStart': 'distance from the start',
    'text.fromEnd': 'distance from the end',
    'text.utteranceLength': 'length of the utterance',
    'language.zipf': 'frequency of the word',
    'language.variantZipf': 'frequency of other forms of the word',
    'language.joinedZipf': 'frequency of its compound with the next word',
    'language.nonWord': 'being a known word',
    'language.numberWord': 'spelled-out number',
    'language.filler': 'hesitation',
    'language.unspaced': 'script',
    'language.logProbability': 'fit after the previous words',
    'language.fit': 'fit after the previous words',
    'language.loop': 'repetition loop',
    'language.repeats': 'repetition of a phrase',
    'language.capital': 'capital letter',
    'language.punctuation': 'punctuation',
    'language.wordPart': 'part of a written word',
    [PRIOR_FEATURE]: 'the built-in model',
    ...Object.fromEntries(
      Object.keys(RECOGNIZER_NAMES).map((name) => [`recognizer.${name}`, 'kind of recogniser']),
    ),
    ...Object.fromEntries(
      VERIFIER_FEATURES.map((name) => [`verifier.${name}`, 'match with the audio']),
    ),
    'times.duration': 'duration',
    'times.perPhone': 'duration per phone',
    'times.pauseBefore': 'pause before',
    'times.pauseAfter': 'pause after',
    'decoder.confidence': 'decoder confidence',
    'decoder.logOdds': 'decoder confidence',
    'decoder.fineLogOdds': 'decoder confidence',
    'segments.fromStart': 'distance from the start of the segment',
    'segments.fromEnd': 'distance from the end of the segment',
    'segments.rate': "segment's speaking rate",
    'segments.logProbability': "segment's mean log probability",
    'segments.noSpeech': "segment's probability of no speech",
    'segments.compression': "segment's compression ratio",
    'nbest.share': 'agreement within the N-best list',
    'nbest.shareByRank': 'agreement within the N-best list',
    'nbest.size': 'length of the N-best list',
    'nbest.firstDissent': 'rank of the first N-best entry that differs',
    'scores.posterior': 'N-best posterior',
    'scores.logOdds': 'N-best posterior',
    'scores.margin': 'lead over the best N-best entry that differs',
    'scores.relativeMargin': 'lead over the best N-best entry that differs',
    'scores.spread': 'spread of the N-best scores',
    'scores.bestEntry': 'posterior of the best N-best entry',
    'scores.total': 'score of the best N-best entry',
    'scores.perWord': 'score per word of the best N-best entry',
    'systems.share': 'agreement of the other systems',
    'systems.shareOfClose': 'agreement of the most similar systems',
    'systems.shareOfDistant': 'agreement of the least similar systems',
    'systems.for': 'agreement of the other systems',
    'systems.against': 'agreement of the other systems',
    'systems.closest': 'how often the systems differ in this file',
    'systems.farthest': 'how often the systems differ in this file',
    'systems.usage': "other systems' use of the word in this file",
    'systems.rivalUsage': "other systems' use of the rival in this file",
    'doubts.for': 'confidence of the systems that agree',
    'doubts.against': 'confidence of the systems that differ',
    'memory.word': "this word's errors in training",
    'memory.wordCount': "this word's uses in training",
    'memory.oov': "this word's standing for unknown words in training",
    'memory.pairBefore': 'errors after the previous word in training',
    'memory.pairAfter': 'errors before the next word in training',
    'memory.confusion': 'errors against the same rival in training',
    'memory.confusionCount': 'meetings with the same rival in training',
    'memory.rival': 'errors of words with this rival in training',
    'memory.votes': 'errors under the same votes in training',
    'memory.wordVotes': "this word's errors under the same votes in training",
    'memory.context': 'errors among the same rivals in training',
    'memory.said': 'frequency in the training references',
    'memory.saidAfter': 'fit after the previous word in the training references',
    'memory.saidBefore': 'fit before the next word in the training references',
    'memory.saidBetween': 'fit between its neighbours in the training references',
    'memory.rivalSaid': "the rival's frequency in the training references",
    'memory.rivalFit': "the rival's fit in the training references",
    'memory.duration': 'duration against the usual for this word',
    'memory.acoustics': 'acoustic score against the usual for this word',
  }),
);

/** These features exist both for the N-best list and for the other systems. */
const VOTE_FEATURE_DESCRIPTIONS = new Map(
  Object.entries({
    entropy: 'division',
    distinct: 'number of rival words',
    omitted: 'votes for no word',
    rivalWeight: 'votes for the strongest rival',
    gapBefore: 'further words before it',
    gapAfter: 'further words after it',
    rivalSpelling: "likeness of the rival's spelling",
    rivalSound: "likeness of the rival's sound",
    rivalLength: "the rival's length",
    rivalContains: "likeness of the rival's spelling",
    rivalDigits: 'digits in the rival',
    rivalInDictionary: "the rival's being in the dictionary",
    rivalCount: 'uses of the rival in this file',
    rivalZipf: 'frequency of the rival',
    rivalLogProbability: "the rival's fit with its neighbours",
    rivalFit: "the rival's fit with its neighbours",
  }),
);

export const PEER_LATTICE_FEATURES = [
  'latticeWordPosterior',
  'latticePosteriorEntropy',
  'latticeMargin',
  'latticeAcousticScore',
];

/** The extracted features whose names do not depend on the input. */
const FIXED_FEATURES = new Set([
  ...[...FEATURE_DESCRIPTIONS.keys()].filter((name) => getEvidenceKind(name) !== 'memory'),
  ...[...VOTE_FEATURE_DESCRIPTIONS.keys()].flatMap((name) => [`nbest.${name}`, `systems.${name}`]),
  ...LATTICE_FEATURES.map((name) => `lattice.${name}`),
  ...PEER_LATTICE_FEATURES.map((name) => `peers.${name}`),
  ...AUDIO_FEATURES.map((name) => `audio.${name}`),
  ...DURATION_FEATURES.map((name) => `phones.${name}`),
]);
/** The features of each other system, and of each value of each condition. */
const VARIABLE_FEATURE_PATTERN =
  /^(witness\.\d+(\.omits)?|mixtures\..+=.*:(word|utterance|pauses))$/;

export function isKnownFeature(feature: string): boolean {
  const { base, view } = parseFeatureName(feature);
  const isKnownView = view === undefined || Object.hasOwn(VIEW_NAMES, view);
  return isKnownView && (FIXED_FEATURES.has(base) || VARIABLE_FEATURE_PATTERN.test(base));
}

export function getEvidenceKind(feature: string): EvidenceKind {
  return feature.slice(0, feature.indexOf('.')) as EvidenceKind;
}

export function parseFeatureName(feature: string): { base: string; view: FeatureView | undefined } {
  const [base, view] = feature.split('@');
  return { base, view: view as FeatureView | undefined };
}

/**
 * Returns the display name. Features that measure one quantity in several ways share a description.
 */
export function describeFeature(feature: string, otherSystemNames: readonly string[]): string {
  const { base, view } = parseFeatureName(feature);
  const description = FEATURE_DESCRIPTIONS.get(base) ?? describeByKind(base, otherSystemNames);
  return view ? `${description} (${VIEW_NAMES[view]})` : description;
}

function describeByKind(base: string, otherSystemNames: readonly string[]): string {
  const kind = getEvidenceKind(base);
  const name = base.slice(kind.length + 1);
  if (kind === 'witness') {
    return `agreement of ${otherSystemNames[parseInt(name) - 1]}`;
  }
  const spaced = name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  const isFromOtherHypotheses = kind === 'nbest' || kind === 'systems' || kind === 'peers';
  return isFromOtherHypotheses
    ? `${VOTE_FEATURE_DESCRIPTIONS.get(name) ?? spaced} in ${EVIDENCE_NAMES[kind]}`
    : spaced;
}
