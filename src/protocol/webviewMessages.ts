import * as v from 'valibot';
import type { KeyedWordAddress } from './report.ts';

const MAX_ROWS = 1000;

const indexSchema = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const rowCountSchema = v.pipe(indexSchema, v.maxValue(MAX_ROWS));
const textSchema = v.string();
const detailLevelSchema = v.picklist(['quick', 'full']);

const filterSchema = v.variant('type', [
  v.strictObject({
    type: v.literal('group'),
    breakdown: textSchema,
    value: v.nullable(textSchema),
    metric: textSchema,
  }),
  v.strictObject({
    type: v.literal('errors'),
    column: textSchema,
    measure: textSchema,
  }),
  v.strictObject({ type: v.literal('changed'), better: textSchema, worse: textSchema }),
  v.strictObject({
    type: v.literal('event'),
    columns: v.array(textSchema),
    kind: textSchema,
    reference: v.optional(textSchema),
    hypothesis: v.optional(textSchema),
  }),
  v.strictObject({
    type: v.literal('confidence'),
    low: v.number(),
    high: v.number(),
    cause: v.optional(textSchema),
  }),
]);

const searchCriteriaSchema = v.strictObject({
  search: textSchema,
  filter: v.nullable(filterSchema),
});

const tableViewSchema = v.strictObject({
  ...searchCriteriaSchema.entries,
  sort: v.nullable(v.strictObject({ key: textSchema, descending: v.boolean() })),
  metric: v.optional(textSchema),
});

const pairEntries = { first: indexSchema, second: indexSchema };

const listAddressSchema = v.variant('type', [
  v.strictObject({
    type: v.picklist(['confusions', 'deletions', 'insertions', 'meaningErrors']),
    system: indexSchema,
  }),
  v.strictObject({ type: v.literal('changedWords'), ...pairEntries }),
  v.strictObject({ type: v.literal('changedUnits'), ...pairEntries, metric: textSchema }),
  v.strictObject({ type: v.literal('reviewQueue') }),
]);

const keyedWordAddressSchema = v.strictObject({
  id: textSchema,
  key: textSchema,
  position: indexSchema,
});

/** Indices only, so that the page cannot open an arbitrary file. */
const wordAddressSchema = v.strictObject({
  utterance: indexSchema,
  row: indexSchema,
  position: indexSchema,
});

const transcriptPositionSchema = v.strictObject({ paragraph: indexSchema, word: indexSchema });

export const reviewDecisionSchema = v.object({
  firstWord: indexSchema,
  endWord: indexSchema,
  expectedErrors: v.number(),
  gap: v.optional(
    v.object({
      id: textSchema,
      channel: v.nullable(textSchema),
      beginSeconds: v.number(),
      endSeconds: v.number(),
    }),
  ),
  text: textSchema,
  isRecurring: v.boolean(),
});

const reviewActionSchema = v.variant('type', [
  v.strictObject({ type: v.literal('decide'), decision: reviewDecisionSchema }),
  v.strictObject({ type: v.literal('load') }),
  v.strictObject({ type: v.literal('undo') }),
  v.strictObject({ type: v.literal('save'), output: v.picklist(['transcript', 'reviewedParts']) }),
]);

const reviewRequestSchema = v.strictObject({
  mode: v.picklist(['worst', 'sequential', 'sample', 'reference']),
  startWord: v.optional(indexSchema),
  reopensStart: v.optional(v.boolean()),
});

export type ReviewAction = v.InferOutput<typeof reviewActionSchema>;

/** Only a suggestion for the save dialog, and never a path. */
const tableFileNameSchema = v.pipe(textSchema, v.regex(/^[\p{L}\p{N}-]{1,100}\.(csv|json|txt)$/u));

function createRequestSchema<const Method extends string, const Args extends v.TupleItems>(
  method: Method,
  ...args: Args
) {
  return v.object({ method: v.literal(method), args: v.strictTuple(args) });
}

/** The minimum that a message needs for a reply, even an error reply. */
export const envelopeSchema = v.object({ id: indexSchema });

/** Cancels the request with this id. */
export const cancellationSchema = v.strictObject({ cancel: indexSchema });

