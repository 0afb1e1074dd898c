import { InputError } from '../../base/problem.ts';
import { writeTranscript } from '../../formats/writeTranscript.ts';
import type { Annotation } from './annotation.ts';
import { BUILT_IN } from './predictor.ts';
import type { AnnotatedEntry, AnnotatedWord } from './wordAnnotator.ts';

export const ANNOTATION_EXTENSIONS: readonly string[] = ['.jsonl', '.ctm'];

/** Numbers are rounded to multiples of 1 / PRECISION. */
const PRECISION = 1e6;

/** Yields the text of a file with one of the {@link ANNOTATION_EXTENSIONS}, in chunks. */
export function writeAnnotation(
  { entries, source }: Annotation,
  extension: string,
): Iterable<string> {
  if (extension === '.jsonl') {
    return new JsonLinesFormatter().formatEntries(entries);
  }
  if (source.reason !== undefined) {
    throw InputError.fromMessage(undefined, source.reason);
  }
  return formatCtm(entries, extension);
}

function* formatCtm(entries: Iterable<AnnotatedEntry>, extension: string): Iterable<string> {
  for (const { id, rank, channel, words } of entries) {
    yield writeTranscript(
      [{ id: rank === undefined ? id : `${id}-${rank}`, channel, words }],
      extension,
    );
  }
}

/**
 * Concatenates cached strings, because `JSON.stringify` spends most of its time formatting numbers.
 */
class JsonLinesFormatter {
  private readonly formattedFractions = new Array<string | undefined>(PRECISION + 1);
  private readonly quotedStrings = new Map<string, string>();

  *formatEntries(entries: Iterable<AnnotatedEntry>): Iterable<string> {
    for (const { id, rank, channel, segment, words } of entries) {
      const prefix = JSON.stringify({ utterance: id, rank, channel }).slice(0, -1);
      const suffix = segment ? `,"segment":${JSON.stringify(segment)}}\n` : '}\n';
      for (const word of words) {
        yield prefix + this.formatFields(word) + suffix;
      }
    }
  }

  private formatFields(word: AnnotatedWord): string {
    const { prediction, flags, topFeatures } = word;
    let fields = `,"word":${this.quoteString(word.spelling)}`;
    fields += this.formatOptionalField(',"begin":', word.beginSeconds);
    fields += this.formatOptionalField(',"duration":', word.durationSeconds);
    fields += `,"confidence":${this.formatNumber(word.confidence)},"causes":{`;
    prediction?.causes.forEach(({ name, probability }, index) => {
      fields += `${index > 0 ? ',' : ''}${this.quoteString(name)}:${this.formatNumber(probability)}`;
    });
    fields += '}';
    if (prediction) {
      fields += `,"likeliestCause":${this.quoteString(prediction.likeliestCause)}`;
      fields += this.formatOptionalField(',"noKnownCause":', prediction.noKnownCause);
      fields += prediction.isFallback ? `,"model":${this.quoteString(BUILT_IN)}` : '';
    }
    if (topFeatures) {
      const formattedFeatures = topFeatures.map(
        ({ name, weight }) =>
          `{"name":${this.quoteString(name)},"weight":${this.formatNumber(weight)}}`,
      );
      fields += `,"cues":[${formattedFeatures.join(',')}]`;
    }
    return flags.length > 0 ? `${fields},"flags":${JSON.stringify(flags)}` : fields;
  }

  private formatOptionalField(key: string, value = NaN): string {
    return Number.isNaN(value) ? '' : key + this.formatNumber(value);
  }

  private formatNumber(value: number): string {
    const scaled = Math.round(value * PRECISION);
    return scaled >= 0 && scaled <= PRECISION
      ? (this.formattedFractions[scaled] ??= String(scaled / PRECISION))
      : JSON.stringify(scaled / PRECISION);
  }

  private quoteString(text: string): string {
    let quoted = this.quotedStrings.get(text);
    if (quoted === undefined) {
      quoted = JSON.stringify(text);
      this.quotedStrings.set(text, quoted);
    }
    return quoted;
  }
}
