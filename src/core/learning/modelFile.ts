import * as v from 'valibot';
import { InputError } from '../base/problem.ts';
import { ResultCache } from '../base/resultCache.ts';

const MODEL_FORMAT = 'misheard-model';

/** Increment a kind's version when its body changes, and keep reading every previous version. */
const MODEL_VERSIONS = { confidence: 2, fusion: 2, rescoring: 1 } as const;

export type ModelKind = keyof typeof MODEL_VERSIONS;

/**
 * The key in a model file of each property that has another name in the code. It applies at any
 * depth, so no other property of a model may have either name.
 */
const STORED_KEYS = new Map(
  Object.entries({
    architecture: 'recipe',
    confidenceCounts: 'memory',
    correctCounts: 'right',
    featureCount: 'cueCount',
    featureNames: 'cues',
    fusionCounts: 'experience',
    otherSystemNames: 'witnesses',
    outlierThreshold: 'unusualPause',
    requiredEvidence: 'needs',
    textSettings: 'text',
    totalCounts: 'seen',
  }),
);
const PROPERTY_NAMES = new Map(Array.from(STORED_KEYS, ([name, key]) => [key, name]));

/** An unknown feature would read as missing, and so change the results without an error. */
export function createFeatureNamesSchema(
  isKnown: (name: string) => boolean,
): v.GenericSchema<string[]> {
  const nameSchema = v.pipe(
    v.string(),
    v.check(isKnown, ({ input }) => `Unknown feature "${input}". Update Misheard, or train again.`),
  );
  return v.pipe(v.array(nameSchema), v.minLength(1));
}

/** Gives a part of a model a cache for what is derived from it. It is never stored. */
export const cacheSchema = v.pipe(
  v.optional(v.unknown(), null),
  v.transform(() => new ResultCache()),
);

const envelopeSchema = v.object({
  format: v.literal(MODEL_FORMAT),
  kind: v.string(),
  version: v.pipe(v.number(), v.integer(), v.minValue(1)),
  model: v.unknown(),
});

type Envelope = v.InferOutput<typeof envelopeSchema>;

export function writeModel(kind: ModelKind, body: unknown): string {
  const envelope: Envelope = {
    format: MODEL_FORMAT,
    kind,
    version: MODEL_VERSIONS[kind],
    model: renameKeys(body, STORED_KEYS),
  };
  return `${JSON.stringify(envelope)}\n`;
}

/** The body of a stored model. Throws an `InputError` that says why a file cannot be used. */
export function readModel<Body>(
  text: string,
  path: string,
  kind: ModelKind,
  schema: v.GenericSchema<unknown, Body>,
): Body {
  const envelope = parseEnvelope(text, path);
  if (envelope.kind !== kind) {
    throw InputError.fromMessage(
      path,
      `This is a ${envelope.kind} model, but a ${kind} model is needed here. ` +
        `"misheard train ${kind}" writes one.`,
    );
  }
  if (envelope.version > MODEL_VERSIONS[kind]) {
    throw InputError.fromMessage(
      path,
      `This model has format version ${envelope.version}, and this release of Misheard reads ` +
        `up to version ${MODEL_VERSIONS[kind]}. Update Misheard, or train the model again.`,
    );
  }
  const body = v.safeParse(schema, renameKeys(envelope.model, PROPERTY_NAMES), {
    abortEarly: true,
  });
  if (!body.success) {
    const [issue] = body.issues;
    const fieldPath = (v.getDotPath(issue) ?? 'model').replace(
      /\w+/g,
      (name) => STORED_KEYS.get(name) ?? name,
    );
    throw InputError.fromMessage(path, `This model is damaged at "${fieldPath}": ${issue.message}`);
  }
  return body.output;
}

/**
 * Returns `readModel` with a cache of its latest result. Every edit creates a new corpus, which
 * should not parse the same model again.
 */
export function createModelParser<Body>(
  kind: ModelKind,
  schema: v.GenericSchema<unknown, Body>,
): (text: string, path: string) => Body {
  let latest: { readonly text: string; readonly body: Body } | undefined;
  return (text, path) => {
    if (latest?.text !== text) {
      latest = { text, body: readModel(text, path, kind, schema) };
    }
    return latest.body;
  };
}

/** For a setting that takes models of several kinds. */
export function readModelKind(text: string, path: string): string {
  return parseEnvelope(text, path).kind;
}

function parseEnvelope(text: string, path: string): Envelope {
  const envelope = v.safeParse(v.pipe(v.string(), v.parseJson(), envelopeSchema), text);
  if (envelope.success) {
    return envelope.output;
  }
  throw InputError.fromMessage(
    path,
    text.includes(`"${MODEL_FORMAT}"`)
      ? 'This model is damaged or cut short. Copy or train it again.'
      : 'This is not a Misheard model. "misheard train" writes one.',
  );
}

/** Also omits caches. */
function renameKeys(value: unknown, newKeys: ReadonlyMap<string, string>): unknown {
  if (Array.isArray(value)) {
    // Most of a model is arrays of numbers or tuples, which have no keys.
    return isRecord(value[0]) ? value.map((item) => renameKeys(item, newKeys)) : value;
  }
  if (!isRecord(value)) {
    return value;
  }
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, item]) => !(item instanceof ResultCache))
      .map(([key, item]) => [newKeys.get(key) ?? key, renameKeys(item, newKeys)]),
  );
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
