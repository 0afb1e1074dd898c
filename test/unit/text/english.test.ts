import assert from 'node:assert/strict';
import { normalizeLine } from '../../support/normalizeLines.ts';

const normalizeEnglish = (line: string) => normalizeLine(line, { normalize: 'english' });

const EQUIVALENT_FORMS = [
  '$2.5 million | two point five million dollars | $2.5M | 2.5 million dollars | two and a half million dollars',
  '2020 | twenty twenty | two thousand twenty | two thousand and twenty | 2,020',
  '2005 | two thousand five | twenty oh five | two thousand and five',
  '1905 | nineteen oh five | nineteen hundred and five',
  '1900 | nineteen hundred | one thousand nine hundred',
  "the 1990s | the nineteen nineties | the 1990's",
  "the '90s | the nineties",
  '1,250 | 1250 | one thousand two hundred and fifty | twelve hundred fifty | twelve fifty | a thousand two hundred fifty',
  '150 | a hundred and fifty | one fifty | hundred fifty | one hundred fifty',
  '101 | one oh one | one hundred and one | one o one',
  '1,000,000 | a million | 1 million | one million',
  'between 100 and 200 | between one hundred and two hundred | between a hundred and two hundred',
  '2 million and 3 million | two million and three million | 2,000,000 and 3,000,000',
  '2000 and 2020 | two thousand and two thousand twenty | two thousand and twenty twenty',
  'Q3 | q three | Q 3 | q-3',
  'Q1 2020 | q one twenty twenty | q one two thousand twenty',
  'COVID-19 | covid nineteen',
  '0.5% | point five percent | zero point five per cent | .5 % | oh point five percent',
  '3.25 | three point two five | three point twenty five',
  '2.5, 150 | two point five one fifty',
  '1.0.1 | one point oh point one | one point zero point one',
  '1.05 | one point oh five | one point zero five',
  '$1.50 | one dollar and fifty cents | a dollar fifty | one dollar fifty cents',
  '$0.05 | five cents | 5¢',
  '$20.00 | twenty dollars | $20 | $ 20 | 20$ | $20 dollars',
  '£3.20 | three pounds twenty | three pounds and twenty pence',
  'a $5 million loan | a five million dollar loan | a $5-million loan',
  '€1.25 billion | one point two five billion euros',
  '$5-10 million | five to ten million dollars | $5-$10 million | 5 to $10 million',
  '21st | twenty first | twenty-first',
  '101st | one hundred and first | a hundred first',
  'June 30, 2020 | june thirtieth twenty twenty | June 30th 2020',
  '10:30 a.m. | ten thirty a m | 10:30am | ten thirty AM',
  "9:00 | nine o'clock | 9 o'clock",
  '9:05 | nine oh five',
  '-5 | minus five | negative five',
  '5-10% | five to ten percent',
  '3/4 | three quarters | ¾ | three fourths',
  '2½ | two and a half | 2 1/2 | 2.5',
  '555-0142 | five five five oh one four two',
  '007 | oh oh seven | zero zero seven',
  '5kg | five kilograms | 5 kg',
  '5mm | five millimetres',
  '#1 | number one',
  "I can't | i cannot | I can not",
  "we're gonna | we are going to",
  "it's been | it has been",
  'it’s good | it is good',
  "I'd seen | i had seen",
  "I'd go | i would go",
  "shouldn't've | should not have",
  'um, so, uh, yes | so yes | Hmm so yes | so %HESITATION yes | so [background noise] yes',
  'colour centre organised travelling | color center organized traveling',
  "neighbour's | neighbor's",
  'Mr. Smith | mister smith',
  'OK | okay | O.K. | o k',
  'U.S. | US | u s | U. S.',
  'a U.S. firm | a u s firm',
  'the u s i think | the US, I think',
  'an API | an a p i',
  'R&D | r and d | R & D',
  'example.com | example dot com',
  'café | cafe',
];

const DISTINCT_FORMS = [
  '15 | 50 | 1.5 | 1 5 | 105 | 15th | $15 | 15% | -15 | €15',
  'twenty one | twenty first | two one | 201 | 2001',
  '$2.5 million | $2.5 billion | $25 million | 2.5 million',
  '$1.05 | $1.50',
  'a cat | one cat',
  'one second | 12 | 1 2',
  "were | we're",
  "its | it's",
  "john's | john is",
  'umbrella | brella',
  'to err | to',
  'oh no | zero no',
  'four | for',
  'tour | tor',
  'prise | prize',
  'i i think | ii think',
];

describe('english normalisation', () => {
  for (const group of EQUIVALENT_FORMS) {
    const [first, ...others] = group.split(' | ');
    it(`gives one result for every form of ${first}`, () => {
      for (const other of others) {
        assert.equal(normalizeEnglish(other), normalizeEnglish(first), other);
      }
    });
  }

  for (const group of DISTINCT_FORMS) {
    it(`distinguishes ${group}`, () => {
      const results = group.split(' | ').map(normalizeEnglish);
      assert.deepEqual([...new Set(results)], results);
    });
  }

  it('compares numbers as spoken words', () => {
    assert.equal(
      normalizeEnglish('$2.5 million in 2020'),
      'two point five million dollars in twenty twenty',
    );
  });

  it('leaves other scripts as basic does', () => {
    assert.equal(normalizeEnglish('Йод हिन्दी 한국어'), 'йод हिन्दी 한국어');
  });
});
