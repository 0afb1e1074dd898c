import type { FileSystem } from '../base/fileSystem.ts';
import { Lazy } from '../base/lazy.ts';
import { UsageError } from '../base/problem.ts';
import { kaldiTextFormat } from '../formats/readers/kaldiText.ts';
import { plainLinesFormat } from '../formats/readers/plainText.ts';
import type { ExplicitSettings } from '../settings/settingsSchema.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { TranscriptBuilder } from '../transcript/transcriptBuilder.ts';
import { createPlan, type Plan } from './plan.ts';

/** One utterance, utterances that pair by index, or utterances by id. */
export type Texts = string | readonly string[] | Readonly<Record<string, string>>;

const LINE_BREAK = /[\r\n]/g;

/** Plans texts that are in memory. Their shape says how they pair, so nothing is detected. */
export function planTexts(
  fileSystem: FileSystem,
  { reference, hypothesis }: { readonly reference: Texts; readonly hypothesis: Texts },
  settings: ExplicitSettings,
): Plan {
  const referenceTranscript = readTexts('reference', reference);
  const transcript = readTexts('hypothesis', hypothesis);
  if (referenceTranscript.keyType !== transcript.keyType) {
    throw new UsageError('reference and hypothesis must both be records, or neither');
  }
  const [referenceCount, hypothesisCount] = [referenceTranscript, transcript].map(
    ({ entries }) => entries.starts.length,
  );
  if (transcript.keyType === 'line' && referenceCount !== hypothesisCount) {
    const counts = `reference has ${referenceCount} texts and hypothesis has ${hypothesisCount}`;
    throw new UsageError(`${counts}; arrays pair by index, so their lengths must be equal`);
  }
  return createPlan({
    fileSystem,
    settings,
    references: [referenceTranscript],
    systems: [{ name: 'hypothesis', transcript, loadNbest: () => undefined }],
    formatReasons: new Map(['reference', 'hypothesis'].map((path) => [path, 'given as text'])),
    sidecarFiles: new Lazy(() => ({ settings: {}, problems: [] })),
  });
}

function replaceLineBreaks(text: string): string {
  return text.includes('\n') || text.includes('\r') ? text.replace(LINE_BREAK, ' ') : text;
}

export function readTexts(path: string, texts: Texts): Transcript {
  const isRecord = typeof texts === 'object' && !Array.isArray(texts);
  const isPlainRecord = isRecord && texts !== null && !(Symbol.iterator in texts);
  const lines = ([] as unknown[]).concat(isPlainRecord ? Object.values(texts) : texts);
  const invalidIndex = lines.findIndex((line) => typeof line !== 'string');
  if (invalidIndex >= 0) {
    const expected = 'a string, an array of strings, or a record from id to string';
    throw new UsageError(`${path} must be ${expected}; item ${invalidIndex} is not a string`);
  }
  const text = [...(lines as string[]).map(replaceLineBreaks), ''].join('\n');
  const builder = new TranscriptBuilder(path, [{ path, text }]);
  const transcript = plainLinesFormat.read(builder, { minLines: lines.length });
  if (!isRecord) {
    return transcript;
  }
  const { wordOffsets, sources, starts, ends } = transcript.entries;
  const entries = { ids: Object.keys(texts), wordOffsets, sources, starts, ends };
  return { ...transcript, format: kaldiTextFormat.name, keyType: 'id', entries };
}
