import type { Settings } from '../../settings/settings.ts';
import { normalizeBasic } from '../../text/basicNormalization.ts';
import { detectLanguage, sampleWrittenWords } from '../../text/language/detectLanguage.ts';
import { getPrimaryLanguage } from '../../text/language/findLanguage.ts';
import { createSpokenRules } from '../../text/spoken/spokenRules.ts';
import { createUnitRule } from '../../text/units.ts';
import { detectLanguages } from '../../text/pronunciation/languages.ts';
import { PhoneticMatcher, type Pronunciations } from '../../text/pronunciation/phoneticMatcher.ts';
import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';
import type { FileSystem } from '../../base/fileSystem.ts';
import type { Alignment } from '../../alignment/alignment.ts';
import { findCompounds } from '../../alignment/compounds.ts';
import { CharacterLinker } from './characterLinker.ts';
import {
  classifyFillers,
  classifyNearFillers,
  classifyRepetitions,
  createFillerPredicate,
  type FillerPredicate,
} from './disfluencies.ts';
import type { ErrorEvent } from './errorKind.ts';
import { FormattingClassifier } from './formattingClassifier.ts';
import { KnownWords } from './knownWords.ts';
import { MeaningClassifier, type TermFinder } from './meaningClassifier.ts';
import { MeaningWords } from './meaningWords.ts';
import {
  collectEvents,
  assignKind,
  isGap,
  isUnclassified,
  findRuns,
  createWordLinker,
  getSideWords,
  getSourceSpelling,
  type Link,
  type Linker,
} from './wordLinks.ts';
import { classifySoundAlikes } from './soundAlikes.ts';
import { classifyEmptySide, classifyGapRuns } from './gapRuns.ts';

/** The number of words sampled evenly from the reference to detect its language. */
const LANGUAGE_SAMPLE_SIZE = 300;

export interface ClassifierContext {
  readonly settings: Settings;
  readonly fileSystem: FileSystem;
  readonly vocabulary: Vocabulary;
  readonly reference: TokenizedTranscript;
  readonly lexicon?: Pronunciations;
  readonly terms?: TermFinder;
}

/** Groups an utterance's errors into events, and assigns each the first matching kind. */
export class ErrorClassifier {
  private readonly isEnglish: boolean;
  private readonly isFiller: FillerPredicate;
  private readonly knownWords: KnownWords | undefined;
  private readonly pronouncer: PhoneticMatcher;
  private readonly formattingClassifier: FormattingClassifier;
  private readonly meaningClassifier: MeaningClassifier;
  private readonly createLinks: Linker;

  constructor(context: ClassifierContext) {
    const { settings, fileSystem, vocabulary, reference, lexicon } = context;
    const languages = detectLanguages(fileSystem, sampleWords(reference));
    this.isEnglish = languages.isEnglish;
    this.isFiller = createFillerPredicate(this.isEnglish);
    this.knownWords = lexicon && new KnownWords(lexicon);
    this.pronouncer = new PhoneticMatcher(fileSystem, languages, this.knownWords?.pronunciations);
    const writtenWords = sampleWrittenWords(reference.transcript);
    const language = settings.language ?? guessLanguage(fileSystem, writtenWords);
    this.formattingClassifier = new FormattingClassifier(
      [
        ...createSpokenRules(fileSystem, language),
        ...(settings.unit === 'mixed' ? [createUnitRule('mixed', false)] : []),
      ],
      settings.normalize === 'basic',
    );
    this.meaningClassifier = new MeaningClassifier(
      new MeaningWords(fileSystem, getPrimaryLanguage(language)),
      writtenWords.some((word) => /^\p{Lu}\p{Ll}/u.test(word)),
      context.terms,
    );
    this.createLinks =
      settings.unit === 'char'
        ? new CharacterLinker(vocabulary.words).createLinks
        : createWordLinker(vocabulary.words);
  }

  /** `utterance` differs from `row` only if `alignment` is a slice of that utterance. */
  classifyErrors(alignment: Alignment, row: number, utterance = row): ErrorEvent[] {
    const links = this.createLinks(alignment, row);
    const findUnclassifiedRuns = (): Link[][] => findRuns(links, isUnclassified);
    classifyEmptySide(links, this.isFiller);
    classifyFillers(links, this.isFiller);
    this.formattingClassifier.classifyLinks(links, alignment);
    findUnclassifiedRuns().forEach(classifyCompounds);
    classifyRepetitions(links, this.isFiller);
    classifyGapRuns(links);
    findUnclassifiedRuns().forEach((run) => classifyNearFillers(run, this.isFiller));
    findUnclassifiedRuns().forEach((run) => this.classifyUnknownWords(run, alignment.reference));
    findUnclassifiedRuns().forEach((run) =>
      classifySoundAlikes(run, this.pronouncer, this.isEnglish),
    );
    links.forEach((link) => (link.baseKind = link.event?.kind));
    this.meaningClassifier.refineKinds(links, alignment, row, utterance);
    return collectEvents(links);
  }

  /** An out-of-vocabulary word is often recognised as several words. */
  private classifyUnknownWords(run: readonly Link[], reference: TokenizedTranscript): void {
    const { knownWords } = this;
    const isInsertion = (index: number): boolean =>
      index in run && isGap(run[index]) && !run[index].referenceWord;
    run.forEach(({ referenceWord, position }, index) => {
      if (
        !referenceWord ||
        !knownWords?.isOutOfVocabulary(referenceWord) ||
        !knownWords.isOutOfVocabulary(getSourceSpelling(reference, position.reference))
      ) {
        return;
      }
      let start = index;
      let end = index + 1;
      while (isInsertion(start - 1) && isUnclassified(run[start - 1])) {
        start--;
      }
      while (isInsertion(end)) {
        end++;
      }
      assignKind(run.slice(start, end), 'outOfVocabulary');
    });
  }
}

/** A few ASCII words are taken for English, unless they are reliably another language. */
function guessLanguage(fileSystem: FileSystem, writtenWords: readonly string[]): string {
  const detected = detectLanguage(fileSystem, writtenWords);
  const isAscii = /^[ -~]*$/.test(writtenWords.join(''));
  return detected && (detected.isReliable || !isAscii) ? detected.language : 'en';
}

function classifyCompounds(run: readonly Link[]): void {
  const referenceLinks = run.filter((link) => link.referenceWord);
  const hypothesisLinks = run.filter((link) => link.hypothesisWord);
  for (const region of findCompounds(
    getSideWords(run, 'referenceWord'),
    getSideWords(run, 'hypothesisWord'),
  )) {
    const parts = new Set([
      ...referenceLinks.slice(region.firstRow, region.firstRow + region.rowCount),
      ...hypothesisLinks.slice(region.firstColumn, region.firstColumn + region.columnCount),
    ]);
    assignKind([...parts], 'splitOrMerge');
  }
}

function sampleWords(reference: TokenizedTranscript): string[] {
  const stride = Math.ceil(reference.tokens.length / LANGUAGE_SAMPLE_SIZE);
  const seenWords = new Set<number>();
  const sample: string[] = [];
  for (let position = 0; position < reference.tokens.length; position += stride) {
    if (!seenWords.has(reference.words[position])) {
      seenWords.add(reference.words[position]);
      sample.push(...normalizeBasic(getSourceSpelling(reference, position)));
    }
  }
  return sample;
}
