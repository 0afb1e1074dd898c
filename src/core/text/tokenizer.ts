import { ResultCache } from '../base/resultCache.ts';
import type { FileSystem } from '../base/fileSystem.ts';
import { LatestResultCache } from '../base/latestResultCache.ts';
import type { Problem } from '../base/problem.ts';
import type { Source } from '../base/source.ts';
import { validateUtteranceLengths, validateWords } from '../transcript/inputLimits.ts';
import type { WordSelection, TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import { FIRST_WORD_ID, type Transcript } from '../transcript/transcript.ts';
import { Vocabulary } from '../transcript/vocabulary.ts';
import { createGlmRule } from './glm/glmFilter.ts';
import { readGlm, type Glm } from './glm/readGlm.ts';
import { createNormalizationRules, type TextSettings } from './normalizationRules.ts';
import { readReplacements } from './replacements.ts';
import { createStage, createStages, type Rule } from './stages/createStages.ts';
import { applyStages, type Stage, type TokenStream } from './stages/stage.ts';
import { SpaceStage, createUnitRule } from './units.ts';

export type Role = 'reference' | 'hypothesis';

export interface RuleFiles {
  readonly glm?: Source;
  readonly replacements?: Source;
}

/** Turns written words into the tokens that are compared, normalising each distinct word once. */
export class Tokenizer {
  readonly cache = new ResultCache();
  readonly vocabulary: Vocabulary;
  /** Warnings about the rule files. */
  readonly problems: Problem[] = [];
  /** Holds the written words and all their intermediate forms. */
  private readonly workingVocabulary = new Vocabulary();
  /** For the latest version of each file: the working id of each spelling, and its tokens. */
  private readonly fileCache = new LatestResultCache();
  private readonly glm: Glm | undefined;
  private readonly glmStages = new Map<string, Stage>();
  private readonly stages: readonly Stage[];
  private readonly settings: TextSettings;
  readonly ruleFiles: RuleFiles;

  constructor(settings: TextSettings, fileSystem: FileSystem, ruleFiles: RuleFiles = {}) {
    this.settings = settings;
    this.ruleFiles = ruleFiles;
    const { workingVocabulary } = this;
    const { unit, normalize, countSpaces } = settings;
    this.glm = ruleFiles.glm && readGlm(ruleFiles.glm);
    this.problems.push(...(this.glm?.problems ?? []));
    const rules = createNormalizationRules(settings, fileSystem);
    // Unspaced text has no whole words, so replacements must see its characters.
    if (unit === 'mixed') {
      rules.push(createUnitRule(unit, normalize === 'nist'));
    }
    if (ruleFiles.replacements) {
      rules.push(this.createReplacementRule(ruleFiles.replacements, rules));
    }
    const isVerbatim = rules.length === 0 && unit === 'word' && !this.glm;
    const vocabulary = (this.vocabulary = isVerbatim ? workingVocabulary : new Vocabulary());
    if (unit !== 'char') {
      this.stages = isVerbatim ? [] : createStages(rules, workingVocabulary, vocabulary);
      return;
    }
    this.stages = [
      ...rules.map((rule) => createStage(rule, workingVocabulary)),
      ...(countSpaces ? [new SpaceStage(workingVocabulary)] : []),
      ...createStages([createUnitRule(unit, normalize === 'nist')], workingVocabulary, vocabulary),
    ];
  }

  tokenize(selection: WordSelection, role: Role = 'hypothesis'): TokenizedTranscript {
    const { transcript, entries, offsets } = selection;
    const normalize = (): TokenStream => this.normalize(selection, role);
    const isWholeTranscript = offsets === transcript.entries.wordOffsets;
    const stream = isWholeTranscript
      ? this.fileCache.getOrCompute(`${role} ${getFileKey(transcript)}`, [transcript], normalize)
      : normalize();
    const tokenized = { transcript, entries, ...stream };
    validateUtteranceLengths(tokenized);
    return tokenized;
  }

  private normalize(selection: WordSelection, role: Role): TokenStream {
    const written = this.createInputStream(selection);
    const filtered = this.glm
      ? this.getGlmStage(this.glm, selection.transcript, role).apply(written)
      : written;
    return applyStages(this.stages, filtered);
  }

  private getGlmStage(glm: Glm, { format }: Transcript, role: Role): Stage {
    const key = `${format} ${role}`;
    let stage = this.glmStages.get(key);
    if (!stage) {
      const isCasePreserved = this.settings.normalize === 'none';
      const rule = createGlmRule(
        glm,
        format,
        role === 'reference' ? 'ref' : 'hyp',
        isCasePreserved,
      );
      stage = createStage(rule, this.workingVocabulary);
      this.glmStages.set(key, stage);
    }
    return stage;
  }

  private createReplacementRule(source: Source, precedingRules: readonly Rule[]): Rule {
    const vocabulary = new Vocabulary();
    const stages = precedingRules.map((rule) => createStage(rule, vocabulary));
    const { rule, problems } = readReplacements(source, (words) => {
      const { tokens } = applyStages(stages, {
        offsets: Int32Array.of(0, words.length),
        tokens: Int32Array.from(words, (word) => vocabulary.intern(word)),
        words: new Int32Array(words.length),
      });
      return [...tokens].filter((id) => id >= FIRST_WORD_ID).map((id) => vocabulary.words[id]);
    });
    this.problems.push(...problems);
    return rule;
  }

  private createInputStream({ transcript, offsets, words }: WordSelection): TokenStream {
    const tokens = new Int32Array(words.length);
    remapIds(words, transcript.words.ids, this.getWorkingIds(transcript), tokens);
    return { offsets, tokens, words };
  }

  private getWorkingIds(transcript: Transcript): Int32Array {
    const { spellings } = transcript;
    return this.fileCache.getOrCompute(`ids ${getFileKey(transcript)}`, [spellings], () => {
      validateWords(transcript);
      return this.workingVocabulary.internAll(spellings);
    });
  }
}

function getFileKey({ path, part = '' }: Transcript): string {
  return `${path} ${part}`;
}

/**
 * A separate function, so that V8 optimises the loop once. Inline, it would be deoptimised on every
 * call.
 */
function remapIds(
  words: Int32Array,
  ids: Int32Array,
  newIds: Int32Array,
  output: Int32Array,
): void {
  for (let index = 0; index < words.length; index++) {
    output[index] = newIds[ids[words[index]]];
  }
}
