import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { TranscriptParagraph } from '../../src/protocol/report.ts';
import { startClip, startFile, type ClipPlayback } from '../audio/clipPlayback.ts';
import { Button } from '../controls.tsx';
import type { ReportSource } from '../data/source.ts';

/** Where the transcript's audio comes from. */
export interface TranscriptAudio {
  /** Paragraphs with equal keys are played as one clip. Undefined without audio. */
  getClipKey(paragraph: TranscriptParagraph | undefined): unknown;
  /** Rejects, with the reason, if `paragraph` has no playable audio. */
  start(
    paragraph: TranscriptParagraph,
    seconds: number,
    signal: AbortSignal,
  ): Promise<ClipPlayback>;
}

export function createEditorAudio(source: ReportSource): TranscriptAudio {
  return {
    getClipKey: (paragraph) =>
      paragraph?.audioOffsetSeconds === undefined ? undefined : paragraph.utterance,
    start: ({ utterance }, beginSeconds, signal) =>
      startClip(source, utterance, { beginSeconds, endSeconds: Infinity }, signal),
  };
}

/** An exported page holds no audio. It plays `files`, each for the recording that it is named after. */
export function createFileAudio(files: readonly File[]): TranscriptAudio {
  const getStem = (name: string): string =>
    name
      .toLowerCase()
      .replaceAll(' ', '_')
      .replace(/(\.[a-z][a-z\d]{2,3})+$/, '');
  const filesByStem = new Map(files.map((file) => [getStem(file.name), file]));
  const findFile = (paragraph: TranscriptParagraph | undefined): File | undefined =>
    paragraph && filesByStem.get(getStem(paragraph.audioName));
  return {
    getClipKey: findFile,
    start(paragraph, seconds, signal) {
      const file = findFile(paragraph);
      return file
        ? Promise.resolve(startFile(file, seconds, signal))
        : Promise.reject(new Error(`Open the audio file named “${paragraph.audioName}”.`));
    },
  };
}

/** The files stay on the user's machine: the page's content security policy allows no request. */
export function OpenAudioButton({ onOpen }: { readonly onOpen: (files: File[]) => void }): VNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button onClick={() => input.current!.click()}>Open Audio…</Button>
      <input
        ref={input}
        type="file"
        accept="audio/*,video/*"
        multiple
        hidden
        onChange={({ currentTarget }) => onOpen(Array.from(currentTarget.files!))}
      />
    </>
  );
}
