// The entry point of a separate bundle. Import only its type, and use `loadBundle`.
import { Converter } from 'opencc-js/t2cn';

export const toSimplified: (text: string) => string = Converter({ from: 'tw', to: 'cn' });
