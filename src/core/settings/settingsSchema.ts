import * as v from 'valibot';

// Each setting is declared once, here. The flags of the command line, the keys of
// `misheard.json` and its JSON schema all come from these declarations.

export const NORMALIZATIONS = ['none', 'basic', 'english', 'spoken', 'whisper', 'nist'] as const;
export const UNITS = ['word', 'char', 'mixed'] as const;
const COST_NAMES = ['unit', 'sclite'] as const;
const VOTING_METHODS = ['auto', 'frequency', 'average', 'meth1', 'avgconf', 'maxconf'] as const;
const VOTE_CONFIDENCES = ['decoder', 'model', 'oracle'] as const;

/** The name of a value in the usage text. The placeholders `file` and `folder` mark paths. */
export type Placeholder = 'file' | 'folder' | 'model' | 'name' | 'number' | 'rule' | 'tag';

function defineSetting<Schema extends v.GenericSchema>(
  schema: Schema,
  description: string,
  placeholder: Placeholder = 'name',
): v.OptionalSchema<v.GenericSchema<v.InferOutput<Schema>>, undefined> {
  return v.optional(
    v.pipe(schema, v.description(description), v.title(placeholder)) as v.GenericSchema<
      v.InferOutput<Schema>
    >,
  );
}

const flagSchema = v.boolean();
const textSchema = v.pipe(v.string(), v.nonEmpty());
const languageTagSchema = v.pipe(
  v.string(),
  v.regex(
    /^[a-zA-Z]{2,3}(-[a-zA-Z]{4})?(-[a-zA-Z]{2}|-\d{3})?$/,
    'Expected a BCP 47 language tag, such as de, pt-BR or zh-Hans',
  ),
);
const fractionSchema = v.pipe(v.number(), v.minValue(0), v.maxValue(1));
const positiveSchema = v.pipe(v.number(), v.gtValue(0));

