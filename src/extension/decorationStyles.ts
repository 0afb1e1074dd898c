import type { ConfidenceMark, ErrorMark, ErrorName, Side, TextRange } from '../core/index.ts';
import { toRange } from './documents.ts';
import * as vscode from './vscode.ts';
import { formatPhrase } from './formatting.ts';
import { hasRightToLeftLetter, joinWords } from '../core/views/editor/textDirection.ts';

const MAX_INLINE_WORDS = 8;

/** Each level has a distinct border, so that none is distinguished by colour alone. */
const CONFIDENCE_LEVELS = [
  { below: 0.5, color: 'lowConfidence', borderStyle: 'solid', borderWidth: '1px' },
  { below: 0.75, color: 'mediumConfidence', borderStyle: 'dashed', borderWidth: '1px' },
  { below: 0.9, color: 'fairConfidence', borderStyle: 'dotted', borderWidth: '0 0 1px' },
];

const SIGNS = { deletion: '−', insertion: '+', substitution: '' };

type Style = vscode.TextEditorDecorationType;

function createThemeColor(name: string): vscode.ThemeColor {
  return new vscode.ThemeColor(`misheard.${name}`);
}

function createStyle(options: vscode.DecorationRenderOptions): Style {
  const rangeBehavior = vscode.DecorationRangeBehavior.ClosedClosed;
  return vscode.window.createTextEditorDecorationType({ ...options, rangeBehavior });
}

/** A strikethrough on a single E or a CJK character is hard to see, so a sign is added. */
function createStrikethroughStyle(error: ErrorName): Style {
  const color = createThemeColor(error);
  const before = { contentText: SIGNS[error], color };
  return createStyle({ color, fontWeight: 'bold', textDecoration: 'line-through', before });
}

/** Drawn behind the text, so that it does not split the line into separately ordered spans. */
function createOverlayStyle(error: ErrorName, borderStyle: string, borderWidth: string): Style {
  return createStyle({ borderColor: createThemeColor(error), borderStyle, borderWidth });
}

/**
 * Returns a predicate for marks on lines with right-to-left text. VS Code lays out the spans between
 * inline decorations from left to right, so those lines get none.
 */
function createRightToLeftPredicate({
  document,
}: vscode.TextEditor): (mark: { range: TextRange }) => boolean {
  const resultsByLine = new Map<number, boolean>();
  return ({
    range: {
      start: { line },
    },
  }) => {
    if (!resultsByLine.has(line)) {
      resultsByLine.set(
        line,
        line <= document.lineCount && hasRightToLeftLetter(document.lineAt(line - 1).text),
      );
    }
    return resultsByLine.get(line)!;
  };
}

function formatCounterpart(words: readonly string[]): string {
  return joinWords([formatPhrase(words, MAX_INLINE_WORDS)]);
}

/** The decoration types of all marks. */
export class DecorationStyles implements vscode.Disposable {
  private readonly confidenceStyles = CONFIDENCE_LEVELS.map(({ color, borderStyle, borderWidth }) =>
    createStyle({
      backgroundColor: createThemeColor(`${color}Background`),
      borderColor: createThemeColor('confidenceBorder'),
      borderStyle,
      borderWidth,
      borderRadius: '3px',
    }),
  );
  private readonly wordStyles: Record<ErrorName, Style> = {
    substitution: createStyle({
      color: createThemeColor('substitution'),
      fontWeight: 'bold',
      textDecoration: 'underline',
    }),
    insertion: createStrikethroughStyle('insertion'),
    deletion: createStrikethroughStyle('deletion'),
  };
  private readonly overlayStyles: Record<ErrorName, Style> = {
    substitution: createOverlayStyle('substitution', 'solid', '2px'),
    insertion: createOverlayStyle('insertion', 'dashed', '2px'),
    deletion: createOverlayStyle('deletion', 'double', '0 0 4px'),
  };
  private readonly gapStyle = createStyle({});
  private readonly causeStyle = createStyle({
    after: {
      color: createThemeColor('cause'),
      margin: '0 0 0 0.6ch',
      textDecoration: 'none; font-size: 85%',
    },
  });
  private readonly rulerStyle = createStyle({
    overviewRulerColor: createThemeColor('errorCluster'),
    overviewRulerLane: vscode.OverviewRulerLane.Center,
  });

