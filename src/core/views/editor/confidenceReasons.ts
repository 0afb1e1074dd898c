import { getEvidenceKind, parseFeatureName } from '../../confidence/features/featureNames.ts';
import type { FeatureContribution } from '../../confidence/model/featureContributions.ts';
import type { NbestWords, SystemWords } from './competitorWords.ts';

/** Why a word's confidence is low or high, in plain words. It is text, not Markdown. */
export interface ConfidenceReason {
  readonly text: string;
  readonly isAgainst: boolean;
}

/** What is known about the word, apart from the model's features. */
export interface ReasonContext {
  /** The word's tokens, as `systems` and `nbest` spell them. */
  readonly words: readonly string[];
  /** "Whisper", or "the decoder". */
  readonly recognizer: string;
  readonly decoderConfidence: number | undefined;
  readonly systems: readonly SystemWords[];
  readonly nbest: readonly NbestWords[];
}

const COUNT_NAMES = 'no one two three four five six seven eight nine ten'.split(' ');
const MAX_RARE_ZIPF = 3.5;
const MIN_COMMON_ZIPF = 5;

type ValueDescriber = (value: number, isAgainst: boolean) => string | false;

/** Each returns false unless the feature's value bears out the statement. */
const DESCRIBERS_BY_FEATURE: Readonly<Record<string, ValueDescriber>> = {
  'language.zipf': (zipf, isAgainst) =>
    isAgainst ? zipf <= MAX_RARE_ZIPF && 'rare word' : zipf >= MIN_COMMON_ZIPF && 'common word',
  'language.fit': describeFit('after the previous words'),
  'language.logProbability': (_, isAgainst) =>
    `${isAgainst ? 'unlikely' : 'likely'} after the previous words`,
  'language.fit@next': describeFit('before the next word'),
  'language.numberWord': describeNumber,
  'language.variantZipf': (difference, isAgainst) =>
    isAgainst && difference > 0 && 'another form of the word is more common',
  'language.nonWord': (value, isAgainst) => isAgainst && value > 0 && 'not a known word',
  'language.loop': (value, isAgainst) => isAgainst && value > 0 && 'part of a repetition loop',
  'language.repeats': (value, isAgainst) => isAgainst && value > 0 && 'repeats an earlier phrase',
  'language.filler': (value, isAgainst) => isAgainst && value > 0 && 'a hesitation',
  'language.capital': (value, isAgainst) => isAgainst && value > 0 && 'may be a name',
  'text.repeated': (value, isAgainst) => isAgainst && value > 0 && 'repeats its neighbour',
  'text.digits': describeNumber,
  'text.inDictionary': (value, isAgainst) => isAgainst && value === 0 && 'not in the dictionary',
  'times.duration': (_, isAgainst) => isAgainst && 'unusual duration',
  'times.perPhone': (_, isAgainst) => isAgainst && 'unusual duration',
  'segments.logProbability': (_, isAgainst) => `its segment scored ${isAgainst ? 'low' : 'high'}`,
  'segments.noSpeech': (logOdds, isAgainst) =>
    isAgainst && logOdds > 0 && 'its segment may have no speech',
  'segments.compression': (logRatio, isAgainst) =>
    isAgainst && logRatio > Math.LN2 && 'its segment is repetitive',
};

function describeNumber(value: number, isAgainst: boolean): string | false {
  return isAgainst && value > 0 && 'a number, which can be written in several ways';
}

function describeFit(placement: string): ValueDescriber {
  return (fit, isAgainst) =>
    isAgainst ? fit < 0 && `unlikely ${placement}` : fit > 0 && `likely ${placement}`;
}

function formatCount(count: number): string {
  return COUNT_NAMES[count] ?? String(count);
}

function quoteWords(words: readonly string[]): string {
  return words.length > 0 ? `“${words.join(' ')}”` : 'nothing';
}

function describeSystems({ systems, words }: ReasonContext, isAgainst: boolean): string | false {
  const ownText = quoteWords(words);
  const [[text, group] = []] = [...Map.groupBy(systems, (system) => quoteWords(system.words))]
    .filter(([candidate]) => (candidate !== ownText) === isAgainst)
    .sort(([, first], [, second]) => second.length - first.length);
  if (!group) {
    return false;
  }
  const object = isAgainst ? text : 'it too';
  if (systems.length === 1) {
    return `${systems[0].system} heard ${object}`;
  }
  const total = formatCount(systems.length);
  if (group.length < systems.length) {
    return `${formatCount(group.length)} of ${total} other systems heard ${object}`;
  }
  return `${systems.length === 2 ? 'both' : `all ${total}`} other systems heard ${object}`;
}

function describeNbest({ nbest, words }: ReasonContext, isAgainst: boolean): string | false {
  const total = nbest.reduce((sum, { entryCount }) => sum + entryCount, 0);
  const match = nbest.find(
    (entry) => (quoteWords(entry.words) !== quoteWords(words)) === isAgainst,
  );
  if (!match) {
    return false;
  }
  const verb = match.entryCount === 1 ? 'has' : 'have';
  const object = isAgainst ? quoteWords(match.words) : 'it';
  return `${formatCount(match.entryCount)} of ${formatCount(total)} N-best entries ${verb} ${object}`;
}

function describeContribution(
  { feature, name, value, weight }: FeatureContribution,
  context: ReasonContext,
): string | false {
  const isAgainst = weight < 0;
  const { view } = parseFeatureName(feature);
  const isOwnWord = view === undefined || view === 'relative';
  const { recognizer, decoderConfidence } = context;
  switch (getEvidenceKind(feature)) {
    case 'decoder':
      return isOwnWord
        ? decoderConfidence !== undefined &&
            `${recognizer} gave it ${Math.floor(100 * decoderConfidence)}%`
        : `${recognizer} was ${isAgainst ? 'unsure' : 'sure'} of the words around it`;
    case 'systems':
    case 'witness':
    case 'doubts':
      return isOwnWord
        ? describeSystems(context, isAgainst)
        : `the systems ${isAgainst ? 'differ' : 'agree'} on the words around it`;
    case 'nbest':
    case 'scores':
      return isOwnWord
        ? describeNbest(context, isAgainst)
        : `the N-best entries ${isAgainst ? 'differ' : 'agree'} on the words around it`;
    case 'verifier':
      return `${isOwnWord ? 'it matches' : 'the words around it match'} the audio ${isAgainst ? 'poorly' : 'well'}`;
    case 'text':
    case 'language':
    case 'times':
    case 'segments':
    case 'recognizer':
      return DESCRIBERS_BY_FEATURE[feature]?.(value, isAgainst) ?? false;
    default:
      return name;
  }
}

/** Omits the contributions that no observable fact about the word explains. */
export function describeContributions(
  contributions: readonly FeatureContribution[],
  context: ReasonContext,
): ConfidenceReason[] {
  const reasons = new Map<string, ConfidenceReason>();
  for (const contribution of contributions) {
    const text = describeContribution(contribution, context);
    if (text && !reasons.has(text)) {
      reasons.set(text, { text, isAgainst: contribution.weight < 0 });
    }
  }
  return [...reasons.values()];
}
