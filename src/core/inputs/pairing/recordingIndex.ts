import { createIndexRange } from '../../base/indexRange.ts';
import { getRecordingId } from '../../formats/fileNames.ts';
import { getUtteranceIds } from '../../transcript/entryIds.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import { matchChannelsByNumber } from './channelNames.ts';

/** Returns the id by which each entry is paired. A file without ids uses its stem. */
export function getRecordingIds(transcript: Transcript): readonly string[] {
  const { entries, keyType, sources } = transcript;
  if (keyType === 'line') {
    const stems = sources.map((source) => getRecordingId(source.path));
    return Array.from(entries.sources, (source) => stems[source]);
  }
  return getUtteranceIds(transcript);
}

export function hasSingleRecording(transcript: Transcript): boolean {
  const ids = getRecordingIds(transcript);
  return ids.every((id) => id === ids[0]);
}

/**
 * Readers reject a repeated id, unless the transcript has channels or a list, or is named by file.
 */
function hasDistinctIds({ keyType, entries, isNamedByFile }: Transcript): boolean {
  return keyType === 'id' && !entries.channels && !entries.list && !isNamedByFile;
}

/**
 * The recordings and channels of an `UtteranceSet`, with a lookup from another file's ids to their
 * rows.
 */
export class RecordingIndex {
  recordings: string[] = [];
  channels: string[] = [];
  private nextChannel: number[] = [];
  private hasRepeatedRecording = false;
  private firstRows: Map<string, number> | undefined;
  private rowByLowerCaseId: Map<string, number> | undefined;
  readonly hasChannels: boolean;

  constructor(hasChannels: boolean) {
    this.hasChannels = hasChannels;
  }

  /**
   * The first row of each recording; `nextChannel` links the other rows. Built lazily, as it is
   * often not needed.
   */
  private get rowByRecording(): Map<string, number> {
    if (!this.firstRows) {
      const rows = (this.firstRows = new Map<string, number>());
      this.recordings.forEach((recording, row) => rows.set(recording, row));
    }
    return this.firstRows;
  }

  has(recording: string): boolean {
    return this.rowByRecording.has(recording);
  }

  /**
   * Adds rows for the new recordings and channels in `transcript`, and returns the row of each of
   * its entries.
   */
  addTranscript(transcript: Transcript): Int32Array {
    const ids = getRecordingIds(transcript);
    if (this.recordings.length === 0 && hasDistinctIds(transcript)) {
      this.recordings = [...ids];
      this.channels = new Array<string>(ids.length).fill('');
      this.nextChannel = new Array<number>(ids.length).fill(ABSENT);
      this.firstRows = undefined;
      return createIndexRange(ids.length);
    }
    const rows = this.findRows(transcript);
    const channelRenames = this.computeChannelRenames(transcript);
    const { channels } = transcript.entries;
    for (let entry = 0; entry < rows.length; entry++) {
      if (rows[entry] === ABSENT) {
        const channel = this.hasChannels && channels ? channels[entry] : '';
        rows[entry] = this.getOrAddRow(ids[entry], channelRenames.get(channel) ?? channel);
      }
    }
    this.rowByLowerCaseId = undefined;
    return rows;
  }

  /** For each entry its row, or `ABSENT`. */
  findRows(transcript: Transcript): Int32Array {
    const ids = getRecordingIds(transcript);
    const rows = new Int32Array(ids.length).fill(ABSENT);
    if (this.recordings.length === 0) {
      return rows;
    }
    const { channels } = transcript.entries;
    const channelRenames = this.computeChannelRenames(transcript);
    const hasMatchingChannel = (entry: number): boolean =>
      this.hasChannels && channels
        ? channelRenames.size === 0 && channels[entry] === this.channels[entry]
        : !this.hasRepeatedRecording;
    let transcriptIds: Set<string> | undefined;
    for (let entry = 0; entry < ids.length; entry++) {
      // Files usually list their utterances in the same order, which avoids the map lookup.
      if (ids[entry] === this.recordings[entry] && hasMatchingChannel(entry)) {
        rows[entry] = entry;
        continue;
      }
      let row = this.rowByRecording.get(ids[entry]);
      if (row === undefined) {
        row = this.findRowByIdVariant(ids[entry], channels?.[entry]);
        transcriptIds ??= new Set(ids);
        row = row !== undefined && transcriptIds.has(this.recordings[row]) ? undefined : row;
      }
      if (row !== undefined && this.hasChannels && channels) {
        row = this.findChannelRow(row, channelRenames.get(channels[entry]) ?? channels[entry]);
      }
      rows[entry] = row ?? ABSENT;
    }
    return rows;
  }

  /** Returns the ids for display. The channel is appended if a recording has several. */
  getDisplayIds(): string[] {
    if (!this.hasRepeatedRecording) {
      return this.recordings;
    }
    return this.recordings.map((recording, row) => {
      const firstRow = this.rowByRecording.get(recording) ?? row;
      return this.nextChannel[firstRow] === ABSENT
        ? recording
        : `${recording}-${this.channels[row]}`;
    });
  }

  private getOrAddRow(recording: string, channel: string): number {
    const firstRow = this.rowByRecording.get(recording);
    const existingRow = firstRow === undefined ? undefined : this.findChannelRow(firstRow, channel);
    if (existingRow !== undefined) {
      return existingRow;
    }
    const row = this.recordings.push(recording) - 1;
    this.channels.push(channel);
    this.nextChannel.push(firstRow === undefined ? ABSENT : this.nextChannel[firstRow]);
    if (firstRow === undefined) {
      this.rowByRecording.set(recording, row);
    } else {
      this.nextChannel[firstRow] = row;
      this.hasRepeatedRecording = true;
    }
    return row;
  }

  private findChannelRow(firstRow: number, channel: string): number | undefined {
    for (let row = firstRow; row !== ABSENT; row = this.nextChannel[row]) {
      if (this.channels[row].toLowerCase() === channel.toLowerCase()) {
        return row;
      }
    }
    return undefined;
  }

  /** As in sclite, ids are case-insensitive. An id may also include the channel: `call-A`. */
  private findRowByIdVariant(id: string, channel: string | undefined): number | undefined {
    this.rowByLowerCaseId ??= new Map(
      Array.from(this.rowByRecording, ([recording, row]) => [recording.toLowerCase(), row]),
    );
    const spellings = channel === undefined ? [id] : [id, `${id}-${channel}`, `${id}_${channel}`];
    const rows = spellings.map((spelling) => this.rowByLowerCaseId?.get(spelling.toLowerCase()));
    return rows.find((row) => row !== undefined);
  }

  /** Empty when the transcript already uses the channel names of this index. */
  private computeChannelRenames({ entries }: Transcript): Map<string, string | undefined> {
    if (!this.hasChannels || !entries.channels) {
      return new Map();
    }
    const renames = matchChannelsByNumber(entries.channels, this.channels);
    const knownNames = new Set(this.channels);
    const sharedCount = [...renames.keys()].filter((name) => knownNames.has(name)).length;
    // Channels 0 and 1 share a name with 1 and 2, but not its meaning.
    const isRenumbered = sharedCount < renames.size && [...renames.values()].every(Boolean);
    return sharedCount === 0 || isRenumbered ? renames : new Map<string, string>();
  }
}
