import type { Source } from '../../base/source.ts';
import { parseDocuments, JsonObject, type Json } from './jsonDocuments.ts';
import { toLabel, findString, findValue, type JsonPath } from './jsonPath.ts';
import type { VendorSchema } from './vendorSchema.ts';
import { MINIMAL_SEGMENTS, VENDORS } from './vendors.ts';

/** Sampled from each end, because a stream may start with many events that hold no result. */
const SAMPLED_DOCUMENTS = 50;
/** The keys allowed in a minimal result. Any other key makes it ordinary JSON. */
const MINIMAL_RESULT_KEY = /^(text|language|duration|usage|task|segments|words|result|logprobs)$/;

const SILENT_RESULT_KEYS =
  'totalBilledTime|totalBilledDuration|metadata.totalBilledDuration|result_index|job|systeminfo';
const ENVELOPE_KEYS = [
  'result',
  'results',
  'output',
  'data',
  'response',
  'transcription',
  'transcript',
];
/** A server's envelope may itself be inside another. */
const ENVELOPE_PATHS = [
  ...ENVELOPE_KEYS,
  ...ENVELOPE_KEYS.flatMap((outer) => ENVELOPE_KEYS.map((inner) => `${outer}.${inner}`)),
];

const RECORDING_NAME = 'audio_filepath|audio|path|file|utt|utt_id|id';

/** Undefined for a manifest, and for JSON of other kinds. */
export function detectVendor(source: Source): VendorSchema | undefined {
  const documents = parseDocuments(source);
  let vendor = findSchema(documents);
  // Several documents with these keys are the rows of a manifest.
  for (const root of documents.length === 1 ? ENVELOPE_PATHS : []) {
    const results = vendor ? [] : unwrapDocuments(documents, root);
    const schema = results.length > 0 ? findSchema(results) : undefined;
    vendor ??= schema && { ...schema, root };
  }
  return vendor;
}

export function unwrapDocuments(documents: readonly Json[], root?: JsonPath): readonly Json[] {
  return root ? documents.flatMap((document) => findValue(document, root) ?? []) : documents;
}

function findSchema(allDocuments: readonly Json[]): VendorSchema | undefined {
  const lastDocuments = allDocuments.slice(
    Math.max(SAMPLED_DOCUMENTS, allDocuments.length - SAMPLED_DOCUMENTS),
  );
  const documents = [...allDocuments.slice(0, SAMPLED_DOCUMENTS), ...lastDocuments];
  const vendor = VENDORS.find(
    (schema) =>
      documents.some(
        (document) =>
          matchesEventType(schema, document) && findValue(document, schema.signature) !== undefined,
      ) &&
      (schema.matchesDocuments?.(documents) ?? true),
  );
  if (!vendor?.eventType && hasMultipleRecordings(documents)) {
    return undefined;
  }
  return vendor ?? (documents.every(isMinimalResult) ? MINIMAL_SEGMENTS : undefined);
}

export function matchesEventType({ eventType }: VendorSchema, document: Json): boolean {
  return eventType?.test(toLabel(findValue(document, 'type'))) ?? true;
}

/** Results for several recordings are a manifest, whatever other keys they have. */
function hasMultipleRecordings(documents: readonly Json[]): boolean {
  const names = documents.map((document) => findString(document, RECORDING_NAME)?.value);
  return new Set(names).size > 1 && documents.every((document) => findString(document, 'text'));
}

function isMinimalResult(document: Json): boolean {
  if (!(document instanceof JsonObject) || !findString(document, 'text')) {
    // The services return this for audio without speech.
    const results = findValue(document, 'results|transcription');
    const hasVendorKey = findValue(document, SILENT_RESULT_KEYS) !== undefined;
    return (
      hasVendorKey && (results === undefined || (Array.isArray(results) && results.length === 0))
    );
  }
  const isSegment =
    ['start', 'end'].every((key) => document.keys.includes(key)) &&
    !findString(document, RECORDING_NAME);
  return isSegment || document.keys.every((key) => MINIMAL_RESULT_KEY.test(key));
}
