import {
  MAX_PHONETIC_DISTANCE,
  type PhoneticMatcher,
} from '../../text/pronunciation/phoneticMatcher.ts';
import { areInflectedForms } from './inflection.ts';
import { assignKind, isGap, isUnclassified, getSideWords, type Link } from './wordLinks.ts';

const MAX_MATCH_LINKS = 4;

interface PhoneticMatch {
  readonly links: readonly Link[];
  readonly distance: number;
}

/**
 * Classifies the words or short phrases in `run` that sound alike, and inflected forms of the same
 * word.
 */
export function classifySoundAlikes(
  run: readonly Link[],
  pronouncer: PhoneticMatcher,
  isEnglish: boolean,
): void {
  const matches: PhoneticMatch[] = [];
  for (let start = 0; start < run.length; start++) {
    for (let end = Math.min(run.length, start + MAX_MATCH_LINKS); end > start; end--) {
      const links = run.slice(start, end);
      const referenceWords = getSideWords(links, 'referenceWord');
      const hypothesisWords = getSideWords(links, 'hypothesisWord');
      if (referenceWords.length > 0 && hypothesisWords.length > 0) {
        matches.push({
          links,
          distance: pronouncer.computeDistance(referenceWords, hypothesisWords),
        });
      }
    }
  }
  const isInflection = (link: Link): boolean =>
    !isGap(link) && areInflectedForms(link.referenceWord, link.hypothesisWord, isEnglish);
  // The match with the smallest distance determines the boundaries between events.
  const closeMatches = matches.filter(({ distance }) => distance <= MAX_PHONETIC_DISTANCE);
  closeMatches.sort((a, b) => a.distance - b.distance || a.links.length - b.links.length);
  for (const { links, distance } of closeMatches) {
    if (links.every(isUnclassified)) {
      // A homophone such as "it's" for "its" is a sound-alike, not an inflection.
      const isOtherForm = links.length === 1 && distance > 0 && isInflection(links[0]);
      assignKind(links, isOtherForm ? 'inflection' : 'soundAlike');
    }
  }
  for (const link of run.filter(isUnclassified).filter(isInflection)) {
    assignKind([link], 'inflection');
  }
}
