import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import type { Source } from '../../base/source.ts';
import { createFileSample } from '../fileSample.ts';
import type { LineScanner } from '../scanning/lineScanner.ts';

const BRACKETED = /^<[^<>]*>$/;
const DECLARATION = /^;;\s*LABEL\s+"([^"]*)"/gm;
/** `<o,f0,male>`, `<O>`, `<NA>`, `<>`; but not the sentence start `<s>`. */
const UNAMBIGUOUS_LABEL = /,|^<(?!s>).{0,2}>$/;
const SOUND_TAG = /^<(s|unk|sil|silence|hes|music|.*noise|laugh.*|cough|breath|inaudible)>$/i;

/**
 * An STM's label column is optional, so a leading `<noise>` may be a label or a word. The returned
 * function gives the labels in the scanner's current field, or undefined if the field is a word.
 */
export function createLabelParser(
  builder: TranscriptBuilder,
  source: Source,
  hasLabels: boolean | undefined,
): (line: LineScanner) => string[] | undefined {
  const declaredLabels = new Set(
    Array.from(source.text.matchAll(DECLARATION), ([, id]) => `<${id}>`),
  );
  const isOnEveryLine = createFileSample(source).lines.every(({ fields }) =>
    BRACKETED.test(fields[5]),
  );
  const isLabel = (field: string): boolean =>
    declaredLabels.has(field) ||
    UNAMBIGUOUS_LABEL.test(field) ||
    (isOnEveryLine && !SOUND_TAG.test(field));
  const reportedFields = new Set<string>();

  return (line) => {
    const field = line.getField();
    if (!BRACKETED.test(field)) {
      return undefined;
    }
    if (hasLabels ?? isLabel(field)) {
      return field.slice(1, -1).split(',').filter(Boolean);
    }
    if (hasLabels === undefined && !reportedFields.has(field)) {
      reportedFields.add(field);
      const hint = `If it is a label, add the line: ;; LABEL "${field.slice(1, -1)}" "" ""`;
      const message = `${field} stands where labels may, and is read as a word. ${hint}`;
      builder.addWarning(line.start, line.end, message);
    }
    return undefined;
  };
}
