import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type {
  KeyedWordAddress,
  ReviewRequest,
  TranscriptOutline,
  TranscriptPosition,
  WordCorrection,
} from '../../src/protocol/report.ts';
import { Button, IconButton } from '../controls.tsx';
import { useConnection } from '../data/connection.ts';
import { useQuery } from '../data/useQuery.ts';
import { Icon } from '../icons.tsx';
import { LoadingIndicator, Warning } from '../status.tsx';
import { CorrectionsContext, useCorrections } from './corrections.ts';
import { createParagraphReader, findElementPosition, moveByArrowKey } from './navigation.ts';
import { Page } from './page.tsx';
import { describeWord } from './paragraph.tsx';
import { Search, type MatchedWords } from './search.tsx';
import { Legend, Strip } from './strip.tsx';
import { createEditorAudio, createFileAudio, OpenAudioButton } from './transcriptAudio.tsx';
import { TranscriptPlayer } from './transcriptPlayer.ts';
import { useDefaultFocus } from './useDefaultFocus.ts';
import { WordHover, type HoverTarget } from './wordHover.tsx';
import { ReviewView } from './reviewView.tsx';

const FIRST_POSITION = { paragraph: 0, word: 0 };

interface Props {
  /** A word that the editor has requested. */
  readonly target?: KeyedWordAddress | null;
  readonly canReview?: boolean;
}

interface TranscriptProps extends Pick<Props, 'target'> {
  readonly outline: TranscriptOutline;
  readonly initialPosition: TranscriptPosition | undefined;
  readonly onReview: ((request: ReviewRequest, position?: TranscriptPosition) => void) | undefined;
}

export function TranscriptView({ target, canReview }: Props): VNode {
  const query = useQuery('getTranscriptOutline');
  const [reviewRequest, setReviewRequest] = useState<ReviewRequest>();
  /** Where the user left the text for a review, until the editor requests another word. */
  const [resumePosition, setResumePosition] = useState<TranscriptPosition>();
  useEffect(() => setResumePosition(undefined), [target]);
  if (reviewRequest) {
    return (
      <ReviewView initialRequest={reviewRequest} onClose={() => setReviewRequest(undefined)} />
    );
  }
  function startReview(request: ReviewRequest, position?: TranscriptPosition): void {
    setResumePosition(position);
    setReviewRequest(request);
  }
  return query.value ? (
    <Transcript
      outline={query.value}
      target={resumePosition ? undefined : target}
      initialPosition={resumePosition}
      onReview={canReview ? startReview : undefined}
    />
  ) : (
    <LoadingIndicator task="Reading the transcript" query={query} />
  );
}

