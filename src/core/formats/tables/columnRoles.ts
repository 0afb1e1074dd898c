/**
 * What a column holds. `text` is the reference if there is also a hypothesis column, and otherwise
 * the only transcript.
 */
export type ColumnRole =
  | 'id'
  | 'audio'
  | 'author'
  | 'rank'
  | 'parent'
  | 'chunk'
  | 'speaker'
  | 'begin'
  | 'end'
  | 'reference'
  | 'hypothesis'
  | 'text'
  | 'other';

const TEXT_NAME_PATTERN = '(text|sentence|transcript|transcription|words)';

/** Matched against the lower-case name, with everything but letters and digits removed. */
const ROLE_PATTERNS: readonly (readonly [ColumnRole, RegExp])[] = [
  ['id', /^(id|key|uid|name|(utt|utterance|seg|segment|sample|clip|task|cut)(id|name|key)?)$/],
  ['audio', /^(audio|wav|file|path|recording)(file)?(id|name|path|url)?$/],
  [
    'author',
    /^(system|sys|model|engine|backend|provider|vendor|worker|annotator|transcriber|performer)(id|name)?$/,
  ],
  ['rank', /^(rank|nbest)$/],
  ['parent', /^parentid$/],
  ['chunk', /^chunk(index|idx|id|number)$/],
  ['speaker', /^(speaker|spk|client)(id|name)?$/],
  ['begin', /^(start|begin|offset)(time)?$/],
  ['end', /^end(time)?$/],
  [
    'reference',
    RegExp(
      `^(ref|reference|truth|groundtruth|gt|gold|target|true|actual|expected)${TEXT_NAME_PATTERN}?$|^(human|manual|correct|corrected)${TEXT_NAME_PATTERN}$`,
    ),
  ],
  [
    'hypothesis',
    RegExp(
      `^(hyp|hypo|hypothesis|pred|predicted|prediction|asr|output|answer|response|decoded|recogni[sz]ed)s?${TEXT_NAME_PATTERN}?\\d*$|^(sys|system|model)(\\d+|[a-z])$`,
    ),
  ],
  ['text', RegExp(`^(raw)?${TEXT_NAME_PATTERN}$|^(txt|label|wrd)$`)],
  [
    'other',
    /^(gender|sex|age|accents?|locale|lang(uage)?|notes?|comments?|translation|split|(data)?set|domain|noise|conditions?|duration|date|channel|normali[sz]ed.*|.*normali[sz]ed|(ref|reference)(norm|clean|cleaned)|(norm|clean|cleaned)ref)$/,
  ],
];

/** A role's name with a qualifier, as in `raw_reference`, `whisperPrediction` or `hyp (raw)`. */
const QUALIFIED_PATTERNS: readonly (readonly [ColumnRole, RegExp])[] = [
  ['reference', /\b(ref|reference|truth)( text)?( raw| orig| original)?$/],
  ['hypothesis', /\b(hyp|hypothesis|pred|prediction)( text)?( raw| orig| original)?$/],
];

export function inferColumnRole(name: string): ColumnRole | undefined {
  // Toloka prefixes its columns: `INPUT:audio`.
  const nameWords = splitColumnName(name.replace(/^[A-Z]+:/, ''));
  const findRole = (patterns: typeof ROLE_PATTERNS, separator: string): ColumnRole | undefined =>
    patterns.find(([, pattern]) => pattern.test(nameWords.join(separator)))?.[0];
  return findRole(ROLE_PATTERNS, '') ?? findRole(QUALIFIED_PATTERNS, ' ');
}

/** The lower-case words of a name in any of the usual naming conventions. */
export function splitColumnName(name: string): string[] {
  const spacedName = name.replace(/([a-z])([A-Z])/g, '$1 $2');
  return spacedName.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

export function isTextRole(role: ColumnRole | undefined): boolean {
  return role === 'reference' || role === 'hypothesis' || role === 'text';
}
