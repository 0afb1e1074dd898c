import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { TranscriptOutline, TranscriptPosition } from '../../src/protocol/report.ts';
import { useProgressiveQuery } from '../data/useQuery.ts';
import { LoadingIndicator } from '../status.tsx';
import { Paragraph } from './paragraph.tsx';

/** The height of a paragraph that has never been rendered. */
const ESTIMATED_PARAGRAPH_PIXELS = 56;
const PRELOAD_MARGIN = '100% 0px';

interface Props {
  readonly outline: TranscriptOutline;
  readonly pageIndex: number;
  /** Undefined unless it is on this page. */
  readonly active: TranscriptPosition | undefined;
  readonly matchedWords: ReadonlyMap<number, ReadonlySet<number>>;
}

/** Renders its paragraphs only while it is near the viewport or has the active word. */
export function Page(props: Props): VNode {
  const { outline, pageIndex, active } = props;
  const element = useRef<HTMLDivElement>(null);
  const [isNearViewport, setIsNearViewport] = useState(pageIndex === 0);
  const remainingCount = outline.paragraphCount - pageIndex * outline.paragraphsPerPage;
  const height = useRef(
    ESTIMATED_PARAGRAPH_PIXELS * Math.min(outline.paragraphsPerPage, remainingCount),
  );
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => {
        const { isIntersecting, boundingClientRect } = entries.at(-1)!;
        height.current = boundingClientRect.height;
        setIsNearViewport(isIntersecting);
      },
      { root: element.current!.parentElement, rootMargin: PRELOAD_MARGIN },
    );
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={element}>
      {isNearViewport || active ? (
        <Paragraphs {...props} placeholderHeight={height.current} />
      ) : (
        <div class="page-placeholder" style={{ height: `${height.current}px` }} />
      )}
    </div>
  );
}

function Paragraphs(props: Props & { readonly placeholderHeight: number }): VNode {
  const { outline, pageIndex, active, matchedWords, placeholderHeight } = props;
  const query = useProgressiveQuery('getTranscriptPage', pageIndex);
  const element = useRef<HTMLDivElement>(null);
  const isLoaded = query.value !== undefined;
  useLayoutEffect(() => {
    const word = active && element.current?.querySelector('[aria-current]');
    word?.scrollIntoView({ block: 'nearest' });
  }, [active, isLoaded]);
  if (!query.value) {
    return (
      <div class="page-placeholder" style={{ height: `${placeholderHeight}px` }}>
        <LoadingIndicator task="Reading the transcript" query={query} />
      </div>
    );
  }
  return (
    <div ref={element}>
      {query.error && <LoadingIndicator task="Predicting" query={query} />}
      {query.value.map((paragraph, offset) => {
        const index = pageIndex * outline.paragraphsPerPage + offset;
        return (
          <Paragraph
            key={index}
            paragraph={paragraph}
            index={index}
            activeWord={active?.paragraph === index ? active.word : undefined}
            matchedWords={matchedWords.get(index)}
          />
        );
      })}
    </div>
  );
}