/** The settings, grouped by what they affect. Each command offers the groups that apply to it. */
export const SETTING_GROUPS = {
  reading: {
    format: defineSetting(textSchema, 'the format of the systems, where the content does not tell'),
    refFormat: defineSetting(
      textSchema,
      'the format of the reference, where the content does not tell',
    ),
    encoding: defineSetting(
      textSchema,
      'of files without a byte-order mark, such as gb2312 (default: utf-8)',
    ),
    idColumn: defineSetting(textSchema, "the column of a table's ids (default: inferred)"),
    refColumn: defineSetting(textSchema, "the column of a table's reference (default: inferred)"),
    hypColumns: defineSetting(
      v.array(textSchema),
      "the columns of a table's systems (default: inferred)",
    ),
    stmLabels: defineSetting(
      flagSchema,
      "whether an STM's leading <...> is its labels (default: judged)",
    ),
  },
  text: {
    normalize: defineSetting(
      v.picklist(NORMALIZATIONS),
      'what differences to ignore (default: basic)',
    ),
    language: defineSetting(
      languageTagSchema,
      'of the speech, as a BCP 47 tag such as de or pt-BR (default: detected)',
      'tag',
    ),
    unit: defineSetting(
      v.picklist(UNITS),
      'what to count (default: word; mixed for unspaced scripts)',
    ),
    countSpaces: defineSetting(
      flagSchema,
      'with the unit char, count the spaces between words too',
    ),
    glm: defineSetting(textSchema, "NIST's rewriting rules, applied to both sides", 'file'),
    replacements: defineSetting(
      textSchema,
      'your own rules, one "from => to" on each line',
      'file',
    ),
    tags: defineSetting(v.array(textSchema), 'more words to remove as non-speech', 'tag'),
  },
  alignment: {
    nist: defineSetting(flagSchema, "give the NIST tool's result, without its defects"),
    costs: defineSetting(
      v.picklist(COST_NAMES),
      'of errors; unit is the edit distance (default: unit)',
    ),
    optionalWords: defineSetting(
      flagSchema,
      'a word in round brackets may be left out, as with sclite -D',
    ),
    fragments: defineSetting(flagSchema, 'th- and -ing match any word they fit, as with sclite -F'),
    readings: defineSetting(
      textSchema,
      "the accepted readings of an NLP reference's tags: NAME.norm.json, or their directory",
      'file',
    ),
    mergeCompounds: defineSetting(flagSchema, 'count "ice cream" and "icecream" as the same'),
    exclude: defineSetting(
      v.array(v.pipe(v.string(), v.nonEmpty())),
      'utterances or recordings to leave out: ids, or a file of them',
      'name',
    ),
    longForm: defineSetting(
      flagSchema,
      'align each recording whole, whatever its segments or lines',
    ),
  },
  evidence: {
    lexicon: defineSetting(
      textSchema,
      "the recogniser's vocabulary, a word first on each line",
      'file',
    ),
    conditions: defineSetting(
      textSchema,
      'a table with a row for each utterance or speaker',
      'file',
    ),
    audio: defineSetting(textSchema, 'the recordings, named by id', 'folder'),
    verifier: defineSetting(
      textSchema,
      'score each word against its audio with Whisper: tiny, base or small (downloaded once), or a directory',
      'model',
    ),
    acousticScale: defineSetting(
      positiveSchema,
      'of lattices and N-best costs (default: inferred)',
      'number',
    ),
    frameShift: defineSetting(
      positiveSchema,
      "of a lattice's frames, in seconds (default: inferred)",
      'number',
    ),
    words: defineSetting(
      textSchema,
      "a lattice's symbol table (default: a words.txt nearby)",
      'file',
    ),
    adapt: defineSetting(
      flagSchema,
      'learn from the utterances that the reference covers, for the rest',
    ),
    confidenceModel: defineSetting(
      textSchema,
      'a model from "train confidence" (default: built in)',
      'file',
    ),
  },
  voting: {
    method: defineSetting(v.picklist(VOTING_METHODS), 'how a slot is decided'),
    alpha: defineSetting(
      fractionSchema,
      'the weight of votes against confidence (default: 1)',
      'number',
    ),
    nullConfidence: defineSetting(
      fractionSchema,
      'the confidence of "no word" (default: 0)',
      'number',
    ),
    voteConfidence: defineSetting(
      v.picklist(VOTE_CONFIDENCES),
      'whose confidences vote (default: decoder)',
    ),
    weights: defineSetting(
      v.array(v.pipe(v.number(), v.minValue(0))),
      'one for each system, in order',
      'number',
    ),
    fusionModel: defineSetting(
      textSchema,
      'a model from "train fusion" or "train rescoring"',
      'file',
    ),
  },
  metrics: {
    terms: defineSetting(
      textSchema,
      'words and phrases to score apart: one a line, or a table by utterance',
      'file',
    ),
    werTags: defineSetting(
      textSchema,
      "the classes of an NLP reference's wer_tags: NAME.wer_tag.json, or their directory",
      'file',
    ),
    collar: defineSetting(
      v.pipe(v.number(), v.minValue(0)),
      'in seconds (default: 5 for tcpWER and tcORC, 0 for DER)',
      'number',
    ),
    uem: defineSetting(textSchema, 'the spans that DER scores: a NIST UEM file', 'file'),
    punctuationMarks: defineSetting(
      textSchema,
      'the marks that the metric punctuation scores (default: ".,?")',
    ),
  },
  statistics: {
    seed: defineSetting(
      v.pipe(v.number(), v.integer()),
      'of all random choices (default: 1)',
      'number',
    ),
  },
};

export type SettingGroup = keyof typeof SETTING_GROUPS;

const {
  reading,
  text: textGroup,
  alignment,
  evidence,
  voting,
  metrics,
  statistics,
} = SETTING_GROUPS;

export const SETTINGS_SCHEMA = v.strictObject({
  ...reading,
  ...textGroup,
  ...alignment,
  ...evidence,
  ...voting,
  ...metrics,
  ...statistics,
});

/** The settings that a user has specified. All are optional. */
export type ExplicitSettings = Readonly<v.InferOutput<typeof SETTINGS_SCHEMA>>;
