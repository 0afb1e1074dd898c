import { is, safeParse } from 'valibot';
import type {
  ReportQueries,
  ReviewRequest,
  ReviewState,
  WordCorrection,
  TableView,
  PanelContext,
  WordLocation,
} from '../../protocol/report.ts';
import {
  envelopeSchema,
  requestSchema,
  type HostMessage,
  type ReviewAction,
  type WebviewRequest,
} from '../../protocol/webviewMessages.ts';

/** What the panel needs from the rest of the extension, for one request. */
export interface ReportHost {
  /** A slow query is preempted by any quick one, and then resumes. */
  query(method: keyof ReportQueries, args: unknown[], isSlow: boolean): Promise<unknown>;
  getBenchmark(metric: string): Promise<unknown>;
  /** Opens the decode of a cell of the latest benchmark. */
  openBenchmarkCell(system: string, testSet: string): Promise<void>;
  visit(): PanelContext | Promise<PanelContext>;
  getHoverText(location: WordLocation, hasEvidence: boolean): Promise<string>;
  reveal(location: WordLocation): Promise<void>;
  /** Moves the cursor to the first visible one of `locations`, without taking the focus. */
  follow(locations: readonly WordLocation[]): void;
  /** Only the transcript editor has these two. */
  review?(request: ReviewRequest, action: ReviewAction): Promise<ReviewState>;
  listCorrections?(): Promise<WordCorrection[]>;
  fuse(systemNames: readonly string[]): Promise<void>;
  save(fileName: string, text: string): Promise<void>;
  run(command: string): Promise<void>;
}

/** The reply to a message from the webview; undefined if it has no id to reply to. */
export async function createReply(
  message: unknown,
  host: ReportHost,
): Promise<HostMessage | undefined> {
  if (!is(envelopeSchema, message)) {
    return undefined;
  }
  const { id } = message;
  try {
    const request = safeParse(requestSchema, message);
    if (!request.success) {
      throw new Error(`The report made an invalid request. ${request.issues[0].message}`);
    }
    return { type: 'result', id, result: await dispatchRequest(request.output, host) };
  } catch (error) {
    return { type: 'failure', id, message: error instanceof Error ? error.message : String(error) };
  }
}

async function dispatchRequest(request: WebviewRequest, host: ReportHost): Promise<unknown> {
  switch (request.method) {
    case 'getPanelContext':
      return host.visit();
    case 'reveal':
      return host.reveal(await locateWord(host, 'locateWord', request.args[0]));
    case 'revealTranscriptWord':
      return host.reveal(await locateWord(host, 'locateTranscriptWord', request.args[0]));
    case 'getHoverText': {
      const [position, detailLevel] = request.args;
      return host.getHoverText(
        await locateWord(host, 'locateTranscriptWord', position),
        detailLevel === 'full',
      );
    }
    case 'follow':
      return host.follow(
        (await host.query('findUtteranceStarts', request.args, false)) as WordLocation[],
      );
    case 'getBenchmark':
      return host.getBenchmark(...request.args);
    case 'openBenchmarkCell':
      return host.openBenchmarkCell(...request.args);
    case 'review':
      return host.review?.(...request.args);
    case 'listCorrections':
      return host.listCorrections?.() ?? [];
    case 'fuse':
      return host.fuse(...request.args);
    case 'save':
      return host.save(...request.args);
    case 'run':
      return host.run(...request.args);
    default:
      return host.query(request.method, request.args, !isQuickRequest(request));
  }
}

async function locateWord(
  host: ReportHost,
  method: 'locateWord' | 'locateTranscriptWord',
  address: unknown,
): Promise<WordLocation> {
  const location = (await host.query(method, [address], false)) as WordLocation | null;
  if (!location) {
    throw new Error('That word is no longer in the file.');
  }
  return location;
}

function isQuickRequest(request: WebviewRequest): boolean {
  switch (request.method) {
    case 'getUtterancePage':
      return request.args[3] === 'quick' && isQuickView(request.args[0]);
    case 'findRowIndex':
      return isQuickView(request.args[0]);
    case 'getAlignmentOutline':
    case 'getSlots':
    case 'getTranscriptPage':
      return request.args.at(-1) === 'quick';
    default:
      return [
        'getTotals',
        'getTranscriptOutline',
        'findTranscriptMark',
        'findTranscriptWord',
        'searchTranscript',
        'findCellPosition',
        'getAudioClipInfo',
        'findTimeSpan',
        'readSamples',
      ].includes(request.method);
  }
}

/** Any other order or filter may need the vote, the prediction or the kinds of the whole corpus. */
function isQuickView({ sort, filter }: TableView): boolean {
  const isQuickKey = (key: string): boolean => /^(id$|words$|system:)/.test(key);
  const isQuickFilter =
    filter?.type === 'errors'
      ? isQuickKey(filter.column)
      : filter?.type !== 'event' && filter?.type !== 'confidence';
  return isQuickFilter && (!sort || isQuickKey(sort.key));
}
