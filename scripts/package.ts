import { packageExtension } from './extensionPackage.ts';
import { ROOT } from './project.ts';

console.log(`Wrote ${packageExtension(ROOT)}`);
