/** A value that is computed on first use. If that is cancelled, the next use tries again. */
export class Lazy<Value> {
  private computed: { readonly value: Value } | undefined;
  private readonly compute: () => Value;

  constructor(compute: () => Value) {
    this.compute = compute;
  }

  get value(): Value {
    this.computed ??= { value: this.compute() };
    return this.computed.value;
  }

  get valueIfComputed(): Value | undefined {
    return this.computed?.value;
  }
}