function Transcript({ outline, target, initialPosition, onReview }: TranscriptProps): VNode {
  const { source, runAction } = useConnection();
  const { editor } = source;
  const { hasReference, paragraphCount, paragraphsPerPage, omittedUtteranceCount } = outline;
  const root = useRef<HTMLDivElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const [active, setActive] = useState(initialPosition);
  const [isPlaying, setIsPlaying] = useState(false);
  const [announcement, setAnnouncement] = useState('');
  const [hoverTarget, setHoverTarget] = useState<HoverTarget>();
  const [matchedWords, setMatchedWords] = useState<MatchedWords>(new Map());
  const readParagraph = useMemo(() => createParagraphReader(source, outline), [outline]);
  // The strip reads every paragraph, which would compete with the first page for the processor.
  const hasFirstPage = useQuery('getTranscriptPage', 0, 'quick').value !== undefined;
  const corrections = useCorrections();
  const [audioFiles, setAudioFiles] = useState<readonly File[]>([]);
  const audio = useMemo(
    () => (editor ? createEditorAudio(source) : createFileAudio(audioFiles)),
    [audioFiles],
  );
  const canPlay = editor !== undefined || audioFiles.length > 0;
  const player = useMemo(
    () =>
      new TranscriptPlayer(audio, readParagraph, {
        onMove: setActive,
        onPlayingChange: setIsPlaying,
      }),
    [audio, readParagraph],
  );
  useEffect(() => () => player.stop(), [player]);
  const markName = hasReference ? 'error' : 'low-confidence word';
  const getCorrection = ({ paragraph, word }: TranscriptPosition): WordCorrection | undefined =>
    corrections.get(paragraph)?.get(word);

  /** Stops playback, which would move the active word back. */
  function selectWord(position: TranscriptPosition | null): void {
    if (position) {
      player.stop();
      setActive(position);
      setHoverTarget(undefined);
      runAction(
        readParagraph(position.paragraph).then((paragraph) => {
          const word = paragraph?.words.at(position.word);
          setAnnouncement(word ? describeWord(word, getCorrection(position)) : '');
        }),
      );
    }
  }

  /** Skips the low-confidence words that the user has reviewed. */
  async function findMark(step: 1 | -1): Promise<TranscriptPosition | null> {
    const skipped = new Set<WordCorrection>();
    let position = active ?? null;
    for (;;) {
      position = await source.query('findTranscriptMark', [position, step]);
      const correction = position && !hasReference && getCorrection(position);
      if (!correction || !correction.isReviewed) {
        return position;
      }
      if (skipped.has(correction)) {
        return null;
      }
      skipped.add(correction);
    }
  }
  const goToMark = (step: 1 | -1): void =>
    runAction(
      findMark(step).then((position) =>
        position ? selectWord(position) : setAnnouncement(`No ${markName}s`),
      ),
    );
  const togglePlayback = (): void =>
    isPlaying ? player.stop() : runAction(player.play(active ?? FIRST_POSITION));
  const revealSource = (): void =>
    runAction(editor?.revealTranscriptWord(active ?? FIRST_POSITION));
  const reviewWorstSpans = (): void => onReview?.({ mode: 'worst' }, active);
  async function editActiveWord(): Promise<void> {
    const { paragraph, word } = active ?? FIRST_POSITION;
    const words = (await readParagraph(paragraph))?.words ?? [];
    // A gap has no written word, so the next word stands for it, or else the last.
    const written = [...words.slice(word), ...words.toReversed()].find((item) => item.writtenWords);
    const startWord = written?.writtenWords?.first;
    onReview?.({ mode: 'sequential', startWord, reopensStart: true }, active);
  }
  const focusText = (): void => scroller.current?.focus({ preventScroll: true });

  useEffect(() => {
    if (target) {
      runAction(source.query('findTranscriptWord', [target]).then(selectWord));
    }
  }, [target]);
  useDefaultFocus(scroller);

  function showHover(element: Element | null | undefined): void {
    const position = element ? findElementPosition(element) : undefined;
    setHoverTarget(position && { position, bounds: element!.getBoundingClientRect() });
  }

  function onClick(event: MouseEvent): void {
    const position = findElementPosition(event.target);
    if (position && getSelection()?.isCollapsed) {
      selectWord(position);
      runAction(
        readParagraph(position.paragraph).then((paragraph) =>
          audio.getClipKey(paragraph) === undefined ? undefined : player.play(position),
        ),
      );
    }
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    const move = (): void =>
      active
        ? runAction(moveByArrowKey(readParagraph, active, key).then(selectWord))
        : selectWord(FIRST_POSITION);
    const focusSearch = (): void =>
      root.current?.querySelector<HTMLElement>('.search-field')?.focus();
    const actions: Partial<Record<string, () => void>> = {
      Home: () => selectWord({ ...FIRST_POSITION }),
      End: () => selectWord({ paragraph: paragraphCount - 1, word: 0 }),
      F7: () => goToMark(shiftKey ? -1 : 1),
      n: () => goToMark(1),
      p: () => goToMark(-1),
      i: () => showHover(scroller.current?.querySelector('[aria-current]')),
      ...(onReview && { r: reviewWorstSpans, e: () => runAction(editActiveWord()) }),
      '/': focusSearch,
      Escape: () => selectWord(active ?? null),
      ...(canPlay && { ' ': togglePlayback }),
      ...(editor && { Enter: revealSource }),
    };
    const plainAction = key.startsWith('Arrow') ? move : actions[key];
    const action = ctrlKey || metaKey ? key === 'f' && focusSearch : !altKey && plainAction;
    if (action) {
      event.preventDefault();
      event.stopPropagation();
      action();
    }
  }

  const activePageIndex = active && Math.floor(active.paragraph / paragraphsPerPage);
  // Unchanged elements are reused, so that moving the active word renders only its page.
  const inactivePages = useMemo(
    () =>
      Array.from({ length: Math.ceil(paragraphCount / paragraphsPerPage) }, (_, pageIndex) => (
        <Page key={pageIndex} {...{ outline, pageIndex, matchedWords }} active={undefined} />
      )),
    [outline, matchedWords],
  );
  const pages = useMemo(
    () =>
      inactivePages.map((page, pageIndex) =>
        pageIndex === activePageIndex ? (
          <Page key={pageIndex} {...{ outline, pageIndex, matchedWords, active }} />
        ) : (
          page
        ),
      ),
    [inactivePages, active],
  );

  return (
    <div ref={root} class={hasReference ? 'transcript has-reference' : 'transcript'}>
      <div class="section-bar">
        <b>{outline.systemName}</b>
        {canPlay && (
          <IconButton label={isPlaying ? 'Stop (Space)' : 'Play (Space)'} onClick={togglePlayback}>
            <Icon name={isPlaying ? 'stop' : 'play'} />
          </IconButton>
        )}
        <IconButton label={`Previous ${markName} (P)`} onClick={() => goToMark(-1)}>
          <Icon name="ascending" />
        </IconButton>
        <IconButton label={`Next ${markName} (N)`} onClick={() => goToMark(1)}>
          <Icon name="descending" />
        </IconButton>
        {editor && (
          <IconButton label="Show in the source file (Enter)" onClick={revealSource}>
            <Icon name="source" />
          </IconButton>
        )}
        {onReview && <Button onClick={reviewWorstSpans}>Review (R)</Button>}
        {onReview && <Button onClick={() => runAction(editActiveWord())}>Edit (E)</Button>}
        {!editor && <OpenAudioButton onOpen={setAudioFiles} />}
        <Search onMatch={setMatchedWords} onSelect={selectWord} onClose={focusText} />
      </div>
      {hasFirstPage ? (
        <Strip hasReference={hasReference} active={active} onSelect={selectWord} />
      ) : (
        <div class="strip" />
      )}
      <Legend hasReference={hasReference} hasCorrections={corrections.size > 0} />
      {omittedUtteranceCount > 0 && (
        <Warning>
          This file omits the {omittedUtteranceCount} utterances with the fewest errors.
        </Warning>
      )}
      <div
        ref={scroller}
        class="transcript-text"
        role="document"
        aria-label="Transcript"
        tabIndex={0}
        onClick={onClick}
        onKeyDown={onKeyDown}
        onMouseOver={(event) => showHover(event.target as Element)}
        onMouseLeave={() => setHoverTarget(undefined)}
        onScroll={() => setHoverTarget(undefined)}
      >
        <CorrectionsContext.Provider value={corrections}>{pages}</CorrectionsContext.Provider>
      </div>
      <div aria-live="polite">
        <span class="announcement">{announcement}</span>
        {hoverTarget && (
          <WordHover
            key={JSON.stringify(hoverTarget.position)}
            {...hoverTarget}
            readParagraph={readParagraph}
          />
        )}
      </div>
    </div>
  );
}
