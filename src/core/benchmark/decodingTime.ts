import { parseDocuments, JsonObject } from '../formats/json/jsonDocuments.ts';
import { manifestFormat } from '../formats/readers/manifest.ts';
import type { Transcript } from '../transcript/transcript.ts';

/** Each is NaN unless every record of a manifest has it. */
export interface DecodingTime {
  readonly audioSeconds: number;
  readonly decodingSeconds: number;
}

export function readDecodingTime({ format, sources }: Transcript): DecodingTime {
  const records =
    format === manifestFormat.name ? sources.flatMap((source) => parseDocuments(source)) : [];
  const sumField = (key: string): number =>
    records.reduce<number>((sum, record) => {
      const value = record instanceof JsonObject ? record.get(key) : undefined;
      return sum + (typeof value === 'number' ? value : NaN);
    }, 0);
  return { audioSeconds: sumField('duration'), decodingSeconds: sumField('time') };
}

/** Returns seconds of audio per second of decoding, over all of `times`. */
export function computeRtfx(times: readonly DecodingTime[]): number | null {
  const audioSeconds = times.reduce((sum, time) => sum + (time.audioSeconds || NaN), 0);
  const rtfx = audioSeconds / times.reduce((sum, time) => sum + time.decodingSeconds, 0);
  return Number.isFinite(rtfx) ? rtfx : null;
}