  paintRuler(editor: vscode.TextEditor, clusters: readonly TextRange[]): void {
    editor.setDecorations(this.rulerStyle, clusters.map(toRange));
  }

  /** The question mark distinguishes a prediction from an observation. */
  paintCauses(editor: vscode.TextEditor, marks: readonly ConfidenceMark[]): void {
    const isRightToLeft = createRightToLeftPredicate(editor);
    const labels = marks.flatMap(({ range, cause }) =>
      cause && !isRightToLeft({ range })
        ? { range: toRange(range), renderOptions: { after: { contentText: `${cause}?` } } }
        : [],
    );
    editor.setDecorations(this.causeStyle, labels);
  }

  paintConfidence(editor: vscode.TextEditor, marks: readonly ConfidenceMark[]): void {
    // A correct word has at most the faintest mark, so that the observed errors stand out.
    const getLevel = ({ confidence, isCorrect }: ConfidenceMark): number => {
      const level = CONFIDENCE_LEVELS.findIndex(({ below }) => confidence < below);
      return isCorrect && level >= 0 ? CONFIDENCE_LEVELS.length - 1 : level;
    };
    this.confidenceStyles.forEach((style, level) => {
      const ranges = marks
        .filter((mark) => getLevel(mark) === level)
        .map(({ range }) => toRange(range));
      editor.setDecorations(style, ranges);
    });
  }

  paintErrors(editor: vscode.TextEditor, allMarks: readonly ErrorMark[], side: Side): void {
    const isRightToLeft = createRightToLeftPredicate(editor);
    for (const [name, style] of Object.entries(this.overlayStyles)) {
      const overlayMarks = allMarks.filter((mark) => mark.error === name && isRightToLeft(mark));
      editor.setDecorations(
        style,
        overlayMarks.map(({ range }) => toRange(range)),
      );
    }
    const marks = allMarks.filter((mark) => !isRightToLeft(mark));
    for (const [name, style] of Object.entries(this.wordStyles)) {
      const wordMarks = marks.filter(
        ({ error, placement }) => error === name && placement === 'on',
      );
      editor.setDecorations(
        style,
        wordMarks.map((mark) => createWordDecoration(mark, side)),
      );
    }
    const gapMarks = marks.filter(({ placement }) => placement !== 'on');
    editor.setDecorations(this.gapStyle, gapMarks.map(createGapDecoration));
  }

  dispose(): void {
    const { confidenceStyles, wordStyles, gapStyle, causeStyle, rulerStyle } = this;
    vscode.Disposable.from(
      ...confidenceStyles,
      ...Object.values(wordStyles),
      ...Object.values(this.overlayStyles),
      gapStyle,
      causeStyle,
      rulerStyle,
    ).dispose();
  }
}

function createWordDecoration(
  { range, counterpart }: ErrorMark,
  side: Side,
): vscode.DecorationOptions {
  if (counterpart.length === 0) {
    return { range: toRange(range) };
  }
  const isHypothesis = side === 'hypothesis';
  const after = {
    contentText: `${isHypothesis ? '→' : '≠'}${formatCounterpart(counterpart)}`,
    color: createThemeColor(isHypothesis ? 'referenceWord' : 'substitution'),
    fontStyle: 'italic',
    margin: '0 0 0 0.4ch',
  };
  return { range: toRange(range), renderOptions: { after } };
}

function createGapDecoration({
  error,
  placement,
  range,
  counterpart,
}: ErrorMark): vscode.DecorationOptions {
  const text = {
    contentText: `[${SIGNS[error]}${formatCounterpart(counterpart)}]`,
    color: createThemeColor(error),
    fontStyle: 'italic',
    margin: placement === 'before' ? '0 1ch 0 0' : '0 0 0 1ch',
  };
  const { start, end } = toRange(range);
  return placement === 'before'
    ? { range: new vscode.Range(start, start), renderOptions: { before: text } }
    : { range: new vscode.Range(end, end), renderOptions: { after: text } };
}
