import type { ComponentChild, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { TranscriptPosition } from '../../src/protocol/report.ts';
import { useConnection } from '../data/connection.ts';
import type { ParagraphReader } from './navigation.ts';
import { describeWord } from './paragraph.tsx';

const HOVER_DELAY_MS = 300;
const HOVER_WIDTH_PIXELS = 460;
/** An escape, a code span, bold or italic text: all the Markdown that the editor's hover has. */
const MARKDOWN_PATTERN =
  /\\(.)|(`+) (.*?) \2(?!`)|\*\*(.+?)\*\*|\*((?:\\.|[^*])+)\*|([^\\`*]+|.)/gs;

function renderMarkdown(markdown: string): ComponentChild[] {
  return Array.from(markdown.matchAll(MARKDOWN_PATTERN), (match) => {
    const [, escaped, , code, bold, italic, plain] = match as (string | undefined)[];
    if (code !== undefined) {
      return <code dir="auto">{code}</code>;
    }
    if (bold !== undefined) {
      return <b>{renderMarkdown(bold)}</b>;
    }
    return italic === undefined ? (escaped ?? plain) : <i>{renderMarkdown(italic)}</i>;
  });
}

export interface HoverTarget {
  readonly position: TranscriptPosition;
  readonly bounds: DOMRect;
}

interface Props extends HoverTarget {
  readonly readParagraph: ParagraphReader;
}

/** The text editor's hover or, in an exported page, a summary of the word's marks. */
export function WordHover({ position, bounds, readParagraph }: Props): VNode | null {
  const { editor } = useConnection().source;
  const [content, setContent] = useState<ComponentChild>();
  useEffect(() => {
    const loadContent = async (): Promise<void> => {
      const word = (await readParagraph(position.paragraph))?.words.at(position.word);
      if (!editor || !word?.tokenCount) {
        return setContent(word && describeWord(word));
      }
      const facts = await editor.getHoverText(position, 'quick');
      setContent(renderMarkdown(facts));
      const evidence = await editor.getHoverText(position, 'full');
      setContent(renderMarkdown(`${facts}\n\n${evidence}`.trim()));
    };
    const showFailure = (error: Error): void => setContent(error.message);
    const timer = setTimeout(() => void loadContent().catch(showFailure), HOVER_DELAY_MS);
    return () => clearTimeout(timer);
  }, []);
  const left = `${Math.max(0, Math.min(bounds.left, innerWidth - HOVER_WIDTH_PIXELS))}px`;
  const style =
    bounds.top > innerHeight / 2
      ? { left, bottom: `${innerHeight - bounds.top + 4}px` }
      : { left, top: `${bounds.bottom + 4}px` };
  return content ? (
    <div
      class="word-hover"
      role="tooltip"
      style={{ ...style, maxWidth: `${HOVER_WIDTH_PIXELS}px` }}
    >
      {content}
    </div>
  ) : null;
}
