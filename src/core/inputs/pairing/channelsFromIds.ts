import { InputError } from '../../base/problem.ts';
import { withIds } from '../../transcript/entryIds.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import { matchChannelsByNumber } from './channelNames.ts';

const ID_WITH_CHANNEL_PATTERN = /^(.+)[-_]([^-_]+)$/;

/**
 * A format without a channel column has ids such as `call_A`. If `reference` has channels, splits
 * such ids into recording and channel. Otherwise returns `transcript` unchanged.
 */
export function withChannelsFromIds(transcript: Transcript, reference: Transcript): Transcript {
  const { entries } = transcript;
  const { ids, channels } = reference.entries;
  if (!channels || entries.channels || entries.list || transcript.keyType !== 'id') {
    return transcript;
  }
  const channelsByRecording = new Map<string, Set<string>>();
  ids.forEach((id, entry) => {
    const key = id.toLowerCase();
    channelsByRecording.set(
      key,
      (channelsByRecording.get(key) ?? new Set<string>()).add(channels[entry]),
    );
  });
  const parts = entries.ids.map((id) => {
    const [, recording, channel] = ID_WITH_CHANNEL_PATTERN.exec(id) ?? [];
    const hasChannelSuffix = !channelsByRecording.has(id.toLowerCase()) && recording !== undefined;
    return hasChannelSuffix && channelsByRecording.has(recording.toLowerCase())
      ? { recording, channel }
      : undefined;
  });
  const referenceChannels = new Set(channels);
  const renames = matchChannelsByNumber(
    parts.flatMap((part) => part?.channel ?? []),
    channels,
  );
  const findReferenceChannel = (channel: string): string | undefined =>
    referenceChannels.has(channel) ? channel : renames.get(channel);
  // `call_1` to `call_9` are the utterances of a call, not its channels.
  if (renames.size === 0 || ![...renames.keys()].every(findReferenceChannel)) {
    return transcript;
  }
  const requireSingleChannel = (id: string): string => {
    const [first = channels[0], ...otherChannels] = channelsByRecording.get(id.toLowerCase()) ?? [];
    if (otherChannels.length > 0) {
      const message =
        `"${id}" names no channel as other ids do, but has several in the reference. ` +
        `Add one, as in ${id}_${first}, or use a .ctm or .jsonl file.`;
      throw InputError.fromMessage(transcript.path, message);
    }
    return first;
  };
  return withIds(transcript, {
    ids: parts.map((part, entry) => part?.recording ?? entries.ids[entry]),
    channels: parts.map((part, entry) =>
      part ? findReferenceChannel(part.channel)! : requireSingleChannel(entries.ids[entry]),
    ),
  });
}
