import { Fragment, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type {
  TranscriptParagraph,
  TranscriptWord,
  WordCorrection,
} from '../../src/protocol/report.ts';
import { CorrectionsContext } from './corrections.ts';

/** The levels of the text editor's marks, most severe first. */
export const CONFIDENCE_LEVELS = [
  { below: 0.5, name: 'low-confidence' },
  { below: 0.75, name: 'medium-confidence' },
  { below: 0.9, name: 'fair-confidence' },
];

function formatTimestamp(seconds: number): string {
  const timestamp = new Date(1000 * Math.max(0, seconds)).toISOString().slice(14, 19);
  return seconds < 3600 ? timestamp : `${Math.floor(seconds / 3600)}:${timestamp}`;
}

/** A plain-text description of `word`, for screen readers and an exported page's hover. */
export function describeWord(word: TranscriptWord, correction?: WordCorrection): string {
  const { text, error, referenceText, confidence, cause, droppedSpeech } = word;
  const { replacement, isReviewed, insertion } = correction ?? {};
  const parts = [
    text,
    replacement !== undefined && `corrected to ${replacement || 'nothing'}`,
    isReviewed && 'reviewed',
    insertion?.text && `added ${insertion.placement} it: ${insertion.text}`,
    error,
    referenceText && `the reference has ${referenceText}`,
    confidence !== undefined && `confidence ${confidence.toFixed(2)}`,
    cause && `likeliest cause: ${cause}`,
    droppedSpeech?.description,
  ];
  return parts.filter(Boolean).join(', ') || 'no words';
}

interface Props {
  readonly paragraph: TranscriptParagraph;
  readonly index: number;
  readonly activeWord: number | undefined;
  readonly matchedWords: ReadonlySet<number> | undefined;
}

export function Paragraph({ paragraph, index, activeWord, matchedWords }: Props): VNode {
  const { heading, speaker, beginSeconds, condition, isRightToLeft, words } = paragraph;
  const corrections = useContext(CorrectionsContext).get(index);
  return (
    <div class="paragraph" data-paragraph={index}>
      <div class="paragraph-margin">
        {heading !== undefined && (
          <bdi class="paragraph-id" title={heading}>
            {heading}
          </bdi>
        )}
        {beginSeconds !== undefined && <time>{formatTimestamp(beginSeconds)}</time>}
        {speaker && (
          <bdi class="speaker" title={speaker}>
            {speaker}
          </bdi>
        )}
        {condition && <span class="condition">{condition}</span>}
      </div>
      <p dir={isRightToLeft ? 'rtl' : 'ltr'}>
        {words.map((word, wordIndex) => (
          <Fragment key={wordIndex}>
            {wordIndex > 0 && !word.isJoined && ' '}
            <Word
              word={word}
              correction={corrections?.get(wordIndex)}
              index={wordIndex}
              isActive={wordIndex === activeWord}
              isMatched={matchedWords?.has(wordIndex) === true}
            />
          </Fragment>
        ))}
      </p>
    </div>
  );
}

interface WordProps {
  readonly word: TranscriptWord;
  readonly correction: WordCorrection | undefined;
  readonly index: number;
  readonly isActive: boolean;
  readonly isMatched: boolean;
}

/** A review's decision replaces the predictions that it settles. */
function Word({ word, correction, index, isActive, isMatched }: WordProps): VNode {
  const { text, error, referenceText, droppedSpeech } = word;
  const { replacement, isReviewed, insertion } = correction ?? {};
  const { confidence = 1, cause }: Partial<TranscriptWord> =
    isReviewed || replacement !== undefined ? {} : word;
  const level = CONFIDENCE_LEVELS.find(({ below }) => confidence < below);
  const classNames = ['spoken', error && `is-${error}`, level?.name, isMatched && 'matched'];
  const gapPlacement = (insertion ?? droppedSpeech)?.placement;
  const gapLabel = insertion ? (
    insertion.text && <ins class="added-speech">{insertion.text}</ins>
  ) : (
    <bdi class="dropped-speech">[dropped speech]</bdi>
  );
  const decoded = (
    <span class={classNames.filter(Boolean).join(' ')}>
      {text || (error ? `[−${referenceText}]` : <span class="quiet">(no words)</span>)}
    </span>
  );
  return (
    <span class="transcript-word" data-word={index} aria-current={isActive || undefined}>
      {gapPlacement === 'before' && gapLabel}
      {replacement === undefined ? decoded : <del>{decoded}</del>}
      {replacement && <ins>{replacement}</ins>}
      {text && referenceText && <bdi class="reference-text">{referenceText}</bdi>}
      {cause && <bdi class="cause-label">{cause}?</bdi>}
      {gapPlacement === 'after' && gapLabel}
    </span>
  );
}
