const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];
const codesByLabel = new Map<string, string>();

/**
 * Converts a recogniser's language label (`deu`, `en_us`, `<|ja|>`, `english`) to a primary BCP 47
 * subtag (`de`, `en`, `ja`, `en`). Returns an empty string if `label` names no language.
 */
export function toLanguageCode(label: string): string {
  let code = codesByLabel.get(label);
  if (code === undefined) {
    code = parseLanguageLabel(/[a-z]+/.exec(label.toLowerCase())?.[0] ?? '');
    codesByLabel.set(label, code);
  }
  return code;
}

function parseLanguageLabel(name: string): string {
  if (name.length < 3) {
    return name.length === 2 ? name : '';
  }
  if (name.length === 3) {
    return name === 'und' ? '' : new Intl.Locale(name).language;
  }
  const displayNames = new Intl.DisplayNames('en', { type: 'language' });
  const codes = LETTERS.flatMap((first) => LETTERS.map((second) => first + second));
  const code = codes.find((candidate) => displayNames.of(candidate)?.toLowerCase() === name);
  return code ? new Intl.Locale(code).language : '';
}
