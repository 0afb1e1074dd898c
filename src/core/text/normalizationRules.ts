import type { FileSystem } from '../base/fileSystem.ts';
import type { Settings } from '../settings/settings.ts';
import { normalizeBasic } from './basicNormalization.ts';
import { MULTI_WORD_DECORATION } from './decoration.ts';
import { createDetachedPieceRule } from './detachedPieces.ts';
import { createEnglishRules } from './english/englishRules.ts';
import { LITERAL_FRAGMENTS, createOptionalWordRule, createProseFragmentRule } from './markRules.ts';
import { normalizeNist } from './nistNormalization.ts';
import { createSpokenRules } from './spoken/spokenRules.ts';
import type { Rule } from './stages/createStages.ts';
import { combinePhraseRules } from './stages/phraseStage.ts';
import { createUserTagRule } from './tags.ts';
import { createWhisperRules } from './whisper/whisperRules.ts';

export type TextSettings = Pick<
  Settings,
  'normalize' | 'language' | 'unit' | 'countSpaces' | 'tags' | 'optionalWords' | 'fragments'
>;

/** Returns the ordered rules that convert written words to the words that are compared. */
export function createNormalizationRules(settings: TextSettings, fileSystem: FileSystem): Rule[] {
  const { normalize, tags, optionalWords, fragments, unit } = settings;
  const isProse = normalize !== 'none' && normalize !== 'nist';
  const markRules: Rule[] = [];
  if (optionalWords) {
    markRules.push(createOptionalWordRule(isProse));
  }
  if (fragments && unit !== 'char') {
    markRules.push(isProse ? createProseFragmentRule(normalizeBasic) : LITERAL_FRAGMENTS);
  }
  const tagRules = tags?.length ? [createUserTagRule(tags)] : [];
  const rules = createPresetRules(settings, fileSystem);
  // Prose normalisation removes brackets and hyphens, so `markRules` must run before it.
  return isProse ? [...tagRules, ...markRules, ...rules] : [...tagRules, ...rules, ...markRules];
}

function createPresetRules(
  { normalize, language = 'en' }: TextSettings,
  fileSystem: FileSystem,
): Rule[] {
  switch (normalize) {
    case 'none':
      return [];
    case 'nist':
      return [{ rewrite: normalizeNist }];
    case 'english':
      return createEnglishRules();
    case 'spoken':
      return createSpokenRules(fileSystem, language);
    case 'whisper':
      return createWhisperRules();
    case 'basic':
      return [
        combinePhraseRules(MULTI_WORD_DECORATION, createDetachedPieceRule(false)),
        { rewrite: normalizeBasic },
      ];
  }
}
