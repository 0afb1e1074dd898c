import { splitWords } from '../phraseTable.ts';

const toAlternationPattern = (words: string): string => `(?:${splitWords(words).join('|')})`;

/** Stems after which `ise` is not a suffix, and is also the American spelling. */
const ALWAYS_ISE =
  toAlternationPattern(`advert chast circumc exc exerc inc prec conc franch merchand parad prom
  prem dem surm treat expert pract ^mort chem pr upr sunr moonr highr desp adv dev rev superv telev
  improv ^val ^den ^pen w a e (?<!ghett)o u`);

const OUR_STEMS =
  toAlternationPattern(`arb ard arm behavi cand clam clang col demean enam endeav fav ferv flav glam harb hon
  hum lab neighb od parl ranc rig rum savi sav splend succ tum val vap vig`);

const RE_STEMS =
  toAlternationPattern(`calib cent fib goit lit louv lust meag met mit nit och reconnoit sab saltpet
  scept sepulch somb spect theat`);

/** Stressed before their last syllable, so that American spelling does not double the l. */
const SINGLE_L_STEMS =
  toAlternationPattern(`backpedal barrel bedevil bejewel bevel cancel carol cavil channel chisel counsel cudgel dial
  cruel disembowel dishevel gruel trial trammel drivel duel enamel equal fuel funnel gambol gravel grovel imperil initial jewel kennel
  label laurel level libel marshal marvel model panel parcel pedal pencil pummel quarrel ravel revel
  rival shovel shrivel signal snivel snorkel spiral squirrel stencil swivel tassel tinsel total
  towel travel tunnel weasel yodel council`);

/** Pairs of a pattern and its replacement. */
const RULES: readonly (readonly [string, string])[] = [
  [
    `^(?=.{3,}is)(.+)(?<!${ALWAYS_ISE})is(e[sdr]?|ers|ement|ing(?:ly)?|abl[ey]|ation(?:s|al|ally)?|ant|(?<=cognis)ance)$`,
    '$1iz$2',
  ],
  ['(anal|paral|catal|breathal|electrol|hydrol)ys(e[sdr]?|ers|ing)$', '$1yz$2'],
  [`^((?:un|dis|mis|re|be|multi|water|tri|techni|mala)?${OUR_STEMS})our(?!ie?$)`, '$1or'],
  [
    `^((?:epi|kilo|centi|milli|micro|nano|deci|amphi|data|lack)?${RE_STEMS})re(s|folds?|pieces?|goers?|glass)?$`,
    '$1er$2',
  ],
  [`^(${RE_STEMS})red$`, '$1ered'],
  [`^((?:un|re|mis)?${SINGLE_L_STEMS})l(ed|ing|ers?|ors?|est|ous|ously|ists?)$`, '$1$2'],
  ['^(def|off|pret|lic)enc(e[sd]?|ing|eless)$', '$1ens$2'],
  ['^(anal|catal|dial|epil|monol|prol|travel)ogue(s?)$', '$1og$2'],
  ['^catalogu(ed|ing)$', 'catalog$1'],
  ['^(enrol|fulfil|instal|distil|instil|enthral|appal)(s|ments?)?$', '$1l$2'],
  ['^(un)?(skil|wil)(ful|fully)$', '$1$2l$3'],
  ['(an|leuk|septic|tox|isch|glyc)aemi', '$1emi'],
  [
    '^(an|gyn|orthop|p|encyclop|arch|pal|medi|prim|h|f|c)ae(?=sth|col|di|dop|ol|ont|val|m[ao]|ces|cal|sare)',
    '$1e',
  ],
  ['^(f|diarrh|gonorrh|hom|)oe(?=t[aiu]|a$|opath|soph|strog|dema)', '$1e'],
  ['^(out)?manoeuvre?(?=s?$|ab|ing)', '$1maneuver'],
  ['^(out)?manoeuvred$', '$1maneuvered'],
  ['^(kilo|milli|centi)?(pro)?gramme(s?)$', '$1$2gram$3'],
  ['^practis(e[sd]?|ing)$', 'practic$1'],
  ['^grey(s|ed|ing|ish|ness)?$', 'gray$1'],
  ['^(re)?mou(ld|lt)(s|ed|ings?|y|ier|iest|ers?|ered|ering)?$', '$1mo$2$3'],
  ['^(snow)?plough', '$1plow'],
  ['^sceptic', 'skeptic'],
  ['^sulph', 'sulf'],
  ['^gaol', 'jail'],
  ['^moustach', 'mustach'],
  ['^(s|c)yph(on|er)', '$1iph$2'],
  ['^baulk', 'balk'],
  ['^tranquill(?=i)', 'tranquil'],
  ['^(conne|infle)xion', '$1ction'],
  ['^smould', 'smold'],
  ['^draught', 'draft'],
  ['^cos(y|ier|iest|ily|iness)$', 'coz$1'],
  ['^(judg|acknowledg|abridg)ement', '$1ment'],
  ['^(focus|bias|worship)[sp](e[sdr]|ing)$', '$1$2'],
];

const IRREGULAR_SPELLINGS = `aeroplane:airplane ageing:aging aluminium:aluminum annexe:annex artefact:artifact
  axe:ax cheque:check chequebook:checkbook chequered:checkered chilli:chili disc:disk
  furore:furor likeable:likable phoney:phony waggon:wagon aeon:eon jewellery:jewelry kerb:curb liquorice:licorice
  mollusc:mollusk omelette:omelet pyjamas:pajamas speciality:specialty
  specialities:specialties storey:story storeys:stories tonne:ton misspelt:misspelled
  tyre:tire woollen:woolen woolly:wooly yoghurt:yogurt centring:centering`;

interface CompiledRules {
  readonly anyRule: RegExp;
  readonly rules: readonly (readonly [RegExp, string])[];
  readonly irregular: ReadonlyMap<string, string>;
}

let compiledRules: CompiledRules | undefined;

function compileRules(): CompiledRules {
  const pairs = splitWords(IRREGULAR_SPELLINGS).map((pair) => pair.split(':') as [string, string]);
  const plurals = pairs.map(([british, american]) => [`${british}s`, `${american}s`] as const);
  return {
    anyRule: new RegExp(RULES.map(([pattern]) => pattern).join('|')),
    rules: RULES.map(([pattern, replacement]) => [new RegExp(pattern), replacement]),
    irregular: new Map([...plurals.filter(([word]) => word !== 'axes'), ...pairs]),
  };
}

const MAX_WORD_LENGTH = 30;

/** A lower-case word in its American spelling. */
export function toAmericanSpelling(word: string): string {
  const { anyRule, rules, irregular } = (compiledRules ??= compileRules());
  if (word.length > MAX_WORD_LENGTH || !anyRule.test(word)) {
    return irregular.get(word) ?? word;
  }
  return rules.reduce(
    (current, [pattern, replacement]) => current.replace(pattern, replacement),
    word,
  );
}
