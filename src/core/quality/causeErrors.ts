import { CONDITIONS, type Condition } from '../audio/conditions/acousticTracks.ts';
import { getPredictor } from '../confidence/prediction/predictor.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { sum } from '../numeric/vectors.ts';
import { ABSENT } from '../transcript/tokenizedTranscript.ts';
import { DROPPED_SPEECH } from './causeDescriptions.ts';
import { getExpectedErrors } from './expectedErrors.ts';
import { getRecordings } from './recordings.ts';

const CONDITION_NAMES = new Set<string>(CONDITIONS);

/**
 * Under a condition some wrong words also turn right, so it adds fewer errors than it causes. These
 * are the errors added to the clean twins of `causes/train`, over the errors attributed there.
 */
const NET_ERROR_FRACTIONS: Readonly<Record<Condition, number>> = {
  noise: 0.57,
  music: 0.97,
  overlappingSpeech: 0.92,
  reverberation: 0.63,
  lowBandwidth: 0.82,
  clipping: 0.93,
  packetLoss: 0.75,
  fastSpeech: 0.84,
  noSpeech: 1,
};

/** Returns the fraction of a cause's errors by which the total would fall without the cause. */
export function getNetErrorFraction(name: string): number {
  return CONDITION_NAMES.has(name) ? NET_ERROR_FRACTIONS[name as Condition] : 1;
}

/** The expected errors of one cause. Each array is indexed by recording. */
export class CauseErrors {
  readonly errors: Float64Array;
  /** The token with the most errors from this cause, or `ABSENT`. */
  readonly exampleTokens: Int32Array;
  private readonly exampleErrors: Float64Array;

  constructor(recordingCount: number) {
    this.errors = new Float64Array(recordingCount);
    this.exampleTokens = new Int32Array(recordingCount).fill(ABSENT);
    this.exampleErrors = new Float64Array(recordingCount);
  }

  addErrors(recording: number, token: number, errors: number): void {
    this.errors[recording] += errors;
    if (token !== ABSENT && errors > this.exampleErrors[recording]) {
      this.exampleErrors[recording] = errors;
      this.exampleTokens[recording] = token;
    }
  }
}

/**
 * Divides a system's expected errors among their causes, by name. Of a flagged word or of dropped
 * speech, the acoustic conditions take their share, and the flag takes the rest.
 */
export function attributeErrors(
  evaluation: Evaluation,
  systemIndex: number,
): Map<string, CauseErrors> {
  const { ids, recordingByUtterance } = getRecordings(evaluation);
  const { tokenErrors, flagsByToken, droppedSpans } = getExpectedErrors(evaluation, systemIndex);
  const { tokenized } = evaluation.systems[systemIndex];
  const predictor = getPredictor(evaluation, tokenized);
  const errorsByCause = new Map<string, CauseErrors>();
  const getCauseErrors = (name: string): CauseErrors => {
    const causeErrors = errorsByCause.get(name) ?? new CauseErrors(ids.length);
    errorsByCause.set(name, causeErrors);
    return causeErrors;
  };

  recordingByUtterance.forEach((recording, utterance) => {
    const output = predictor.getUtterancePrediction(utterance);
    if (!output) {
      return;
    }
    const { causes } = output.getCauses();
    const targets = causes.map(({ name }) => getCauseErrors(name));
    const { offsets } = tokenized;
    for (let token = offsets[utterance]; token < offsets[utterance + 1]; token++) {
      const row = token - output.firstToken;
      const errorsPerWrongWord = tokenErrors[token] / (1 - output.confidence[row]);
      const flags = flagsByToken.get(token);
      let remaining = tokenErrors[token];
      for (let index = 0; index < causes.length; index++) {
        const errors = errorsPerWrongWord * causes[index].withWrong[row];
        // It is NaN for a cause that was not scored for this token.
        if (errors > 0 && (!flags || CONDITION_NAMES.has(causes[index].name))) {
          targets[index].addErrors(recording, token, errors);
          remaining -= errors;
        }
      }
      if (flags) {
        const name = flags.includes('repetitionLoop') ? 'repetitionLoop' : 'noSpeech';
        getCauseErrors(name).addErrors(recording, token, remaining);
      }
    }
  });

  for (const { utterance, token, deletions, conditionShares } of droppedSpans) {
    const recording = recordingByUtterance[utterance];
    CONDITIONS.forEach((name, index) =>
      getCauseErrors(name).addErrors(recording, token, deletions * conditionShares[index]),
    );
    getCauseErrors(DROPPED_SPEECH).addErrors(
      recording,
      token,
      deletions * (1 - sum(conditionShares)),
    );
  }
  return errorsByCause;
}
