import { Lazy } from '../../base/lazy.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';

/**
 * For a format whose words have no other column. Word offsets would take two thirds of the memory,
 * so unless `needsWordOffsets` they are computed on demand, by calling `read` again.
 */
export function readWithLazyOffsets(
  builder: TranscriptBuilder,
  needsWordOffsets: boolean | undefined,
  read: (builder: TranscriptBuilder) => Transcript,
): Transcript {
  if (needsWordOffsets) {
    return read(builder);
  }
  builder.words.disableSourceOffsets();
  const transcript = read(builder);
  const { sources } = builder;
  const offsets = new Lazy(() => {
    const { starts, ends } = read(new TranscriptBuilder('', sources)).words;
    return { starts, ends };
  });
  const words = {
    ids: transcript.words.ids,
    get starts() {
      return offsets.value.starts;
    },
    get ends() {
      return offsets.value.ends;
    },
  };
  return { ...transcript, words };
}
