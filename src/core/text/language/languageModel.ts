// The entry point of a separate bundle of 1 MB. Import only its type, and use `loadBundle`.
export { eld } from 'eld/extrasmall';