/** The page state that VS Code persists across a window reload. */
export const savedStateSchema = v.object({ file: v.pipe(textSchema, v.nonEmpty()) });

export const requestSchema = v.variant('method', [
  createRequestSchema('getTotals'),
  createRequestSchema('getMetricTotals', textSchema),
  createRequestSchema('getIntervals', textSchema),
  createRequestSchema('getBreakdowns', textSchema),
  createRequestSchema('getMetricDetails', textSchema, indexSchema),
  createRequestSchema('getMissedWords', indexSchema),
  createRequestSchema('getLaneRecordings'),
  createRequestSchema('getRecordingLanes', indexSchema, textSchema),
  createRequestSchema('getFusionTotals'),
  createRequestSchema('getListOracles'),
  createRequestSchema('getErrorSummary', indexSchema),
  createRequestSchema('getPairSummary', indexSchema, indexSchema, textSchema),
  createRequestSchema('getList', listAddressSchema, v.nullable(rowCountSchema)),
  createRequestSchema('getDiversitySummary'),
  createRequestSchema('getSubsetSummary'),
  createRequestSchema('getConfidenceSummary'),
  createRequestSchema('getDetectionSummary'),
  createRequestSchema('getEstimateSummary'),
  createRequestSchema(
    'getUtterancePage',
    tableViewSchema,
    indexSchema,
    rowCountSchema,
    detailLevelSchema,
  ),
  createRequestSchema('findRowIndex', tableViewSchema, textSchema),
  createRequestSchema('getAlignmentOutline', textSchema, searchCriteriaSchema, detailLevelSchema),
  createRequestSchema('getSlots', textSchema, indexSchema, searchCriteriaSchema, detailLevelSchema),
  createRequestSchema('findCellPosition', keyedWordAddressSchema),
  createRequestSchema('getAudioClipInfo', indexSchema),
  createRequestSchema(
    'findTimeSpan',
    indexSchema,
    v.strictObject({ slot: indexSchema, row: indexSchema }),
  ),
  createRequestSchema('readSamples', indexSchema, indexSchema),
  createRequestSchema('getBenchmark', textSchema),
  createRequestSchema('openBenchmarkCell', textSchema, textSchema),
  createRequestSchema('getTranscriptOutline'),
  createRequestSchema('getTranscriptPage', indexSchema, detailLevelSchema),
  createRequestSchema('getTranscriptStrip', detailLevelSchema),
  createRequestSchema(
    'findTranscriptMark',
    v.nullable(transcriptPositionSchema),
    v.picklist([1, -1]),
  ),
  createRequestSchema('findTranscriptWord', keyedWordAddressSchema),
  createRequestSchema('searchTranscript', textSchema),
  createRequestSchema('revealTranscriptWord', transcriptPositionSchema),
  createRequestSchema('getHoverText', transcriptPositionSchema, detailLevelSchema),
  createRequestSchema('review', reviewRequestSchema, reviewActionSchema),
  createRequestSchema('listCorrections'),
  createRequestSchema('getPanelContext'),
  createRequestSchema('reveal', wordAddressSchema),
  createRequestSchema('follow', textSchema),
  createRequestSchema('fuse', v.array(textSchema)),
  createRequestSchema('save', tableFileNameSchema, textSchema),
  createRequestSchema('run', v.picklist(['exportReport', 'chooseReference', 'chooseSystems'])),
]);

/** From the webview to the extension, with an `id` that the reply repeats. */
export type WebviewRequest = v.InferOutput<typeof requestSchema>;

/** From the extension to the webview. */
export type HostMessage =
  | { readonly type: 'result'; readonly id: number; readonly result: unknown }
  | { readonly type: 'failure'; readonly id: number; readonly message: string }
  | { readonly type: 'progress'; readonly id: number; readonly task: string; readonly done: number }
  /** The analysis results have changed. */
  | { readonly type: 'changed' }
  /** The file or target has changed, so the page must request `getPanelContext`. */
  | { readonly type: 'targetChanged' }
  /** The editor's cursor is at this word. */
  | { readonly type: 'cursor'; readonly word: KeyedWordAddress };
