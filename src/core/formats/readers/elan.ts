import { XmlElement, XmlError, parseXml } from '@rgrove/parse-xml';
import { InputError } from '../../base/problem.ts';
import type { Source } from '../../base/source.ts';
import { decodeCharacterReferences } from '../scanning/cueText.ts';
import { createTierFormat, type Annotation, type Tier } from './tiers.ts';

/** Toolbox and FLEx put utterance ids on a speaker's first tier, and the words on one named so. */
const TRANSCRIPTION_TIER_NAME = /^(tx|txt|text|orth\w*|transcription)(@|$)/i;
const ID_TIER_NAME = /^(ref|id)(@|$)/i;

type TimeSpan = Pick<Annotation, 'beginSeconds' | 'endSeconds'>;

/** ELAN's `.eaf`. */
export const elanFormat = createTierFormat({
  name: 'eaf',
  matchesSample: ({ source }) =>
    /^\s*<[^]*<ANNOTATION_DOCUMENT\s|^\s*<ANNOTATION_DOCUMENT[\s>]/.test(
      source.text.slice(0, 1000),
    ),
  parseTiers,
  decodeWord: decodeCharacterReferences,
});

function parseTiers(source: Source): Tier[] {
  const root = parseRoot(source);
  const secondsBySlot = new Map(
    findElements(root, 'TIME_ORDER')
      .flatMap((order) => findElements(order, 'TIME_SLOT'))
      .map(({ attributes }) => [attributes.TIME_SLOT_ID, Number(attributes.TIME_VALUE) / 1000]),
  );
  const tiers = findElements(root, 'TIER');
  const spansById = new Map<string, TimeSpan>();
  for (const { attributes } of tiers.flatMap(findAnnotations)) {
    spansById.set(attributes.ANNOTATION_ID, {
      beginSeconds: secondsBySlot.get(attributes.TIME_SLOT_REF1) ?? NaN,
      endSeconds: secondsBySlot.get(attributes.TIME_SLOT_REF2) ?? NaN,
    });
  }
  return tiers.map((tier) => {
    const { TIER_ID: name = '', PARTICIPANT: speaker, PARENT_REF: parent } = tier.attributes;
    const isAuxiliary = parent
      ? !(ID_TIER_NAME.test(parent) && TRANSCRIPTION_TIER_NAME.test(name))
      : ID_TIER_NAME.test(name);
    const annotations = findAnnotations(tier).flatMap((annotation) => {
      const { ANNOTATION_ID: id, ANNOTATION_REF: alignedId = id } = annotation.attributes;
      const { beginSeconds = NaN, endSeconds = NaN } = spansById.get(alignedId) ?? {};
      return findElements(annotation, 'ANNOTATION_VALUE').map((value) => ({
        beginSeconds,
        endSeconds,
        ...findContentSpan(source, value),
      }));
    });
    return { name, start: tier.start, speaker, isAuxiliary, annotations };
  });
}

function parseRoot({ path, text }: Source): XmlElement {
  try {
    return parseXml(text, { includeOffsets: true }).root!;
  } catch (error) {
    if (error instanceof XmlError) {
      const [reason] = error.message.split('\n');
      throw InputError.fromMessage(path, `This ELAN file is not valid XML: ${reason}.`);
    }
    throw error;
  }
}

/** The child elements of `parent`; only those called `name`, if it is given. */
function findElements(parent: XmlElement, name?: string): XmlElement[] {
  return parent.children.filter(
    (child): child is XmlElement =>
      child instanceof XmlElement && child.name === (name ?? child.name),
  );
}

function findAnnotations(tier: XmlElement): XmlElement[] {
  return findElements(tier, 'ANNOTATION').flatMap((wrapper) => findElements(wrapper));
}

/** The source offsets between the tags of `element`. */
function findContentSpan({ text }: Source, element: XmlElement): { start: number; end: number } {
  const start = text.indexOf('>', element.start) + 1;
  return { start, end: Math.max(start, text.lastIndexOf('<', element.end - 1)) };
}
