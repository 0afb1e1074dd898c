import type { FileSystem } from '../../base/fileSystem.ts';
import type { Problem } from '../../base/problem.ts';
import type { ExplicitSettings } from '../../settings/settingsSchema.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import { findNumberLocale } from '../spoken/numberSpeller.ts';
import { detectLanguage, sampleWrittenWords, type DetectedLanguage } from './detectLanguage.ts';
import { getPrimaryLanguage } from './findLanguage.ts';

const MIN_BUCKWALTER_WORDS = 3;

export interface LanguageResolution {
  readonly settings: ExplicitSettings;
  readonly problems: readonly Problem[];
}

/**
 * Adds the language to `settings` if their normalisation depends on it, and replaces `english` by
 * `spoken` for another language, and the default by `none` for transliterated Arabic.
 * `transcripts` begin with the references.
 */
export function resolveLanguage(
  settings: ExplicitSettings,
  transcripts: readonly Transcript[],
  fileSystem: FileSystem,
): LanguageResolution {
  const { normalize } = settings;
  if (!normalize && !settings.nist && isBuckwalter(sampleWrittenWords(transcripts[0]))) {
    const message =
      "The text is Arabic in Buckwalter's transliteration, whose capitals and punctuation are letters, so the default is --normalize none.";
    const problem = { severity: 'warning', message, file: transcripts[0].path } as const;
    return { settings: { ...settings, normalize: 'none' }, problems: [problem] };
  }
  if (normalize !== 'spoken' && normalize !== 'english' && normalize !== 'whisper') {
    return { settings, problems: [] };
  }
  // A recogniser states the language of the audio, even where it has translated it into English.
  const knownLanguage =
    settings.language ?? (normalize === 'spoken' ? findStatedLanguage(transcripts) : undefined);
  const { language, isReliable } = knownLanguage
    ? { language: knownLanguage, isReliable: true }
    : detectTranscriptLanguage(transcripts, fileSystem);
  const isEnglish = getPrimaryLanguage(language) === 'en';
  if (normalize !== 'spoken' && (isEnglish || !isReliable)) {
    return { settings, problems: [] };
  }

  const name = new Intl.DisplayNames('en', { type: 'language' }).of(language);
  const override = 'If it is English, use --language en.';
  const messages: string[] = [];
  if (normalize === 'whisper') {
    messages.push(
      `The text is ${name}, but --normalize whisper applies English rules, which can remove its words. Use --normalize spoken. ${override}`,
    );
  } else if (normalize === 'english') {
    messages.push(
      `The text is ${name}, so --normalize spoken replaces --normalize english. ${override}`,
    );
  } else if (!isReliable) {
    messages.push(
      `The language is uncertain, and was taken to be ${name}. Set it with --language.`,
    );
  }
  if (normalize !== 'whisper' && !isEnglish && !findNumberLocale(fileSystem, language)) {
    messages.push(`There are no number names for ${name}, so digits are compared as written.`);
  }
  return {
    settings: normalize === 'whisper' ? settings : { ...settings, normalize: 'spoken', language },
    problems: messages.map((message) => ({
      severity: 'warning',
      message,
      file: transcripts[0].path,
    })),
  };
}

/** Buckwalter's words have no lower-case vowels, and often a capital after a lower-case letter. */
function isBuckwalter(words: readonly string[]): boolean {
  const countMatches = (pattern: RegExp): number =>
    words.filter((word) => pattern.test(word)).length;
  return (
    countMatches(/[a-z][A-Z]/) >= Math.max(MIN_BUCKWALTER_WORDS, words.length / 4) &&
    countMatches(/[aeiou]|[^ -~]/) <= words.length / 5
  );
}

/** Returns the language that the files state, if they state only one. */
function findStatedLanguage(transcripts: readonly Transcript[]): string | undefined {
  const stated = new Set(transcripts.flatMap(({ languages = [] }) => languages.filter(Boolean)));
  return stated.size === 1 ? [...stated][0] : undefined;
}

/** The first transcript decides, unless it is too short or ambiguous. */
function detectTranscriptLanguage(
  transcripts: readonly Transcript[],
  fileSystem: FileSystem,
): DetectedLanguage {
  const first = detectLanguage(fileSystem, sampleWrittenWords(transcripts[0]));
  if (first?.isReliable) {
    return first;
  }
  const pooled = detectLanguage(fileSystem, transcripts.flatMap(sampleWrittenWords));
  return pooled ?? { language: 'en', isReliable: false };
}
